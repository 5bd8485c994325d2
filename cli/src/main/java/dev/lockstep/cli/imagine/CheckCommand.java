package dev.lockstep.cli.imagine;

import dev.lockstep.cli.Command;
import dev.lockstep.cli.Target;
import dev.lockstep.cli.Terminal;
import dev.lockstep.cli.machine.CheckReport;
import dev.lockstep.imagine.Imagine;
import dev.lockstep.imagine.check.Findings;
import java.util.List;
import org.apache.commons.cli.CommandLine;

/** {@code lockstep check}. */
final class CheckCommand implements Command {
  @Override
  public Syntax syntax() {
    return new Syntax(
        Target.IMAGINE,
        "check",
        List.of("FILE"),
        "Check a listing's buses, ports, latencies, loops, variable names and comments.",
        "examples/imagine/scale.uc --strict",
        CheckReport.optionsWith(ImagineCommands.MACHINE));
  }

  @Override
  public boolean run(CommandLine line, Terminal terminal) {
    Findings findings =
        Imagine.check(ImagineCommands.read(line, terminal), ImagineCommands.machine(line));
    return CheckReport.print(findings, () -> "", json -> json, line, terminal);
  }
}
