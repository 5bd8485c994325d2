package dev.lockstep.cli;

import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.cli.Option;
import org.jspecify.annotations.Nullable;

/** Makes options, and holds those that mean the same for every machine. */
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
}
