package dev.lockstep.studio.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.lockstep.core.InputException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The web server: the page's files, and the {@link Api} behind them, on the loopback address. */
public final class Studio implements AutoCloseable {
  private static final String ADDRESS = "127.0.0.1";
  private static final String EDITOR = "codemirror/";
  private static final String EDITOR_HOME = "/META-INF/resources/webjars/codemirror/5.65.19/";
  private static final Pattern ASSET = Pattern.compile("[\\w/-]+\\.(html|js|css|svg)");
  private static final Map<String, String> TYPES =
      Map.of(
          "html", "text/html", "js", "text/javascript", "css", "text/css", "svg", "image/svg+xml");
  private static final Map<String, String> HEADERS =
      Map.of(
          "Content-Security-Policy",
              "default-src 'self'; frame-ancestors 'none'; base-uri 'none'; form-action 'none'",
          "X-Content-Type-Options", "nosniff",
          "Referrer-Policy", "same-origin",
          "Cache-Control", "no-store");

  /** JSON may take several bytes for a character of a file. */
  private static final int MAX_REQUEST_BYTES = 3 * Folder.MAX_BYTES;

  private static final int OK = 200;
  private static final int SEE_OTHER = 303;
  private static final int BUG = 500;

  private final HttpServer server;
  private final ExecutorService threads =
      Executors.newCachedThreadPool(Thread.ofPlatform().daemon().factory());
  private final Guard guard;
  private final Api api;

  /**
   * What the page shows first.
   *
   * @param file a path in the folder, or null for the gallery
   * @param options those to build it with, or none for those that it suggests
   */
  public record Start(@Nullable String file, List<String> options) {}

  private record Reply(int status, String type, byte[] body) {
    static Reply text(int status, String text) {
      return new Reply(status, "text/plain", text.getBytes(UTF_8));
    }
  }

  /**
   * Starts to serve a folder.
   *
   * @param port 0 for any that is free
   * @throws InputException if the port is taken
   */
  public Studio(Folder folder, Start start, Toolchain toolchain, int port) {
    api = new Api(new Editing(folder, start), toolchain);
    // Otherwise each reply waits 40 ms for the acknowledgement of its headers.
    System.setProperty("sun.net.httpserver.nodelay", "true");
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral(ADDRESS), port), 0);
    } catch (IOException e) {
      throw InputException.ofFile("port " + port, "listen on", e);
    }
    guard = new Guard(address().getPort());
    server.createContext("/", this::serve);
    server.setExecutor(threads);
    server.start();
  }

  public InetSocketAddress address() {
    return server.getAddress();
  }

  public URI url() {
    return URI.create("http://" + ADDRESS + ":" + address().getPort() + guard.home());
  }

  /** Returns an address that leads to {@link #url} once, for the arguments of a browser. */
  public URI ticket() {
    return url().resolve(guard.ticket());
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      Reply reply;
      try {
        reply = answer(exchange);
      } catch (Refusal refusal) {
        reply = Reply.text(refusal.status, String.valueOf(refusal.getMessage()));
      } catch (OutOfMemoryError _) {
        reply =
            Reply.text(BUG, "Out of memory; start the studio with LOCKSTEP_JAVA_OPTIONS=-Xmx8g.");
      } catch (RuntimeException | StackOverflowError bug) {
        // The user's text is in the page, so the server must outlive whatever one request does.
        reply = Reply.text(BUG, "Lockstep failed: " + bug);
      }
      HEADERS.forEach(exchange.getResponseHeaders()::set);
      exchange.getResponseHeaders().set("Content-Type", reply.type() + "; charset=utf-8");
      exchange.sendResponseHeaders(reply.status(), reply.body().length);
      exchange.getResponseBody().write(reply.body());
    }
  }

  private Reply answer(HttpExchange exchange) throws IOException {
    guard.checkSender(exchange.getRequestHeaders());
    String whole = String.valueOf(exchange.getRequestURI().getRawPath());
    if (guard.redeems(whole)) {
      exchange.getResponseHeaders().set("Location", guard.home());
      return Reply.text(SEE_OTHER, "");
    }
    String path = guard.admit(whole);
    if (!exchange.getRequestMethod().equals("POST")) {
      return asset(path.isEmpty() ? "index.html" : path);
    }
    byte[] request = exchange.getRequestBody().readNBytes(MAX_REQUEST_BYTES + 1);
    if (request.length > MAX_REQUEST_BYTES) {
      throw new Refusal(Refusal.TOO_LARGE, "the text is too large for the studio");
    }
    return new Reply(
        OK, "application/json", api.answer(path, new String(request, UTF_8)).getBytes(UTF_8));
  }

  private static Reply asset(String path) throws IOException {
    Matcher name = ASSET.matcher(path);
    String resource =
        path.startsWith(EDITOR) ? EDITOR_HOME + path.substring(EDITOR.length()) : "page/" + path;
    try (InputStream stream = name.matches() ? Studio.class.getResourceAsStream(resource) : null) {
      if (stream == null) {
        throw new Refusal(Refusal.NOT_FOUND, "there is no such file");
      }
      return new Reply(OK, requireNonNull(TYPES.get(name.group(1))), stream.readAllBytes());
    }
  }

  @Override
  public void close() {
    api.stop();
    server.stop(0);
    threads.shutdownNow();
  }
}
