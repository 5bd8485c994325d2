package dev.lockstep.cli.studio;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import dev.lockstep.studio.web.Folder;
import dev.lockstep.studio.web.Studio;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Sends the server that it has started what a browser would, and what one would not. */
class GuardTest {
  private static final String SECRET = "not_for_the_page";

  @TempDir Path parent;
  private Path folder;
  private Served studio;

  @BeforeEach
  void start() throws IOException {
    folder = Files.createDirectory(parent.resolve("work"));
    Files.writeString(folder.resolve("a.vsm"), "nop");
    studio = new Served(folder.toString());
  }

  @AfterEach
  void stop() {
    studio.close();
  }

  /** Java's HTTP client would not let the headers be wrong. */
  private static String send(URI server, String request, String body, String... headers)
      throws IOException {
    try (Socket socket = new Socket(server.getHost(), server.getPort())) {
      String head = request + " HTTP/1.1\r\n" + String.join("\r\n", headers);
      socket
          .getOutputStream()
          .write(
              (head
                      + "\r\nConnection: close\r\nContent-Length: "
                      + body.getBytes(UTF_8).length
                      + "\r\n\r\n"
                      + body)
                  .getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }

  private String host() {
    return "Host: " + studio.url.getAuthority();
  }

  private String post(String name, Map<String, Object> body) throws IOException {
    return send(studio.url, "POST " + studio.url.getPath() + name, new Gson().toJson(body), host());
  }

  @Test
  void needsTheToken() throws IOException {
    String home = studio.url.getPath();
    assertThat(home).matches("/\\p{XDigit}{32}/");
    assertThat(send(studio.url, "GET " + home, "", host()))
        .startsWith("HTTP/1.1 200")
        .containsIgnoringCase("Content-Security-Policy: default-src 'self'");
    for (String request :
        List.of(
            "GET /",
            "GET /main.js",
            "POST /index",
            "POST /" + "0".repeat(32) + "/index",
            "GET " + home.substring(0, 32) + "/")) {
      assertThat(send(studio.url, request, "{}", host()))
          .as(request)
          .startsWith("HTTP/1.1 403")
          .doesNotContain(home);
    }
  }

  @Test
  void refusesOtherHostsAndOrigins() throws IOException {
    String request = "POST " + studio.url.getPath() + "index";
    int port = studio.url.getPort();
    assertThat(
            send(studio.url, request, "{}", host(), "Origin: http://" + studio.url.getAuthority()))
        .contains("a.vsm");
    for (String host : List.of("Host: example.invalid:" + port, "Host: 127.0.0.1", "Accept: */*")) {
      assertThat(send(studio.url, request, "{}", host)).as(host).startsWith("HTTP/1.1 403");
    }
    for (String origin :
        List.of("http://example.invalid", "null", "http://127.0.0.1:" + (port + 1))) {
      assertThat(send(studio.url, request, "{}", host(), "Origin: " + origin))
          .as(origin)
          .startsWith("HTTP/1.1 403");
    }
  }

  @Test
  void listensOnLoopbackAndItsTicketWorksOnce() throws IOException {
    try (Studio own =
        new Studio(
            new Folder(folder),
            new Studio.Start(null, List.of()),
            new CommandLineToolchain(Map.of()),
            0)) {
      assertThat(own.address().getAddress().isLoopbackAddress()).isTrue();
      String request = "GET " + own.ticket().getPath();
      String host = "Host: " + own.url().getAuthority();
      assertThat(send(own.url(), request, "", host))
          .startsWith("HTTP/1.1 303")
          .contains(own.url().getPath());
      assertThat(send(own.url(), request, "", host)).startsWith("HTTP/1.1 403");
    }
  }

  @Test
  void servesOnlyThePagesFiles() throws IOException {
    for (String path :
        List.of(
            "../Studio.class", "codemirror/../5.65.19/lib/codemirror.js", "%2e%2e/page/main.js")) {
      assertThat(send(studio.url, "GET " + studio.url.getPath() + path, "", host()))
          .as(path)
          .startsWith("HTTP/1.1 404");
    }
  }

  /**
   * Each file is read where it lies in the folder, so that the refusal is what hides it outside.
   */
  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      textBlock =
          """
          a.qasm ~ .include "PLACE"  ~                          ~ b.qinc
          a.cl   ~ #include "PLACE"  ~                          ~ b.h
          a.vsm  ~ nop               ~ --testcase PLACE         ~ b.vsm
          a.qasm ~ nop               ~ --load 0:int32=PLACE     ~ b.csv
          a.uc   ~ instr: 0          ~ --machine PLACE          ~ b.machine
          """)
  void aBuildReadsNothingOutsideTheFolder(String name, String text, String options, String other)
      throws IOException {
    Path outside =
        Files.writeString(
            parent.resolve("outer-" + other),
            "1\n".repeat(other.endsWith(".csv") ? 1 : 0) + SECRET + "\n");
    Files.copy(outside, folder.resolve(other));
    Files.createSymbolicLink(folder.resolve("link-" + other), outside);
    for (String place : List.of(other, "../outer-" + other, outside.toString(), "link-" + other)) {
      String reply =
          post(
              "build",
              Map.of(
                  "file",
                  Map.of("path", name),
                  "text",
                  text.replace("PLACE", place),
                  "options",
                  Objects.toString(options, "").replace("PLACE", place)));
      // A file outside is not found, so the reply does not even tell that it exists.
      assertThat(reply).startsWith("HTTP/1.1 200").doesNotContain("permission denied");
      assertThat(reply.contains(SECRET)).as(reply).isEqualTo(place.equals(other));
    }
  }

  @Test
  void anExampleComesWithItsHeaders() throws IOException {
    assertThat(post("open", Map.of("path", "examples/imagine/dct.cl", "example", true)))
        .contains("sub_group_shuffle")
        .doesNotContain("#include");
  }

  @Test
  void anOptionNeverWritesAFile() throws IOException {
    String reply =
        post(
            "build",
            Map.of(
                "file",
                Map.of("path", "a.qasm"),
                "text",
                "nop; thrend\nnop\nnop",
                "options",
                "--save 0:4=" + folder.resolve("saved.bin")));
    assertThat(reply).contains("3 words");
    assertThat(
            post(
                "move",
                Map.of(
                    "build",
                    1,
                    "motion",
                    "FORWARDS",
                    "breakpoints",
                    List.of(),
                    "watches",
                    List.of())))
        .contains("\"ends\":true");
    assertThat(folder.resolve("saved.bin")).doesNotExist();
  }
}
