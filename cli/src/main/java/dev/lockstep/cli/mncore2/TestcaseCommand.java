package dev.lockstep.cli.mncore2;

import dev.lockstep.cli.Command;
import dev.lockstep.cli.Flags;
import dev.lockstep.cli.Target;
import dev.lockstep.cli.Terminal;
import dev.lockstep.cli.UsageException;
import dev.lockstep.cli.Values;
import dev.lockstep.mncore2.judge.TestcaseWriter;
import dev.lockstep.mncore2.judge.Tolerance;
import java.util.List;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/** {@code lockstep testcase}. */
final class TestcaseCommand implements Command {
  private static final Option IN =
      Flags.valued(null, "in", PlacedArray.FORM, "an input, from a .npy or .csv array");
  private static final Option OUT =
      Flags.valued(null, "out", PlacedArray.FORM, "an output and its expected values");
  private static final Option ATOL =
      Flags.valued(null, "atol", "X", "the absolute error allowed; 0 by default");
  private static final Option RTOL =
      Flags.valued(null, "rtol", "X", "the relative error allowed; 0 by default");

  @Override
  public Syntax syntax() {
    return new Syntax(
        Target.MNCORE2,
        "testcase",
        List.of(),
        "Write an MN-Core 2 testcase from layouts and arrays.",
        "--in '((4:1, 4_PE:1, 2_W:1))@LM0=x.npy' --out '((4:1, 4_PE:1, 2_W:1))@LM1=y.npy' --atol 1e-6",
        List.of(IN, OUT, ATOL, RTOL, Flags.OUTPUT));
  }

  @Override
  public boolean run(CommandLine line, Terminal terminal) {
    if (!line.hasOption(OUT)) {
      throw new UsageException("a testcase needs at least one --out");
    }
    Tolerance tolerance =
        new Tolerance(Values.fromZero(line, ATOL, 0), Values.fromZero(line, RTOL, 0));
    TestcaseWriter testcase = new TestcaseWriter();
    PlacedArray.read(line, IN).forEach(input -> testcase.input(input.placement(), input.array()));
    PlacedArray.read(line, OUT)
        .forEach(output -> testcase.output(output.placement(), output.array(), tolerance));
    terminal.write(
        Values.file(line, Flags.OUTPUT),
        PlacedArray.files(line, IN, OUT),
        out -> out.append(testcase.text()));
    return true;
  }
}
