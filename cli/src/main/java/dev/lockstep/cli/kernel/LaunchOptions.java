package dev.lockstep.cli.kernel;

import dev.lockstep.cli.Flags;
import dev.lockstep.cli.UsageException;
import dev.lockstep.cli.Values;
import dev.lockstep.compiler.run.Grid;
import dev.lockstep.core.InputException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;
import org.jspecify.annotations.Nullable;

/** The options that describe a launch, which {@code run} and {@code compile} share. */
final class LaunchOptions {
  static final String SIZES = "N[,N[,N]]";
  static final Option GLOBAL =
      Flags.valued(null, "global", SIZES, "the number of work-items in each dimension");
  static final Option LOCAL = Flags.valued(null, "local", SIZES, "the size of a work-group");
  static final Option OFFSET = Flags.valued(null, "offset", SIZES, "the first global id");

  private LaunchOptions() {}

  /** Returns these, a command's own, and those of every command that builds kernels. */
  static List<Option> with(Option... own) {
    return KernelOptions.withBudget(
        Stream.concat(Stream.of(KernelOptions.KERNEL, GLOBAL, LOCAL, OFFSET), Stream.of(own))
            .toArray(Option[]::new));
  }

  static Grid grid(CommandLine line) {
    if (!line.hasOption(GLOBAL)) {
      throw new UsageException("--global is needed: the number of work-items, as " + SIZES);
    }
    try {
      Grid grid = Grid.of(sizes(line, GLOBAL));
      grid = line.hasOption(LOCAL) ? grid.withLocal(sizes(line, LOCAL)) : grid;
      return line.hasOption(OFFSET) ? grid.withOffset(sizes(line, OFFSET)) : grid;
    } catch (InputException e) {
      throw new UsageException(e.diagnostics().getFirst().message());
    }
  }

  /** Returns the grid, or null if no option speaks of one. */
  static @Nullable Grid gridIfGiven(CommandLine line) {
    return Stream.of(GLOBAL, LOCAL, OFFSET).anyMatch(line::hasOption) ? grid(line) : null;
  }

  private static int[] sizes(CommandLine line, Option option) {
    String text = Values.all(line, option).getLast();
    return Values.lengths(text, 3).orElseThrow(() -> Values.misuse(option, SIZES, text));
  }

  /** Returns the values of {@code --arg}, by name. */
  static Map<String, String> argumentTexts(CommandLine line, Option option) {
    Map<String, String> texts = new LinkedHashMap<>();
    for (String[] pair : Values.pairs(line, option)) {
      if (texts.put(pair[0], pair[1]) != null) {
        throw new UsageException("--arg " + pair[0] + " is given twice");
      }
    }
    return texts;
  }
}
