package dev.lockstep.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;
import org.jspecify.annotations.Nullable;

/**
 * Reads the values of options. Where one that takes a single value is repeated, the last counts.
 */
public final class Values {
  /** An option's value of the form {@code PLACE=FILE}. */
  public record Binding(String place, Path file) {}

  private Values() {}

  public static UsageException misuse(Option option, String wanted, String given) {
    return new UsageException(
        Flags.spelling(option) + " takes " + wanted + ", not `" + given + "`");
  }

  /** Returns the values of an option that may be repeated. */
  public static List<String> all(CommandLine line, Option option) {
    return line.hasOption(option) ? List.of(line.getOptionValues(option)) : List.of();
  }

  public static @Nullable String last(CommandLine line, Option option) {
    return line.hasOption(option) ? all(line, option).getLast() : null;
  }

  public static String text(CommandLine line, Option option, String usual) {
    return Objects.requireNonNullElse(last(line, option), usual);
  }

  /** Returns the file that an option names, or else the standard stream. */
  public static String file(CommandLine line, Option option) {
    return text(line, option, Terminal.STANDARD_STREAM);
  }

  /** Returns the choice that an option's value names, in either case. */
  public static <T> T choice(CommandLine line, Option option, List<T> choices, T usual) {
    String given = last(line, option);
    return given == null ? usual : named(option, given, choices);
  }

  /** Returns one of some words, of which the first is the default. */
  public static String choice(CommandLine line, Option option, String... choices) {
    return choice(line, option, List.of(choices), choices[0]);
  }

  public static <T> T named(Option option, String given, List<T> choices) {
    for (T choice : choices) {
      if (choice.toString().equalsIgnoreCase(given)) {
        return choice;
      }
    }
    throw misuse(
        option, choices.stream().map(Object::toString).collect(Collectors.joining(" or ")), given);
  }

  public static long whole(CommandLine line, Option option, long least, long most, long usual) {
    String given = last(line, option);
    return given == null ? usual : whole(Flags.spelling(option), given, least, most);
  }

  /** Reads a whole number, in decimal or after 0x. {@code what} begins the complaint. */
  public static long whole(String what, String given, long least, long most) {
    long number =
        given.matches("0[xX]\\p{XDigit}{1,15}")
            ? Long.decode(given)
            : given.matches("[0-9]{1,18}") ? Long.parseLong(given) : -1;
    if (number < least || number > most) {
      String range = least + (most == Long.MAX_VALUE ? "" : " to " + most);
      throw new UsageException(
          what + " takes a whole number from " + range + ", not `" + given + "`");
    }
    return number;
  }

  public static double fromZero(CommandLine line, Option option, double usual) {
    return real(line, option, 0, "a number from 0", usual);
  }

  public static double aboveZero(CommandLine line, Option option, double usual) {
    return real(line, option, Double.MIN_VALUE, "a number above 0", usual);
  }

  private static double real(
      CommandLine line, Option option, double least, String wanted, double usual) {
    String given = last(line, option);
    if (given == null) {
      return usual;
    }
    double number =
        given.matches("([0-9]+\\.?[0-9]*|\\.[0-9]+)([eE][-+]?[0-9]+)?")
            ? Double.parseDouble(given)
            : -1;
    if (number < least || Double.isInfinite(number)) {
      throw misuse(option, wanted, given);
    }
    return number;
  }

  /** Reads lengths with commas or an x between them. Those beyond an int become the largest one. */
  public static Optional<int[]> lengths(String given, int mostAxes) {
    // A leading zero after a comma shows a thousands separator, as in 1,024.
    if (!given.matches("[0-9]{1,18}([,x](0|[1-9][0-9]{0,17})){0," + (mostAxes - 1) + "}")) {
      return Optional.empty();
    }
    return Optional.of(
        Stream.of(given.split("[,x]"))
            .mapToInt(length -> Math.clamp(Long.parseLong(length), 0, Integer.MAX_VALUE))
            .toArray());
  }

  /** Returns how many cores to use. */
  public static int threads(CommandLine line) {
    int cores = Runtime.getRuntime().availableProcessors();
    return (int) Math.min(cores, whole(line, Flags.THREADS, 1, Long.MAX_VALUE, cores));
  }

  /** Returns the values of a repeated option that ties places to files. */
  public static List<Binding> bindings(CommandLine line, Option option) {
    return pairs(line, option).stream()
        .map(pair -> new Binding(pair[0], Path.of(pair[1])))
        .toList();
  }

  /** Returns the values of a repeated option, each split at its first {@code =}. */
  public static List<String[]> pairs(CommandLine line, Option option) {
    List<String[]> pairs = new ArrayList<>();
    for (String value : all(line, option)) {
      String[] parts = value.split("=", 2);
      if (parts.length < 2 || parts[1].isEmpty()) {
        throw misuse(option, option.getArgName(), value);
      }
      pairs.add(parts);
    }
    return pairs;
  }
}
