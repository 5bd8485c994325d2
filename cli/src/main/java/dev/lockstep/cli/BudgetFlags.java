package dev.lockstep.cli;

import dev.lockstep.compiler.schedule.Budget;
import java.util.List;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/** The options that say how long {@code compile} and {@code opt} search for short code. */
public final class BudgetFlags {
  private static final Option EFFORT =
      Flags.valued(
          null,
          "effort",
          "N",
          "search repeatably for N units, or 0 for a quick answer (default "
              + Budget.DEFAULT_EFFORT
              + ")");
  private static final Option SEED =
      Flags.valued(null, "seed", "N", "start the search from seed N");
  private static final Option TIME =
      Flags.valued(null, "time", "SECONDS", "search for this long, in place of a fixed effort");

  public static final List<Option> ALL = List.of(EFFORT, SEED, TIME);

  private BudgetFlags() {}

  public static Budget budget(CommandLine line) {
    long seed = number(line, SEED, 0);
    if (!line.hasOption(TIME)) {
      return Budget.effort(number(line, EFFORT, Budget.DEFAULT_EFFORT), seed);
    }
    if (line.hasOption(EFFORT)) {
      throw new UsageException("give --effort or --time, not both");
    }
    String given = line.getOptionValue(TIME);
    if (!given.matches("[0-9]{1,6}(\\.[0-9]+)?")) {
      throw new UsageException("--time takes seconds, such as 10 or 0.5, not `" + given + "`");
    }
    return Budget.seconds(Double.parseDouble(given), seed);
  }

  private static long number(CommandLine line, Option option, long byDefault) {
    String given = line.getOptionValue(option);
    if (given != null && !given.matches("[0-9]{1,12}")) {
      throw new UsageException(
          Flags.spelling(option) + " takes a whole number from 0, not `" + given + "`");
    }
    return given == null ? byDefault : Long.parseLong(given);
  }
}
