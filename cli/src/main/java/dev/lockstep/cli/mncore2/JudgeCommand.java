package dev.lockstep.cli.mncore2;

import dev.lockstep.cli.Command;
import dev.lockstep.cli.FileWatcher;
import dev.lockstep.cli.Flags;
import dev.lockstep.cli.Target;
import dev.lockstep.cli.Terminal;
import dev.lockstep.cli.UsageException;
import dev.lockstep.core.InputException;
import dev.lockstep.mncore2.judge.Judge;
import dev.lockstep.mncore2.judge.Testcase;
import java.util.List;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/** {@code lockstep judge}. */
final class JudgeCommand implements Command {
  static final Option VERBOSE =
      Flags.flag("v", "verbose", "also show the program, its words, the dump and the tensors");
  static final Option ENABLE_GET =
      Flags.flag(null, "enable-get", "run the solution's `d get` statements");
  static final Option ENABLE_SET =
      Flags.flag(null, "enable-set", "run its `d set` statements, which voids the score");
  private static final Option WATCH =
      Flags.flag(null, "watch", "judge again whenever a file is saved, until interrupted");

  @Override
  public Syntax syntax() {
    return new Syntax(
        Target.MNCORE2,
        "judge",
        List.of("TESTCASE", "SOLUTION..."),
        "Run MN-Core 2 solutions on a testcase, and check and score them.",
        "examples/mncore2/saxpy/testcase.vsm examples/mncore2/saxpy/solution.vsm",
        List.of(
            VERBOSE,
            ENABLE_GET,
            ENABLE_SET,
            WATCH,
            Flags.JSON,
            MnCore2Commands.DIRTY,
            Flags.THREADS));
  }

  @Override
  public boolean run(CommandLine line, Terminal terminal) {
    Judge judge =
        new Judge(
            MnCore2Commands.emulatorOptions(line),
            line.hasOption(ENABLE_GET),
            line.hasOption(ENABLE_SET));
    List<String> files = line.getArgList();
    List<String> solutions = files.subList(1, files.size());
    Verdicts verdicts =
        new Verdicts(
            judge,
            terminal,
            line.hasOption(VERBOSE),
            line.hasOption(Flags.JSON),
            solutions.size() > 1);
    if (!line.hasOption(WATCH)) {
      return verdicts.print(Testcase.parse(terminal.read(files.getFirst())), solutions);
    }
    if (files.contains(Terminal.STANDARD_STREAM)) {
      throw new UsageException("--watch needs files, not standard input");
    }
    try {
      watch(verdicts, files.getFirst(), solutions, new FileWatcher(files), terminal);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
    return true;
  }

  /** Goes on until nobody reads the output. */
  private static void watch(
      Verdicts verdicts,
      String testcaseFile,
      List<String> solutions,
      FileWatcher watcher,
      Terminal terminal)
      throws InterruptedException {
    Testcase testcase = null;
    for (List<String> saved = List.of(testcaseFile); ; saved = watcher.await()) {
      try {
        if (testcase == null || saved.contains(testcaseFile)) {
          testcase = null;
          testcase = Testcase.parse(terminal.read(testcaseFile));
          saved = solutions;
        }
        verdicts.print(testcase, saved);
      } catch (InputException mistake) {
        verdicts.print(mistake);
      }
      if (terminal.out().checkError()) {
        return;
      }
    }
  }
}
