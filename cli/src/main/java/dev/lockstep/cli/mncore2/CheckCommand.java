package dev.lockstep.cli.mncore2;

import dev.lockstep.cli.Command;
import dev.lockstep.cli.Json;
import dev.lockstep.cli.Target;
import dev.lockstep.cli.Terminal;
import dev.lockstep.cli.machine.CheckReport;
import dev.lockstep.mncore2.MnCore2;
import dev.lockstep.mncore2.check.Findings;
import dev.lockstep.mncore2.check.NopAdvice;
import dev.lockstep.mncore2.check.Occupancy;
import dev.lockstep.mncore2.judge.Testcase;
import java.util.List;
import java.util.Locale;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/** {@code lockstep check}. */
final class CheckCommand implements Command {
  private static final Option TESTCASE =
      MnCore2Commands.testcaseOption("take the inputs and outputs from TESTCASE");

  @Override
  public Syntax syntax() {
    return new Syntax(
        Target.MNCORE2,
        "check",
        List.of("FILE"),
        "Find what would fail on MN-Core 2 hardware or on other data, and where lines can be saved.",
        "examples/mncore2/saxpy/solution.vsm --testcase examples/mncore2/saxpy/testcase.vsm",
        CheckReport.optionsWith(TESTCASE));
  }

  @Override
  public boolean run(CommandLine line, Terminal terminal) {
    Testcase testcase = MnCore2Commands.testcase(line, TESTCASE, terminal);
    Findings findings = MnCore2.check(terminal.read(line.getArgList().getFirst()), testcase);
    return CheckReport.print(
        findings, () -> describe(findings), json -> describe(findings, json), line, terminal);
  }

  private static String describe(Findings findings) {
    StringBuilder text = new StringBuilder("occupancy, of " + findings.steps() + " steps:\n");
    for (Occupancy unit : findings.occupancy()) {
      if (unit.steps() > 0) {
        text.append(
            String.format(
                Locale.ROOT,
                "  %-14s%7d%5d%%\n",
                unit.unit(),
                unit.steps(),
                Math.round(100.0 * unit.steps() / findings.steps())));
      }
    }
    text.append(findings.nops().isEmpty() ? "" : "nops:\n");
    findings.nops().forEach(nops -> text.append(describe(nops)));
    Occupancy bottleneck = findings.bottleneck();
    String moves = findings.moves() == 0 ? "" : ", " + findings.moves() + " for MVs";
    text.append("lower bound: " + findings.lowerBound() + " lines");
    return text + " (" + bottleneck.least() + " for " + bottleneck.unit() + moves + ")\n";
  }

  private static String describe(NopAdvice nops) {
    String spare =
        nops.spare() == nops.count()
            ? "can go"
            : nops.spare() + " of " + nops.count() + " can go; the rest is ";
    String needed = nops.reason() == null ? "" : "needed: " + nops.reason();
    return "  line " + nops.span().line() + ": " + (nops.spare() == 0 ? "" : spare) + needed + "\n";
  }

  private static Json describe(Findings findings, Json result) {
    Json occupancy = new Json();
    findings.occupancy().forEach(unit -> occupancy.with(unit.unit(), unit.steps()));
    return result
        .with("j", findings.steps())
        .with("m", findings.moves())
        .with("lower_bound", findings.lowerBound())
        .with("occupancy", occupancy)
        .with(
            "nops",
            findings.nops().stream()
                .map(
                    nops ->
                        Json.of(nops.span())
                            .with("count", nops.count())
                            .with("spare", nops.spare())
                            .with("reason", nops.reason()))
                .toList());
  }
}
