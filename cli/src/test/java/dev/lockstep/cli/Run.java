package dev.lockstep.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.stream.Stream;

/** The outcome of one command line. */
public record Run(int status, String out, String err) {
  public static final Path EXAMPLES =
      Path.of(System.getProperty("lockstep.root"), "examples/mncore2");

  public static Run of(String input, Object... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    Terminal terminal =
        new Terminal(
            new ByteArrayInputStream(input.getBytes(UTF_8)),
            new PrintWriter(out),
            new PrintWriter(err));
    int status = on(terminal, arguments);
    return new Run(status, out.toString(), err.toString());
  }

  public static int on(Terminal terminal, Object... arguments) {
    return Main.run(Stream.of(arguments).map(Object::toString).toArray(String[]::new), terminal);
  }
}
