package dev.lockstep.cli.mncore2;

import dev.lockstep.cli.Command;
import dev.lockstep.cli.Flags;
import dev.lockstep.cli.Json;
import dev.lockstep.cli.Target;
import dev.lockstep.cli.Terminal;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.mncore2.MnCore2;
import dev.lockstep.mncore2.check.Findings;
import dev.lockstep.mncore2.check.NopAdvice;
import dev.lockstep.mncore2.check.Occupancy;
import dev.lockstep.mncore2.judge.Testcase;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/** {@code lockstep check}. */
final class CheckCommand implements Command {
  /** A generated program can repeat one mistake on every line. */
  private static final int SHOWN_OF_EACH_KIND = 50;

  private static final Option TESTCASE =
      Flags.valued(null, "testcase", "TESTCASE", "take the inputs and outputs from TESTCASE");

  @Override
  public Syntax syntax() {
    return new Syntax(
        Target.MNCORE2,
        "check",
        List.of("FILE"),
        "Find what would fail on MN-Core 2 hardware or on other data, and where lines can be saved.",
        "examples/mncore2/saxpy/solution.vsm --testcase examples/mncore2/saxpy/testcase.vsm",
        List.of(TESTCASE, Flags.STRICT, Flags.JSON));
  }

  @Override
  public boolean run(CommandLine line, Terminal terminal) {
    Testcase testcase =
        line.hasOption(TESTCASE)
            ? Testcase.parse(terminal.read(line.getOptionValue(TESTCASE)))
            : null;
    Findings findings = MnCore2.check(terminal.read(line.getArgList().getFirst()), testcase);
    if (line.hasOption(Flags.JSON)) {
      json(findings).print(terminal.out());
    } else {
      Map<String, Integer> counts = new TreeMap<>();
      for (Diagnostic warning : findings.warnings()) {
        if (counts.merge(warning.rule(), 1, Integer::sum) <= SHOWN_OF_EACH_KIND) {
          terminal.report(List.of(warning));
        }
      }
      print(findings, counts, terminal.out());
    }
    return findings.warnings().isEmpty() || !line.hasOption(Flags.STRICT);
  }

  private static void print(Findings findings, Map<String, Integer> counts, PrintWriter out) {
    out.append("occupancy, of " + findings.steps() + " steps:\n");
    for (Occupancy unit : findings.occupancy()) {
      if (unit.steps() > 0) {
        out.format(
            Locale.ROOT,
            "  %-14s%7d%5d%%\n",
            unit.unit(),
            unit.steps(),
            Math.round(100.0 * unit.steps() / findings.steps()));
      }
    }
    out.append(findings.nops().isEmpty() ? "" : "nops:\n");
    for (NopAdvice nops : findings.nops()) {
      String spare =
          nops.spare() == nops.count()
              ? "can go"
              : nops.spare() + " of " + nops.count() + " can go; the rest is ";
      String needed = nops.reason() == null ? "" : "needed: " + nops.reason();
      out.append(
          "  line " + nops.span().line() + ": " + (nops.spare() == 0 ? "" : spare) + needed + "\n");
    }
    Occupancy bottleneck = findings.bottleneck();
    out.append(
        "lines: "
            + (findings.steps() + findings.moves())
            + "; lower bound: "
            + findings.lowerBound());
    out.append(
        " ("
            + bottleneck.least()
            + " for "
            + bottleneck.unit()
            + (findings.moves() == 0 ? "" : ", " + findings.moves() + " for MVs")
            + ")\n");
    StringJoiner kinds =
        new StringJoiner(", ", "warnings: ", "\n").setEmptyValue("warnings: none\n");
    counts.forEach(
        (rule, count) ->
            kinds.add(
                count
                    + " "
                    + rule
                    + (count > SHOWN_OF_EACH_KIND
                        ? " (" + SHOWN_OF_EACH_KIND + " shown; --json has all)"
                        : "")));
    out.append(kinds.toString());
  }

  private static Json json(Findings findings) {
    Json occupancy = new Json();
    findings.occupancy().forEach(unit -> occupancy.with(unit.unit(), unit.steps()));
    return new Json()
        .with(findings.warnings())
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
