package dev.lockstep.cli.vc4;

import dev.lockstep.cli.Command;
import dev.lockstep.cli.Flags;
import dev.lockstep.cli.Target;
import dev.lockstep.cli.Terminal;
import dev.lockstep.cli.UsageException;
import dev.lockstep.cli.Values;
import dev.lockstep.core.InputException;
import dev.lockstep.vc4.asm.Assembly;
import dev.lockstep.vc4.asm.Disassembler;
import dev.lockstep.vc4.asm.Disassembler.Comments;
import dev.lockstep.vc4.asm.HexListing;
import dev.lockstep.vc4.asm.Programs;
import dev.lockstep.vc4.isa.Program;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/** {@code vc4dis}. */
final class Vc4dis implements Command {
  private static final Option BINARY = Flags.flag("x0", null, "read binaries (the default)");
  private static final Option WIDE_HEX = Flags.flag("x64", null, "read hex, one number a word");
  private static final List<Option> INPUTS =
      List.of(
          Flags.flag("x", null, "read hex, two numbers a word"),
          Flags.flag("x32", null, "the same as -x"),
          WIDE_HEX,
          BINARY);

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
  public boolean isStandIn() {
    return true;
  }

  @Override
  public boolean run(CommandLine line, Terminal terminal) {
    boolean exact = line.hasOption(EXACT);
    Comments comments =
        line.hasOption(FIELDS)
            ? Comments.FIELDS
            : line.hasOption(WORDS) ? Comments.WORDS : Comments.NONE;
    Disassembler disassembler =
        new Disassembler(exact, !exact, !line.hasOption(NO_FLOATS), comments, base(line));
    Option input =
        List.of(line.getOptions()).reversed().stream()
            .filter(INPUTS::contains)
            .findFirst()
            .orElse(BINARY);
    Assembly assembly =
        Assembly.of(
            Programs.concatenate(
                line.getArgList().stream().map(file -> read(file, input, terminal)).toList()));
    Vc4Commands.warn(assembly, line, terminal);
    terminal.write(
        Values.file(line, Flags.OUTPUT),
        line.getArgList(),
        out -> disassembler.write(assembly, out));
    return true;
  }

  private static Program read(String file, Option input, Terminal terminal) {
    if (!input.equals(BINARY)) {
      return HexListing.read(terminal.read(file), input.equals(WIDE_HEX));
    }
    try {
      return file.equals(Terminal.STANDARD_STREAM)
          ? Programs.readBinary("<stdin>", terminal.in())
          : Programs.readBinary(Path.of(file));
    } catch (IOException e) {
      throw InputException.ofFile("<stdin>", "read", e);
    }
  }

  private static int base(CommandLine line) {
    String given = Values.text(line, BASE, "0");
    boolean hex = given.startsWith("0x") || given.startsWith("0X");
    try {
      return Integer.parseUnsignedInt(hex ? given.substring(2) : given, hex ? 16 : 10);
    } catch (NumberFormatException _) {
      throw new UsageException(
          "-b takes an address of 32 bits, decimal or 0x, not `" + given + "`");
    }
  }
}
