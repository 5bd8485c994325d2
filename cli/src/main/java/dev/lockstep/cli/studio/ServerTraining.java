package dev.lockstep.cli.studio;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import dev.lockstep.core.Source;
import dev.lockstep.studio.lsp.Server;
import dev.lockstep.studio.web.Folder;
import dev.lockstep.studio.web.Studio;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.net.URI;
import java.net.URLConnection;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Uses both servers once, from the examples' folder, for the launcher's cache of classes. */
public final class ServerTraining {
  /** A program of each kind, with its options. */
  private static final Map<String, String> PROGRAMS =
      Map.of(
          "mncore2/hsv/solution.vsm", "--testcase testcase.vsm",
          "vc4/squares.qasm", "--uniforms 0x1000 --save 0x1000:256=-",
          "imagine/scale.uc", "--arg x=1,2,3,4,5,6,7,8 --arg factor=2 --save y=-",
          "kernels/saxpy.cl", "--target vc4 --global 8 --arg a=2 --arg x=zeros:8 --arg y=zeros:8");

  private static final Gson GSON = new Gson();

  private ServerTraining() {}

  public static void run() throws IOException {
    browse();
    edit();
  }

  private static String text(String file) {
    return Source.read(Path.of(file)).text();
  }

  private static void browse() throws IOException {
    Studio.Start start = new Studio.Start(null, List.of());
    try (Studio studio =
        new Studio(new Folder(Path.of(".")), start, new CommandLineToolchain(Map.of()), 0)) {
      studio.url().toURL().openStream().close();
      ask(studio, "index", Map.of());
      int build = 0;
      for (Map.Entry<String, String> program : PROGRAMS.entrySet()) {
        Map<String, String> file = Map.of("path", program.getKey());
        ask(studio, "open", file);
        ask(
            studio,
            "build",
            Map.of("file", file, "text", text(program.getKey()), "options", program.getValue()));
        build++;
        ask(
            studio,
            "move",
            Map.of(
                "build",
                build,
                "motion",
                "RETURN",
                "step",
                3,
                "breakpoints",
                List.of(),
                "watches",
                List.of()));
        ask(studio, "chart", Map.of("build", build));
        if (!program.getKey().endsWith(".cl")) {
          ask(studio, "array", Map.of("build", build));
        }
      }
    }
  }

  private static void ask(Studio studio, String name, Map<String, ?> request) throws IOException {
    URLConnection connection = studio.url().resolve(name).toURL().openConnection();
    connection.setDoOutput(true);
    connection.getOutputStream().write(GSON.toJson(request).getBytes(UTF_8));
    connection.getInputStream().close();
  }

  /** Each message is answered by one, which is awaited. */
  private static void edit() throws IOException {
    try (PipedOutputStream requests = new PipedOutputStream();
        PipedInputStream replies = new PipedInputStream(1 << 16)) {
      InputStream in = new PipedInputStream(requests, 1 << 16);
      OutputStream out = new PipedOutputStream(replies);
      Thread.ofPlatform().daemon().start(() -> Server.serve(in, out));
      send(
          requests,
          Map.of("id", 1, "method", "initialize", "params", Map.of("capabilities", Map.of())));
      await(replies);
      for (String file : PROGRAMS.keySet()) {
        URI uri = Path.of(file).toUri();
        Map<String, ?> document =
            Map.of("uri", uri, "version", 0, "languageId", "", "text", text(file));
        send(
            requests,
            Map.of("method", "textDocument/didOpen", "params", Map.of("textDocument", document)));
        await(replies);
      }
    }
  }

  private static void send(OutputStream requests, Map<String, ?> message) throws IOException {
    byte[] body = GSON.toJson(message).getBytes(UTF_8);
    requests.write(("Content-Length: " + body.length + "\r\n\r\n").getBytes(UTF_8));
    requests.write(body);
    requests.flush();
  }

  /** A header has the only line ends in a message, and two of them. */
  private static void await(InputStream replies) throws IOException {
    for (int ends = 0; ends < 2; ) {
      int next = replies.read();
      ends += (next == '\n' || next < 0) ? 1 : 0;
    }
  }
}
