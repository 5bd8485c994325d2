package dev.lockstep.cli.kernel;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lockstep.cli.Flags;
import dev.lockstep.cli.Main;
import dev.lockstep.cli.Terminal;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Span;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.Reader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/**
 * Repeats a command in a second process. A driver for the CPU checks no bounds, so a wrong size
 * crashes the process that holds it, and it writes to standard output by itself.
 */
public final class DriverProcess {
  private static final String INSIDE = "lockstep.driver.process";

  /** With {@code --json}, this comes between what the driver printed and the object. */
  private static final char SEPARATOR = '\0';

  private static final int CHUNK = 8192;

  private DriverProcess() {}

  static boolean isThisOne() {
    return Boolean.getBoolean(INSIDE);
  }

  /** Runs a command line that has {@code --json}. */
  public static void main(String[] args) {
    Terminal standard = Main.standardTerminal();
    StringWriter object = new StringWriter();
    int status = Main.run(args, new Terminal(System.in, new PrintWriter(object), standard.err()));
    standard.out().append(SEPARATOR).append(object.toString()).flush();
    System.exit(status);
  }

  /** Runs the command, and tells whether the input was accepted. */
  static boolean run(String name, CommandLine line, Terminal terminal) {
    String file = line.getArgs()[0];
    try {
      Process child = new ProcessBuilder(command(name, line)).start();
      Runtime.getRuntime().addShutdownHook(new Thread(child::destroy));
      CompletableFuture<Void> errors =
          CompletableFuture.runAsync(() -> copy(child.errorReader(UTF_8), terminal.err()));
      try (OutputStream source = child.getOutputStream()) {
        if (file.equals(Terminal.STANDARD_STREAM)) {
          terminal.in().transferTo(source);
        }
      }
      if (line.hasOption(Flags.JSON)) {
        String all = child.inputReader(UTF_8).readAllAsString();
        int split = all.contains("" + SEPARATOR) ? all.lastIndexOf(SEPARATOR) : all.length();
        terminal.err().append(all, 0, split);
        terminal.out().append(all, Math.min(split + 1, all.length()), all.length());
      } else {
        copy(child.inputReader(UTF_8), terminal.out());
      }
      errors.join();
      int status = child.onExit().join().exitValue();
      if (status < 0 || status > Main.BAD_USAGE) {
        throw new InputException(
            Diagnostic.error(
                    Span.ofFile(file), "opencl", "the driver crashed, with status " + status)
                .withFix(
                    "run it with --target cpu, which finds accesses out of bounds;"
                        + " an integer division by zero can do this too"));
      }
      return status == 0;
    } catch (IOException e) {
      throw InputException.ofFile(file, "start a process for", e);
    }
  }

  private static List<String> command(String name, CommandLine line) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    Class<?> main = line.hasOption(Flags.JSON) ? DriverProcess.class : Main.class;
    command.addAll(
        List.of(
            "-XX:+SuppressFatalErrorMessage",
            "--enable-native-access=ALL-UNNAMED",
            "-D" + INSIDE + "=true",
            "-cp",
            System.getProperty("java.class.path"),
            main.getName(),
            name));
    for (Option option : line.getOptions()) {
      command.add(Flags.spelling(option));
      command.addAll(option.getValuesList());
    }
    command.addAll(List.of("--", line.getArgs()[0]));
    return command;
  }

  /** Passes text on as it comes. */
  private static void copy(Reader from, PrintWriter to) {
    try {
      char[] text = new char[CHUNK];
      for (int length = from.read(text); length >= 0; length = from.read(text)) {
        to.write(text, 0, length);
        to.flush();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
