package dev.lockstep.cli.studio;

import dev.lockstep.cli.Command;
import dev.lockstep.cli.Flags;
import dev.lockstep.cli.Target;
import dev.lockstep.cli.Terminal;
import dev.lockstep.cli.UsageException;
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
    String port = line.getOptionValue(PORT, "0");
    if (!port.matches("[0-9]{1,5}") || Integer.parseInt(port) > LAST_PORT) {
      throw new UsageException("--port takes a number up to " + LAST_PORT + ", not `" + port + "`");
    }
    List<String> operands = new ArrayList<>(line.getArgList());
    if (line.hasOption("target")) {
      operands.addAll(List.of("--target", line.getOptionValue("target")));
    }
    Serving.serve(
        operands,
        line.getOptionValue(TESTCASE),
        Integer.parseInt(port),
        !line.hasOption(NO_BROWSER),
        terminal);
    return true;
  }
}
