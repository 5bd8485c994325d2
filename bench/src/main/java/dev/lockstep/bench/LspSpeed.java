package dev.lockstep.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lockstep.core.Source;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;

/** Times {@code lockstep lsp} from a change of a long file to its diagnostics. */
final class LspSpeed implements AutoCloseable {
  private static final int LINES = 10_000;
  private static final int EDITS = 20;

  private final Process server;

  private final String document;

  private LspSpeed(String extension) {
    document = "\"textDocument\":{\"uri\":\"file:///long." + extension + "\",\"version\":";
    try {
      server = Servers.start("./lockstep", "lsp");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    exchange("\"id\":1,\"method\":\"initialize\",\"params\":{\"capabilities\":{}}");
  }

  static void measure() {
    Map<String, String> files = new LinkedHashMap<>();
    files.put("vsm", ToolRates.distinctLines(LINES));
    files.put(
        "qasm",
        Processes.lines(
                LINES - 3, i -> "fadd ra%d, r0, rb%d; fmul r1, r2, r3".formatted(i % 14, i % 13))
            + "nop; thrend\nnop\nnop\n");
    files.put(
        "uc",
        Processes.lines(
            LINES / 5,
            i ->
                "instr: %d\nMC: OP: NONE LINE:-1,\nB:22 = IN:0 VAR: x,\nRF:10:IN:0:REG:1 = B:22 VAR: x,\nDEAD_REGS: { };"
                    .formatted(i)));
    files.put(
        "cl",
        Processes.lines(
            LINES / 4,
            i ->
                "float f%1$d(float x, global float *y) {\n  y[%1$d] += fmax(x, %1$d.5f);\n  return x * y[1];\n}"
                    .formatted(i)));
    System.out.println("| Diagnostics of 10,000 lines" + Servers.COLUMNS);
    files.forEach(LspSpeed::measure);
  }

  /** Returns what a new server takes to its first diagnostics of a .vsm file. */
  static Processes.Cost opening(String file) {
    String quoted = Servers.quote(Source.read(Path.of(file)).text());
    long start = System.nanoTime();
    try (LspSpeed lsp = new LspSpeed("vsm")) {
      lsp.open(quoted);
      return new Processes.Cost(
          (System.nanoTime() - start) * 1e-9, Servers.peakMegabytes(lsp.server));
    }
  }

  private static void measure(String extension, String text) {
    String quoted = Servers.quote(text);
    try (LspSpeed lsp = new LspSpeed(extension)) {
      Servers.report("." + extension + ", opened in a new server", 1, _ -> lsp.open(quoted));
      Servers.report("." + extension + ", edited", EDITS, i -> lsp.change(i + 1, quoted));
    }
  }

  private void open(String quoted) {
    exchange(
        "\"method\":\"textDocument/didOpen\",\"params\":{"
            + document
            + "0,\"languageId\":\"\",\"text\":"
            + quoted
            + "}}");
  }

  private void change(int version, String quoted) {
    exchange(
        "\"method\":\"textDocument/didChange\",\"params\":{"
            + document
            + version
            + "},\"contentChanges\":[{\"text\":"
            + quoted
            + "}]}");
  }

  /**
   * Sends a message and reads the next one, which must report no error: that would cut work short.
   */
  private void exchange(String members) {
    try {
      byte[] message = ("{\"jsonrpc\":\"2.0\"," + members + "}").getBytes(UTF_8);
      server
          .getOutputStream()
          .write(("Content-Length: " + message.length + "\r\n\r\n").getBytes(UTF_8));
      server.getOutputStream().write(message);
      server.getOutputStream().flush();
      StringBuilder head = new StringBuilder();
      while (!head.toString().endsWith("\r\n\r\n") && server.isAlive()) {
        head.append((char) server.getInputStream().read());
      }
      String reply =
          new String(
              server.getInputStream().readNBytes((int) Servers.number(head.toString(), "Length")),
              UTF_8);
      if (reply.contains("\"severity\":1")) {
        throw new IllegalStateException(reply.substring(0, reply.indexOf("relatedInformation")));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    server.destroy();
    server.onExit().join();
  }
}
