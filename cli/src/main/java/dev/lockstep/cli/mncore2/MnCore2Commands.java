package dev.lockstep.cli.mncore2;

import dev.lockstep.cli.Command;
import dev.lockstep.cli.Flags;
import dev.lockstep.cli.Terminal;
import dev.lockstep.cli.Values;
import dev.lockstep.mncore2.emu.Emulator;
import dev.lockstep.mncore2.isa.InstructionMode;
import dev.lockstep.mncore2.judge.Testcase;
import java.util.List;
import java.util.Locale;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;
import org.jspecify.annotations.Nullable;

/** The commands for MN-Core 2, and the options that several of them have. */
public final class MnCore2Commands {

  static final Option DIRTY =
      Flags.flag(null, "dirty", "start on-chip memory as seeded random bits, not zeros");
  static final Option MODE =
      Flags.valued(null, "instruction-mode", "MODE", "the form of PE words: flat or auto_stride");

  public static final List<Command> ALL =
      List.of(
          new JudgeCommand(),
          new AsmCommand(),
          new DisasmCommand(),
          new CheckCommand(),
          new OptCommand(),
          new RunCommand(),
          new TestcaseCommand(),
          new VendorAssembler(),
          new VendorEmulator(),
          new VendorJudge());

  private MnCore2Commands() {}

  static Emulator.Options emulatorOptions(CommandLine line) {
    return new Emulator.Options(Values.threads(line), true, line.hasOption(DIRTY));
  }

  static Option testcaseOption(String help) {
    return Flags.valued(null, "testcase", "TESTCASE", help);
  }

  static @Nullable Testcase testcase(CommandLine line, Option option, Terminal terminal) {
    String file = Values.last(line, option);
    return file == null ? null : Testcase.parse(terminal.read(file));
  }

  static InstructionMode mode(CommandLine line, InstructionMode byDefault) {
    if (!line.hasOption(MODE)) {
      return byDefault;
    }
    return InstructionMode.valueOf(
        Values.choice(line, MODE, "flat", "auto_stride").toUpperCase(Locale.ROOT));
  }
}
