package dev.lockstep.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;
import org.jspecify.annotations.Nullable;

/** Makes and reads options, and holds those that mean the same for every machine. */
public final class Flags {
  public static final Option OUTPUT =
      valued("o", "output", "OUT", "write to OUT, not to standard output");
  public static final Option THREADS = valued(null, "threads", "N", "use at most N cores");
  public static final Option JSON = flag(null, "json", "print the result as one JSON object");
  public static final Option STRICT = flag(null, "strict", "fail on warnings too");

  static final Option HELP = flag("h", "help", "show this help");
  static final Option TARGET =
      valued(null, "target", "T", "the machine, if the file's extension does not tell");

  /** An option of another tool, whose description says why Lockstep does not have it. */
  static final class Refused extends Option {
    private Refused(@Nullable String letter, @Nullable String name, String reason) {
      super(letter, name, true, reason);
      setOptionalArg(true);
    }
  }

  private Flags() {}

  public static Option flag(@Nullable String letter, @Nullable String name, String help) {
    return new Option(letter, name, false, help);
  }

  public static Option valued(
      @Nullable String letter, @Nullable String name, String value, String help) {
    Option option = new Option(letter, name, true, help);
    option.setArgName(value);
    return option;
  }

  /** Makes options that end the run with a reason, from their names with blanks between them. */
  public static List<Option> refused(String names, String reason) {
    return Stream.of(names.split(" "))
        .<Option>map(
            name ->
                name.length() == 1
                    ? new Refused(name, null, reason)
                    : new Refused(null, name, reason))
        .toList();
  }

  public static String spelling(Option option) {
    return option.hasLongOpt() ? "--" + option.getLongOpt() : "-" + option.getOpt();
  }

  /** Returns the values of an option that may be repeated. */
  public static List<String> all(CommandLine line, Option option) {
    return line.hasOption(option) ? List.of(line.getOptionValues(option)) : List.of();
  }

  /** Returns an option's value, which must be one of the choices. The first is the default. */
  public static String choice(CommandLine line, Option option, String... choices) {
    String given = line.hasOption(option) ? all(line, option).getLast() : choices[0];
    if (!List.of(choices).contains(given)) {
      throw new UsageException(
          spelling(option) + " takes " + String.join(" or ", choices) + ", not `" + given + "`");
    }
    return given;
  }

  /** Returns how many cores to use. */
  public static int threads(CommandLine line) {
    int cores = Runtime.getRuntime().availableProcessors();
    String given = line.getOptionValue(THREADS);
    if (given != null && !given.matches("[1-9][0-9]{0,8}")) {
      throw new UsageException("--threads takes a whole number from 1, not `" + given + "`");
    }
    return given == null ? cores : Math.min(cores, Integer.parseInt(given));
  }

  /** An option's value of the form {@code PLACE=FILE}. */
  public record Binding(String place, Path file) {}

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
        throw new UsageException(
            spelling(option) + " takes " + option.getArgName() + ", not `" + value + "`");
      }
      pairs.add(parts);
    }
    return pairs;
  }
}
