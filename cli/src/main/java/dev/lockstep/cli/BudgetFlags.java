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

  private static final long MOST_EFFORT = 1_000_000_000_000L;

  private BudgetFlags() {}

  public static Budget budget(CommandLine line) {
    if (line.hasOption(TIME) && line.hasOption(EFFORT)) {
      throw new UsageException("give --effort or --time, not both");
    }
    long seed = Values.whole(line, SEED, 0, Long.MAX_VALUE, 0);
    return line.hasOption(TIME)
        ? Budget.seconds(Values.fromZero(line, TIME, 0), seed)
        : Budget.effort(Values.whole(line, EFFORT, 0, MOST_EFFORT, Budget.DEFAULT_EFFORT), seed);
  }
}
