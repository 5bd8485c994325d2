package dev.lockstep.cli.vc4;

import dev.lockstep.cli.Flags;
import dev.lockstep.cli.Json;
import dev.lockstep.cli.Terminal;
import dev.lockstep.cli.machine.LimitOption;
import dev.lockstep.cli.machine.RunReport;
import dev.lockstep.vc4.asm.Assembly;
import dev.lockstep.vc4.emu.Emulator;
import dev.lockstep.vc4.isa.Chip;
import dev.lockstep.vc4.isa.Program;
import dev.lockstep.vc4.timing.Costs;
import dev.lockstep.vc4.timing.Timing;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;
import org.jspecify.annotations.Nullable;

/** An emulator set up by the options that {@code run} and {@code fft} share. */
final class Emulation {
  private static final Option TIMING =
      Flags.flag(null, "timing", "predict the time on a Raspberry Pi 1, by source line");
  private static final LimitOption LIMIT = new LimitOption(Emulator.Options.DEFAULT.limit());

  final Emulator emulator;
  final RunReport report;
  private final @Nullable Timing timing;

  Emulation(CommandLine line, Terminal terminal) {
    report = new RunReport(line, terminal, line.getArgList());
    emulator = new Emulator(new Emulator.Options(LIMIT.read(line)));
    timing = line.hasOption(TIMING) ? Timing.of(emulator, Costs.PI_1) : null;
  }

  static List<Option> optionsWith(Option... own) {
    List<Option> shared = RunReport.optionsWith(TIMING, LIMIT.option(), Vc4Commands.INCLUDE);
    return Stream.concat(Stream.of(own), shared.stream()).toList();
  }

  /** Warns of broken restrictions: the emulator forgives what the hardware's pipeline does not. */
  Program checked(Assembly assembly) {
    report.warn(assembly.check().asWarnings());
    return assembly.program();
  }

  void summarise() {
    report.print(emulator.executed(), this::text, this::describe);
  }

  private String text() {
    return "instructions: "
        + emulator.executed()
        + "\n"
        + (timing == null ? "" : ProfileReport.text(timing.profile()));
  }

  private Json describe(Json result) {
    result
        .with("by_qpu", IntStream.range(0, Chip.QPUS).mapToObj(emulator::executed).toList())
        .with("interrupts", emulator.interrupts());
    return timing == null ? result : ProfileReport.describe(result, timing.profile());
  }
}
