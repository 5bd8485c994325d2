package dev.lockstep.cli.vc4;

import dev.lockstep.cli.Json;
import dev.lockstep.core.Span;
import dev.lockstep.vc4.timing.Profile;
import dev.lockstep.vc4.timing.Stall;
import dev.lockstep.vc4.timing.Tally;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Locale;

/** Shows where the time of a run went, as a table or as JSON. */
final class ProfileReport {
  private static final int LINES_SHOWN = 15;
  private static final int TEXT_SHOWN = 60;

  private ProfileReport() {}

  static String text(Profile profile) {
    StringWriter text = new StringWriter();
    print(profile, new PrintWriter(text));
    return text.toString();
  }

  static Json describe(Json result, Profile profile) {
    return result
        .with("cycles", profile.cycles())
        .with("launch_cycles", profile.launchCycles())
        .with("seconds", profile.seconds())
        .with("stalls", stalls(profile.total()))
        .with("profile", profile.lines().stream().map(ProfileReport::describe).toList());
  }

  private static Json describe(Profile.Line line) {
    return Json.of(line.span())
        .with("instructions", line.tally().instructions())
        .with("cycles", line.tally().cycles())
        .with("stalls", stalls(line.tally()));
  }

  private static Json stalls(Tally tally) {
    Json stalls = new Json();
    Stall.ALL.forEach(cause -> stalls.with(cause.spelling(), tally.stalled(cause)));
    return stalls;
  }

  private static void print(Profile profile, PrintWriter out) {
    out.printf(
        Locale.ROOT,
        "cycles: %d, of which %d launch; %.4f ms on a Raspberry Pi 1\n\n",
        profile.cycles(),
        profile.launchCycles(),
        profile.seconds() * 1e3);
    out.append("% of all QPUs' cycles\n   all  issue");
    List<Stall> causes = Stall.ALL.stream().filter(c -> profile.total().stalled(c) > 0).toList();
    causes.forEach(cause -> out.append("  %5s".formatted(cause.spelling())));
    out.append("\n");
    double percent = 100.0 / profile.total().cycles();
    printRow(profile.total(), causes, percent, "the whole program", out);
    profile.lines().stream()
        .limit(LINES_SHOWN)
        .forEach(line -> printRow(line.tally(), causes, percent, place(line.span()), out));
  }

  private static void printRow(
      Tally tally, List<Stall> causes, double percent, String place, PrintWriter out) {
    double issue = (double) tally.instructions() * Tally.ISSUE_CYCLES;
    out.printf(Locale.ROOT, "%6.1f %6.1f", tally.cycles() * percent, issue * percent);
    for (Stall cause : causes) {
      int width = Math.max(5, cause.spelling().length());
      out.printf(Locale.ROOT, "  %" + width + ".1f", tally.stalled(cause) * percent);
    }
    out.append("  " + place + "\n");
  }

  /** A hex listing's line says more in the comment that assemblers put after the numbers. */
  private static String place(Span span) {
    String text =
        span.text().replaceFirst("^\\s*0x.*//", "").replaceAll("[\\s\\p{Cc}]+", " ").strip();
    String name = span.file().substring(span.file().lastIndexOf('/') + 1);
    return (name
            + ":"
            + span.line()
            + "  "
            + text.substring(0, Math.min(text.length(), TEXT_SHOWN)))
        .strip();
  }
}
