package dev.lockstep.cli.vc4;

import dev.lockstep.cli.Command;
import dev.lockstep.cli.Json;
import dev.lockstep.cli.Target;
import dev.lockstep.cli.Terminal;
import dev.lockstep.cli.machine.CheckReport;
import dev.lockstep.core.Span;
import dev.lockstep.vc4.check.Findings;
import java.util.List;
import java.util.stream.Collectors;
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
        CheckReport.optionsWith(Vc4Commands.INCLUDE));
  }

  @Override
  public boolean run(CommandLine line, Terminal terminal) {
    Findings findings = Vc4Commands.read(line, terminal).check();
    List<Span> unfollowed = findings.unfollowed();
    return CheckReport.print(
        findings,
        () -> describe(unfollowed),
        json -> json.with("unfollowed", unfollowed.stream().map(Json::of).toList()),
        line,
        terminal);
  }

  private static String describe(List<Span> unfollowed) {
    List<String> places = unfollowed.stream().map(Span::position).distinct().toList();
    String heading =
        "these branches have computed targets, so some paths from them may be unchecked:";
    String end = places.size() > PLACES_SHOWN ? "\n  and more; --json has all\n" : "\n";
    return places.isEmpty()
        ? ""
        : places.stream()
            .limit(PLACES_SHOWN)
            .collect(Collectors.joining("\n  ", heading + "\n  ", end));
  }
}
