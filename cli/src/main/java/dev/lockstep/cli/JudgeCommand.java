package dev.lockstep.cli;

import dev.lockstep.mncore2.judge.Judge;
import dev.lockstep.mncore2.judge.Report;
import dev.lockstep.mncore2.judge.Testcase;
import dev.lockstep.mncore2.judge.Verdict;
import java.util.List;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/** {@code lockstep judge}. */
final class JudgeCommand implements Command {
  private static final Option VERBOSE =
      Flags.flag("v", "verbose", "also show the program, its words, the dump and the tensors");
  private static final Option ENABLE_GET =
      Flags.flag(null, "enable-get", "run the solution's `d get` statements");
  private static final Option ENABLE_SET =
      Flags.flag(null, "enable-set", "run its `d set` statements, which voids the score");

  @Override
  public Syntax syntax() {
    return new Syntax(
        "judge",
        List.of("TESTCASE", "SOLUTION"),
        "Run an MN-Core 2 solution on a testcase, and check and score it.",
        "examples/mncore2/saxpy/testcase.vsm examples/mncore2/saxpy/solution.vsm",
        List.of(VERBOSE, ENABLE_GET, ENABLE_SET, Flags.DIRTY, Flags.THREADS));
  }

  @Override
  public boolean run(CommandLine line, Terminal terminal) {
    Judge judge =
        new Judge(
            Flags.emulatorOptions(line), line.hasOption(ENABLE_GET), line.hasOption(ENABLE_SET));
    Testcase testcase = Testcase.parse(terminal.read(line.getArgList().getFirst()));
    Verdict verdict = judge.judge(testcase, terminal.read(line.getArgList().getLast()));
    Report.print(judge, verdict, line.hasOption(VERBOSE), terminal.out(), terminal.err());
    return verdict.accepted();
  }
}
