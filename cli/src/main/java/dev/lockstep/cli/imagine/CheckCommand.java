package dev.lockstep.cli.imagine;

import dev.lockstep.cli.Command;
import dev.lockstep.cli.Flags;
import dev.lockstep.cli.Json;
import dev.lockstep.cli.Target;
import dev.lockstep.cli.Terminal;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.imagine.Imagine;
import dev.lockstep.imagine.asm.Line;
import dev.lockstep.imagine.asm.Listing;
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
        List.of(ImagineCommands.MACHINE, Flags.STRICT, Flags.JSON));
  }

  @Override
  public boolean run(CommandLine line, Terminal terminal) {
    Listing listing = ImagineCommands.read(line, terminal);
    List<Diagnostic> findings = Imagine.check(listing, ImagineCommands.machine(line));
    long errors =
        findings.stream()
            .filter(finding -> finding.severity() == Diagnostic.Severity.ERROR)
            .count();
    long instructions =
        listing.entries().stream().filter(entry -> entry.line() instanceof Line.Head).count();
    if (line.hasOption(Flags.JSON)) {
      new Json().with(findings).with("instructions", instructions).print(terminal.out());
    } else {
      terminal.report(findings);
      terminal
          .out()
          .append(
              "instructions: "
                  + instructions
                  + "; errors: "
                  + errors
                  + "; warnings: "
                  + (findings.size() - errors)
                  + "\n");
    }
    return line.hasOption(Flags.STRICT) ? findings.isEmpty() : errors == 0;
  }
}
