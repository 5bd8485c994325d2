package dev.lockstep.cli.studio;

import dev.lockstep.cli.Command;
import dev.lockstep.cli.Flags;
import dev.lockstep.cli.Target;
import dev.lockstep.cli.Terminal;
import dev.lockstep.cli.Values;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/** {@code lockstep studio}. */
final class StudioCommand implements Command {
  private static final Option TESTCASE =
      Flags.valued(null, "testcase", "TESTCASE", "judge FILE, or compile it, for this testcase");
  private static final Option PORT =
      Flags.valued(null, "port", "N", "listen on this port of 127.0.0.1, not on any free one");
  private static final Option NO_BROWSER = Flags.flag(null, "no-browser", "only print the address");
  private static final int LAST_PORT = 65_535;

  @Override
  public Syntax syntax() {
    return new Syntax(
        Target.ANY,
        "studio",
        List.of("[FILE|FOLDER]", "[-- RUN-OPTION...]"),
        "Edit and debug in the browser: step backwards, and ask where a value came from.",
        "examples/vc4/squares.qasm -- --uniforms 0x2000 --save 0x2000:256=-",
        List.of(TESTCASE, PORT, NO_BROWSER));
  }

  @Override
  public boolean run(CommandLine line, Terminal terminal) {
    int port = (int) Values.whole(line, PORT, 0, LAST_PORT, 0);
    List<String> operands = new ArrayList<>(line.getArgList());
    if (line.hasOption("target")) {
      operands.addAll(List.of("--target", line.getOptionValue("target")));
    }
    Serving.serve(
        operands, Values.last(line, TESTCASE), port, !line.hasOption(NO_BROWSER), terminal);
    return true;
  }
}
