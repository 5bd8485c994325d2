package dev.lockstep.cli.mncore2;

import dev.lockstep.cli.Flags;
import dev.lockstep.cli.Target;
import dev.lockstep.cli.Terminal;
import dev.lockstep.cli.Values;
import dev.lockstep.cli.machine.StandIn;
import dev.lockstep.mncore2.MnCore2;
import dev.lockstep.mncore2.asm.AsmReader;
import dev.lockstep.mncore2.isa.Program;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/** {@code gpfn3_package_main}. */
final class VendorEmulator implements StandIn {
  static final String NAME = "gpfn3_package_main";

  private static final Option INPUT =
      Flags.valued("i", null, "FILE", "read the words from FILE, not from standard input");
  private static final Option DUMP =
      Flags.valued("d", null, "DUMP", "write the dump to DUMP, not to standard error");
  private static final Option INIT =
      Flags.valued(
          null,
          "offchip-memory-init",
          "KIND",
          "how DRAM and PDM start: unique (the default) or zero");

  @Override
  public Syntax syntax() {
    List<Option> options =
        new ArrayList<>(List.of(INPUT, DUMP, INIT, MnCore2Commands.DIRTY, Flags.THREADS));
    options.addAll(
        Flags.refused(
            "c load-memory-file save-memory-file",
            "the vendor has not published the format of its file; `lockstep run` has --load, --save and --signal"));
    return new Syntax(
        Target.MNCORE2,
        NAME,
        List.of(),
        "Lockstep's emulator with the vendor's flags.",
        "-i sample.asm -d dump.txt",
        options);
  }

  @Override
  public boolean run(CommandLine line, Terminal terminal) {
    boolean numbered = Values.choice(line, INIT, "unique", "zero").equals("unique");
    MnCore2 chip = new MnCore2(MnCore2Commands.emulatorOptions(line).withNumberedDram(numbered));
    String input = Values.file(line, INPUT);
    Program program = AsmReader.read(terminal.read(input));
    Terminal dumping =
        line.hasOption(DUMP)
            ? terminal
            : new Terminal(terminal.in(), terminal.err(), terminal.err());
    dumping.write(
        Values.file(line, DUMP),
        List.of(input),
        out -> RunCommand.run(chip, List.of(program), out));
    return true;
  }
}
