package dev.lockstep.cli.vc4;

import dev.lockstep.cli.Flags;
import dev.lockstep.cli.Target;
import dev.lockstep.cli.Terminal;
import dev.lockstep.cli.Values;
import dev.lockstep.cli.machine.StandIn;
import dev.lockstep.cli.machine.Streams;
import dev.lockstep.vc4.asm.Assembly;
import dev.lockstep.vc4.asm.Disassembler;
import dev.lockstep.vc4.asm.Disassembler.Comments;
import dev.lockstep.vc4.asm.HexListing;
import dev.lockstep.vc4.asm.Programs;
import dev.lockstep.vc4.isa.Program;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/** {@code vc4dis}. */
final class Vc4dis implements StandIn {
  private static final Option BINARY = Flags.flag("x0", null, "read binaries (the default)");
  private static final Option WIDE_HEX = Flags.flag("x64", null, "read hex, one number a word");
  private static final List<Option> INPUTS =
      List.of(
          BINARY,
          Flags.flag("x", null, "read hex, two numbers a word"),
          Flags.flag("x32", null, "the same as -x"),
          WIDE_HEX);

  private static final Option EXACT =
      Flags.flag("M", null, "write no `mov`, and keep even the bits that change nothing");
  private static final Option NO_FLOATS = Flags.flag("F", null, "write floats as hex");
  private static final Option WORDS = Flags.flag("v", null, "add each word's address and bits");
  private static final Option FIELDS = Flags.flag("v2", null, "add its fields too");
  private static final Option BASE = Flags.valued("b", null, "ADDRESS", "where the first word is");

  @Override
  public Syntax syntax() {
    List<Option> options = new ArrayList<>(INPUTS);
    options.addAll(
        List.of(Flags.OUTPUT, EXACT, NO_FLOATS, WORDS, FIELDS, BASE, Vc4Commands.VERIFY));
    return new Syntax(
        Target.VC4,
        "vc4dis",
        List.of("FILE..."),
        "Lockstep's disassembler with vc4dis's flags. The files make one program.",
        "-x -v shader.hex",
        options);
  }

  @Override
  public boolean run(CommandLine line, Terminal terminal) {
    boolean exact = line.hasOption(EXACT);
    Comments comments =
        line.hasOption(FIELDS)
            ? Comments.FIELDS
            : line.hasOption(WORDS) ? Comments.WORDS : Comments.NONE;
    int base = (int) Values.whole(line, BASE, 0, MemoryFile.WORD_MAX, 0);
    Disassembler disassembler =
        new Disassembler(exact, !exact, !line.hasOption(NO_FLOATS), comments, base);
    Option input = StandIn.lastOf(line, INPUTS);
    Assembly assembly =
        Assembly.of(
            Programs.concatenate(
                line.getArgList().stream().map(file -> read(file, input, terminal)).toList()));
    Vc4Commands.warn(assembly, line, terminal);
    Streams.write(line, terminal, out -> disassembler.write(assembly, out));
    return true;
  }

  private static Program read(String file, Option input, Terminal terminal) {
    return input.equals(BINARY)
        ? Streams.read(file, terminal, Programs::readBinary)
        : HexListing.read(terminal.read(file), input.equals(WIDE_HEX));
  }
}
