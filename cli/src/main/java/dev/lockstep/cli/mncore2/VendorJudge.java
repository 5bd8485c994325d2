package dev.lockstep.cli.mncore2;

import dev.lockstep.cli.Flags;
import dev.lockstep.cli.Target;
import dev.lockstep.cli.Terminal;
import dev.lockstep.cli.UsageException;
import dev.lockstep.cli.Values;
import dev.lockstep.cli.machine.StandIn;
import dev.lockstep.core.InputException;
import dev.lockstep.mncore2.isa.InstructionMode;
import dev.lockstep.mncore2.judge.Judge;
import dev.lockstep.mncore2.judge.Testcase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/** {@code judge.py}. */
final class VendorJudge implements StandIn {
  private static final Option DEVICE =
      Flags.valued(null, "device", "NAME", "noto, or lime to count auto-stride PE words");
  private static final Option ASSEMBLER =
      Flags.valued(null, "assembler", "PATH", "Lockstep's assemble3");
  private static final Option EMULATOR =
      Flags.valued(null, "emulator", "PATH", "Lockstep's " + VendorEmulator.NAME);

  @Override
  public Syntax syntax() {
    List<Option> options =
        new ArrayList<>(
            List.of(
                JudgeCommand.VERBOSE,
                JudgeCommand.ENABLE_GET,
                JudgeCommand.ENABLE_SET,
                MnCore2Commands.DIRTY,
                DEVICE,
                ASSEMBLER,
                EMULATOR));
    options.addAll(Flags.refused("seccomp seccomp-log", "the sandbox is the vendor's own library"));
    return new Syntax(
        Target.MNCORE2,
        "judge.py",
        List.of("TESTCASE", "SOLUTION"),
        "Lockstep's judge with the vendor's flags.",
        "testcase.vsm solution.vsm -v",
        options);
  }

  @Override
  public boolean run(CommandLine line, Terminal terminal) {
    requireOurs(line, ASSEMBLER, "assemble3");
    requireOurs(line, EMULATOR, VendorEmulator.NAME);
    boolean lime = Values.choice(line, DEVICE, "noto", "lime").equals("lime");
    Judge judge =
        new Judge(
            MnCore2Commands.emulatorOptions(line).withNumberedDram(lime),
            line.hasOption(JudgeCommand.ENABLE_GET),
            line.hasOption(JudgeCommand.ENABLE_SET),
            lime ? InstructionMode.AUTO_STRIDE : InstructionMode.FLAT);
    return new Verdicts(judge, terminal, line.hasOption(JudgeCommand.VERBOSE), false, false)
        .print(
            Testcase.parse(terminal.read(line.getArgList().getFirst())),
            List.of(line.getArgList().getLast()));
  }

  /** The judge starts no other program, so it must not let users think that theirs ran. */
  private static void requireOurs(CommandLine line, Option option, String launcher) {
    String given = Values.text(line, option, launcher);
    Path ours = Path.of(System.getProperty("lockstep.root", ""), "bin", launcher);
    try {
      if (!given.equals(launcher) && !Files.isSameFile(Path.of(given), ours)) {
        throw new UsageException(
            "--" + option.getLongOpt() + " can only name Lockstep's own, " + ours);
      }
    } catch (IOException e) {
      throw InputException.ofFile(given, "find", e);
    }
  }
}
