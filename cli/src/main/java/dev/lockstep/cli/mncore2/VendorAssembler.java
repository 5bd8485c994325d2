package dev.lockstep.cli.mncore2;

import dev.lockstep.cli.Flags;
import dev.lockstep.cli.Target;
import dev.lockstep.cli.Terminal;
import dev.lockstep.cli.Values;
import dev.lockstep.cli.machine.StandIn;
import dev.lockstep.core.Diagnostics;
import dev.lockstep.core.Source;
import dev.lockstep.mncore2.asm.AsmReader;
import dev.lockstep.mncore2.asm.Assembler;
import dev.lockstep.mncore2.check.HazardChecker;
import dev.lockstep.mncore2.isa.InstructionMode;
import dev.lockstep.mncore2.isa.Program;
import dev.lockstep.mncore2.isa.WordTable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/** {@code assemble3}. */
final class VendorAssembler implements StandIn {
  private static final Option OUTPUT =
      Flags.valued("o", "output-file", "OUT", "write to OUT, not to standard output");
  private static final Option INPUT_TYPE =
      Flags.valued(null, "input-type", "TYPE", "vsm, or asm for machine words");
  private static final Option CSV = Flags.flag(null, "print-csv", "write the words field by field");
  private static final Option HAZARDS_ON =
      Flags.flag(null, "enable-hazard-checker", "reject hazards (the default)");
  private static final Option HAZARDS_OFF =
      Flags.flag(null, "disable-hazard-checker", "let hazards pass");
  private static final Option HAZARDS_WARN =
      Flags.flag(null, "hazard-check-warning", "let them pass with a warning");
  private static final Option NO_CONTEXT =
      Flags.flag(
          null, "ignore-contextual-error", "let `$lbf` and `$lbi` be read with no transfer before");
  private static final Option LL_MODE = Flags.valued(null, "ll-mode", "MODE", "cold");

  /** Each of these asks for what happens anyway. */
  private static final String DEFAULTS =
      "enable-deadlock-checker disable-deadlock-checker deadlock-check-warning disable-mv-checker mv-check-warning disable-tag-checker disable-packer no-packer";

  @Override
  public Syntax syntax() {
    List<Option> options =
        new ArrayList<>(
            List.of(
                OUTPUT,
                MnCore2Commands.MODE,
                INPUT_TYPE,
                CSV,
                HAZARDS_ON,
                HAZARDS_OFF,
                HAZARDS_WARN,
                NO_CONTEXT,
                LL_MODE));
    for (String name : DEFAULTS.split(" ", -1)) {
      options.add(Flags.flag(null, name, "the same as the default"));
    }
    options.addAll(
        Flags.refused(
            "print-asm print-comment print-asm-version packer q-instruction loader binary alignment insert-nop",
            "the vendor has not published the format of its output"));
    options.addAll(
        Flags.refused(
            "enable-mv-checker enable-mv-completion-checker enable-tag-checker",
            "the vendor has not published its rules; `lockstep check --strict` checks transfers and tags"));
    return new Syntax(
        Target.MNCORE2,
        "assemble3",
        List.of("[FILE]"),
        "Lockstep's assembler with the vendor's flags. It reads standard input and writes auto-stride words by default.",
        "sample.vsm > sample.asm",
        options);
  }

  @Override
  public boolean run(CommandLine line, Terminal terminal) {
    InstructionMode mode = MnCore2Commands.mode(line, InstructionMode.AUTO_STRIDE);
    Values.choice(line, LL_MODE, "cold");
    boolean words = Values.choice(line, INPUT_TYPE, "vsm", "asm").equals("asm");
    boolean hazardsOff = StandIn.lastOf(line, List.of(HAZARDS_ON, HAZARDS_OFF)).equals(HAZARDS_OFF);
    Set<String> waived =
        new HashSet<>(line.hasOption(NO_CONTEXT) ? Assembler.CONTEXT_RULES : Set.of());
    if (hazardsOff || line.hasOption(HAZARDS_WARN)) {
      waived.add(HazardChecker.RULE);
    }
    Diagnostics diagnostics = new Diagnostics(waived);
    Source source =
        terminal.read(
            line.getArgList().isEmpty() ? Terminal.STANDARD_STREAM : line.getArgList().getFirst());
    Program program =
        words
            ? HazardChecker.check(AsmReader.read(source), diagnostics)
            : Assembler.assemble(source, Assembler.Comments.DROP, diagnostics);
    if (!hazardsOff) {
      terminal.report(
          diagnostics.waived().stream()
              .filter(warning -> warning.rule().equals(HazardChecker.RULE))
              .toList());
    }
    terminal.write(
        Values.file(line, OUTPUT),
        line.getArgList(),
        line.hasOption(CSV)
            ? out -> WordTable.write(program, mode, out)
            : out -> program.writeAsm(mode, out));
    return true;
  }
}
