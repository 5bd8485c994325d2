package dev.lockstep.cli.flow;

import dev.lockstep.cli.Flags;
import dev.lockstep.cli.Terminal;
import dev.lockstep.cli.UsageException;
import dev.lockstep.cli.kernel.KernelOptions;
import dev.lockstep.core.InputException;
import dev.lockstep.flow.Size;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/** Reads the kinds of value that the options of flows and sweeps have. */
final class Values {
  private Values() {}

  static UsageException misuse(Option option, String wanted, String given) {
    return new UsageException(
        Flags.spelling(option) + " takes " + wanted + ", not `" + given + "`");
  }

  static double positive(CommandLine line, Option option, double usual) {
    String given = KernelOptions.last(line, option);
    if (given == null) {
      return usual;
    }
    double number =
        given.matches("([0-9]+\\.?[0-9]*|\\.[0-9]+)([eE][-+]?[0-9]+)?")
            ? Double.parseDouble(given)
            : 0;
    if (number == 0 || Double.isInfinite(number)) {
      throw misuse(option, "a number above 0", given);
    }
    return number;
  }

  static long whole(CommandLine line, Option option, long usual) {
    String given = KernelOptions.last(line, option);
    if (given != null && !given.matches("[0-9]{1,15}")) {
      throw misuse(option, "a whole number", given);
    }
    return given == null ? usual : Long.parseLong(given);
  }

  /** Returns the choice that is written so, in either case. */
  static <T> T named(Option option, String given, List<T> choices) {
    return choices.stream()
        .filter(choice -> choice.toString().equalsIgnoreCase(given))
        .findFirst()
        .orElseThrow(
            () ->
                misuse(
                    option,
                    choices.stream().map(Object::toString).collect(Collectors.joining(" or ")),
                    given));
  }

  static <T> T choice(CommandLine line, Option option, T[] choices, T usual) {
    String given = KernelOptions.last(line, option);
    return given == null ? usual : named(option, given, List.of(choices));
  }

  /** Reads one to three numbers; {@code height} gives the second from the first. */
  static Size size(Option option, String given, IntUnaryOperator height) {
    // A leading zero after a comma shows a thousands separator, as in 1,024.
    if (!given.matches("[1-9][0-9]{0,17}([,x][1-9][0-9]{0,17}){0,2}")) {
      throw misuse(option, option.getArgName(), given);
    }
    int[] cells =
        Stream.of(given.split("[,x]"))
            .mapToInt(text -> Math.clamp(Long.parseLong(text), 1, Integer.MAX_VALUE))
            .toArray();
    return new Size(
        cells[0],
        cells.length > 1 ? cells[1] : height.applyAsInt(cells[0]),
        cells.length > 2 ? cells[2] : 1);
  }

  /**
   * Refuses outputs that could not be written, or would replace an input or each other, before the
   * work.
   */
  static void checkOutputs(
      CommandLine line, List<Option> outputs, List<String> inputs, List<Option> texts) {
    List<String> taken = new ArrayList<>(inputs);
    boolean printing = line.hasOption(Flags.JSON);
    for (Option option : outputs) {
      String file = KernelOptions.last(line, option);
      if (Terminal.STANDARD_STREAM.equals(file)) {
        if (printing || !texts.contains(option)) {
          throw new UsageException(
              Flags.spelling(option)
                  + (printing ? " cannot have standard output too" : " needs a file"));
        }
        printing = true;
      } else if (file != null) {
        Path path = Terminal.output(file, taken).toAbsolutePath();
        Path folder = path.getParent();
        if (folder == null || Files.isDirectory(path)) {
          throw InputException.ofFile(file, "write", new IOException("it is a directory"));
        }
        if (!Files.isWritable(Files.exists(path) && !Files.isRegularFile(path) ? path : folder)) {
          throw InputException.ofFile(
              file,
              "write",
              Files.exists(folder)
                  ? new AccessDeniedException(file)
                  : new NoSuchFileException(file));
        }
        taken.add(file);
      }
    }
  }

  /** Returns where a summary goes: to standard error if an output has standard output. */
  static PrintWriter summary(CommandLine line, List<Option> texts, Terminal terminal) {
    return texts.stream()
            .anyMatch(option -> Terminal.STANDARD_STREAM.equals(KernelOptions.last(line, option)))
        ? terminal.err()
        : terminal.out();
  }
}
