package dev.lockstep.cli.mncore2;

import dev.lockstep.cli.BudgetFlags;
import dev.lockstep.cli.Command;
import dev.lockstep.cli.Flags;
import dev.lockstep.cli.Json;
import dev.lockstep.cli.Target;
import dev.lockstep.cli.Terminal;
import dev.lockstep.cli.Values;
import dev.lockstep.core.Source;
import dev.lockstep.mncore2.judge.Testcase;
import dev.lockstep.targets.mncore2.opt.Shortened;
import dev.lockstep.targets.mncore2.opt.Shortener;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/** {@code lockstep opt}. */
final class OptCommand implements Command {
  private static final Option TESTCASE =
      MnCore2Commands.testcaseOption("keep only TESTCASE's outputs, not all memory");
  private static final Option CONTEST =
      Flags.flag(null, "contest", "take transfers to finish at once, and drop their waits");

  @Override
  public Syntax syntax() {
    return new Syntax(
        Target.MNCORE2,
        "opt",
        List.of("FILE"),
        "Pack an MN-Core 2 program into fewer lines, and give it the nops that it lacks.",
        "examples/mncore2/saxpy/solution.vsm --testcase examples/mncore2/saxpy/testcase.vsm",
        Stream.concat(
                Stream.of(TESTCASE, CONTEST, Flags.OUTPUT, Flags.JSON), BudgetFlags.ALL.stream())
            .toList());
  }

  @Override
  public boolean run(CommandLine line, Terminal terminal) {
    List<String> inputs = new ArrayList<>(line.getArgList());
    inputs.addAll(Values.all(line, TESTCASE));
    Testcase testcase = MnCore2Commands.testcase(line, TESTCASE, terminal);
    Source source = terminal.read(inputs.getFirst());
    Shortened result =
        Shortener.shorten(source, testcase, line.hasOption(CONTEST), BudgetFlags.budget(line));
    String output = Values.file(line, Flags.OUTPUT);
    boolean json = line.hasOption(Flags.JSON);
    if (!json || !output.equals(Terminal.STANDARD_STREAM)) {
      terminal.write(output, inputs, out -> out.append(result.text()));
    }
    if (json) {
      new Json()
          .with("before", result.before())
          .with("after", result.after())
          .with("was_legal", result.wasLegal())
          .with("races", result.races())
          .with("obstacle", result.obstacle())
          .with("vsm", result.text())
          .print(terminal.out());
    } else {
      terminal.err().append(summary(result));
    }
    return true;
  }

  private static String summary(Shortened result) {
    return "lines: "
        + result.before()
        + (result.wasLegal() ? "" : " with nops missing")
        + ", now "
        + result.after()
        + (result.obstacle() == null ? "" : "; only nops were changed, as " + result.obstacle())
        + "\n"
        + (result.races()
            ? "warning: the program does not wait for all of its MVs, and its timing may have changed; `check` shows where\n"
            : "");
  }
}
