package dev.lockstep.cli.vc4;

import dev.lockstep.cli.Flags;
import dev.lockstep.cli.Json;
import dev.lockstep.cli.Terminal;
import dev.lockstep.cli.UsageException;
import dev.lockstep.cli.Values;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.Span;
import dev.lockstep.vc4.asm.Assembly;
import dev.lockstep.vc4.emu.Emulator;
import dev.lockstep.vc4.isa.Chip;
import dev.lockstep.vc4.isa.Program;
import dev.lockstep.vc4.timing.Costs;
import dev.lockstep.vc4.timing.Profile;
import dev.lockstep.vc4.timing.Stall;
import dev.lockstep.vc4.timing.Tally;
import dev.lockstep.vc4.timing.Timing;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;
import org.jspecify.annotations.Nullable;

/** An emulator set up by the options that {@code run} and {@code fft} share, and their report. */
final class Emulation {
  private static final Option TIMING =
      Flags.flag(null, "timing", "predict the time on a Raspberry Pi 1, by source line");
  private static final Option LIMIT =
      Flags.valued(
          null,
          "max-instructions",
          "N",
          "stop a launch after N, not " + Emulator.Options.DEFAULT.maxInstructions());

  private static final int LINES_SHOWN = 15;
  private static final int TEXT_SHOWN = 60;

  final Emulator emulator;
  private final @Nullable Timing timing;
  private final Terminal terminal;
  private final boolean json;
  private final List<Diagnostic> warnings = new ArrayList<>();

  Emulation(CommandLine line, Terminal terminal) {
    this.terminal = terminal;
    // One core is within every cap, but a bad value is still a mistake.
    Values.threads(line);
    Emulator.Options options = Emulator.Options.DEFAULT;
    for (String limit : Values.all(line, LIMIT)) {
      options = options.withMaxInstructions(number(limit, "--max-instructions", Long.MAX_VALUE));
    }
    emulator = new Emulator(options);
    timing = line.hasOption(TIMING) ? Timing.of(emulator, Costs.PI_1) : null;
    json = line.hasOption(Flags.JSON);
  }

  static List<Option> optionsWith(Option... own) {
    return Stream.concat(
            Stream.of(own),
            Stream.of(TIMING, LIMIT, Vc4Commands.INCLUDE, Flags.JSON, Flags.THREADS))
        .toList();
  }

  /** Reads a whole number from 0, in decimal or after 0x. */
  static long number(String text, String meaning, long most) {
    boolean isHex = text.matches("0[xX]\\p{XDigit}{1,15}");
    long value =
        isHex ? Long.decode(text) : text.matches("[0-9]{1,18}") ? Long.parseLong(text) : -1;
    if (value < 0 || value > most) {
      String range = most == Long.MAX_VALUE ? "" : " up to 0x" + Long.toHexString(most);
      throw new UsageException(
          meaning + " must be a decimal or 0x number" + range + ", not `" + text + "`");
    }
    return value;
  }

  /** Warns of broken restrictions: the emulator forgives what the hardware's pipeline does not. */
  Program checked(Assembly assembly) {
    List<Diagnostic> found =
        assembly.check().diagnostics().stream().map(Diagnostic::asWarning).toList();
    warnings.addAll(found);
    terminal.report(json ? List.of() : found);
    return assembly.program();
  }

  void report() {
    if (json) {
      Json result =
          new Json()
              .with("instructions", emulator.executed())
              .with("by_qpu", IntStream.range(0, Chip.QPUS).mapToObj(emulator::executed).toList())
              .with("interrupts", emulator.interrupts())
              .with(warnings);
      (timing == null ? result : describe(result, timing.profile())).print(terminal.out());
      return;
    }
    terminal.out().printf(Locale.ROOT, "instructions: %d\n", emulator.executed());
    if (timing != null) {
      print(timing.profile(), terminal.out());
    }
  }

  private static Json describe(Json result, Profile profile) {
    return result
        .with("cycles", profile.cycles())
        .with("launch_cycles", profile.launchCycles())
        .with("seconds", profile.seconds())
        .with("stalls", stalls(profile.total()))
        .with("profile", profile.lines().stream().map(Emulation::describe).toList());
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
