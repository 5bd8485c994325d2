package dev.lockstep.cli.vc4;

import dev.lockstep.cli.Command;
import dev.lockstep.cli.Flags;
import dev.lockstep.cli.Json;
import dev.lockstep.cli.Target;
import dev.lockstep.cli.Terminal;
import dev.lockstep.core.Diagnostic.Severity;
import dev.lockstep.core.Span;
import dev.lockstep.vc4.asm.Assembly;
import dev.lockstep.vc4.check.Checker;
import java.io.PrintWriter;
import java.util.List;
import org.apache.commons.cli.CommandLine;

/** {@code lockstep check}. */
final class CheckCommand implements Command {
  private static final int PLACES_SHOWN = 10;

  @Override
  public Syntax syntax() {
    return new Syntax(
        Target.VC4,
        "check",
        List.of("FILE"),
        "Check the QPU's pipeline restrictions along all paths, across branches and delay slots.",
        "shader.qasm --strict",
        List.of(Vc4Commands.INCLUDE, Flags.STRICT, Flags.JSON));
  }

  @Override
  public boolean run(CommandLine line, Terminal terminal) {
    Assembly assembly = Vc4Commands.read(line, terminal);
    Assembly.Report report = assembly.check();
    int words = assembly.program().words().length;
    if (line.hasOption(Flags.JSON)) {
      new Json()
          .with(report.diagnostics())
          .with("words", words)
          .with("unfollowed", report.unfollowed().stream().map(Json::of).toList())
          .print(terminal.out());
    } else {
      terminal.report(report.diagnostics());
      summarise(report, words, terminal.out());
    }
    return line.hasOption(Flags.STRICT)
        ? report.diagnostics().isEmpty()
        : report.count(Severity.ERROR) == 0;
  }

  private static void summarise(Assembly.Report report, int words, PrintWriter out) {
    List<String> places = report.unfollowed().stream().map(Span::position).distinct().toList();
    if (!places.isEmpty()) {
      out.append(
          "these branches have computed targets, so some paths from them may be unchecked:\n");
      places.stream().limit(PLACES_SHOWN).forEach(place -> out.append("  " + place + "\n"));
      out.append(places.size() > PLACES_SHOWN ? "  and more; --json has all\n" : "");
    }
    out.append("words: " + words + "; errors: " + count(report, Severity.ERROR));
    out.append("; warnings: " + count(report, Severity.WARNING) + "\n");
  }

  private static String count(Assembly.Report report, Severity severity) {
    long count = report.count(severity);
    return count + (count >= Checker.MAX_FINDINGS ? " or more" : "");
  }
}
