package dev.lockstep.cli.studio;

import dev.lockstep.cli.Main;
import dev.lockstep.cli.Terminal;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.PipedReader;
import java.io.PipedWriter;
import java.io.PrintWriter;
import java.io.Writer;
import java.net.URI;
import java.util.stream.Stream;

/** {@code lockstep studio}, running on a thread of the test's own. */
final class Served implements AutoCloseable {
  final URI url;
  private final Thread thread;

  Served(String... arguments) throws IOException {
    PipedWriter out = new PipedWriter();
    BufferedReader printed = new BufferedReader(new PipedReader(out));
    Terminal terminal =
        new Terminal(
            InputStream.nullInputStream(),
            new PrintWriter(out),
            new PrintWriter(Writer.nullWriter()));
    String[] line =
        Stream.concat(Stream.of("studio", "--no-browser"), Stream.of(arguments))
            .toArray(String[]::new);
    thread =
        Thread.ofPlatform()
            .start(
                () -> {
                  Main.run(line, terminal);
                  terminal.out().close();
                });
    url = URI.create(printed.readLine());
  }

  @Override
  public void close() {
    thread.interrupt();
  }
}
