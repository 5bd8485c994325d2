package dev.lockstep.studio.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Lets in only the user's own browser. Every path begins with a secret token, which other users of
 * the machine and other pages in the browser do not have. The Host header shows up a page that has
 * pointed its own name at this address, and the Origin header one that posts from elsewhere.
 */
final class Guard {
  private static final int TOKEN_BYTES = 16;

  private final SecureRandom random = new SecureRandom();
  private final String token = secret();
  private final AtomicReference<@Nullable String> ticket = new AtomicReference<>();
  private final Set<String> hosts;

  /** A tunnel keeps the port's number, or the browser's requests are refused. */
  Guard(int port) {
    hosts = Set.of("127.0.0.1:" + port, "localhost:" + port);
  }

  private String secret() {
    byte[] bytes = new byte[TOKEN_BYTES];
    random.nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }

  /** Returns the path of the page. */
  String home() {
    return "/" + token + "/";
  }

  /** Returns a path that leads to the page once. Others can read it in the browser's arguments. */
  String ticket() {
    String path = "/" + secret();
    ticket.set(path);
    return path;
  }

  void checkSender(Headers headers) {
    List<String> host = headers.getOrDefault("Host", List.of());
    if (host.size() != 1 || !hosts.contains(host.getFirst())) {
      throw new Refusal(Refusal.FORBIDDEN, "the studio answers only to its own address");
    }
    if (!headers.getOrDefault("Origin", List.of()).stream()
        .allMatch(("http://" + host.getFirst())::equals)) {
      throw new Refusal(Refusal.FORBIDDEN, "the studio answers only its own page");
    }
  }

  /** Uses up the ticket, if a path is that. */
  boolean redeems(String path) {
    String issued = ticket.get();
    return issued != null && same(path, issued) && ticket.compareAndSet(issued, null);
  }

  /** Returns what follows the token in a path. */
  String admit(String path) {
    int length = home().length();
    if (path.length() < length || !same(path.substring(0, length), home())) {
      throw new Refusal(Refusal.FORBIDDEN, "open the whole address that `lockstep studio` printed");
    }
    return path.substring(length);
  }

  private static boolean same(String given, String secret) {
    return MessageDigest.isEqual(given.getBytes(UTF_8), secret.getBytes(UTF_8));
  }
}
