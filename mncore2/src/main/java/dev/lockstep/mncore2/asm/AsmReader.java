package dev.lockstep.mncore2.asm;

import dev.lockstep.core.BitField;
import dev.lockstep.core.Cursor;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.Diagnostics;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Source;
import dev.lockstep.mncore2.isa.AutoStride;
import dev.lockstep.mncore2.isa.MvFields;
import dev.lockstep.mncore2.isa.MvWord;
import dev.lockstep.mncore2.isa.Opcodes;
import dev.lockstep.mncore2.isa.PeFields;
import dev.lockstep.mncore2.isa.PeWord;
import dev.lockstep.mncore2.isa.Program;
import dev.lockstep.mncore2.isa.Statement;
import dev.lockstep.mncore2.isa.UndefinedField;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Reads {@code .asm} files: machine words of either mode, and the emulator's own statements. */
public final class AsmReader {
  private AsmReader() {}

  /**
   * Tells whether a file holds machine words: by its extension, or without one of ours by its
   * lines.
   */
  public static boolean reads(Source source) {
    String name = source.name().toLowerCase(Locale.ROOT);
    return name.endsWith(".asm")
        || (!name.endsWith(".vsm")
            && IntStream.rangeClosed(1, source.lineCount())
                .mapToObj(source::line)
                .anyMatch(
                    line ->
                        line.startsWith("i ") || line.startsWith("j ") || line.startsWith("m ")));
  }

  /**
   * Reads a file. Hazards are not checked, as the hardware would not.
   *
   * @throws InputException with every line that is not a defined word or statement
   */
  public static Program read(Source source) {
    Diagnostics diagnostics = new Diagnostics();
    List<Program.Entry> entries = new ArrayList<>();
    for (int line = 1; line <= source.lineCount() && !diagnostics.isFull(); line++) {
      Cursor in = new Cursor(source, line, 0, Assembler.codeEnd(source.line(line)));
      try {
        if (in.skipBlanks()) {
          entries.add(new Program.Entry(statement(in, source, line), source, line));
        }
      } catch (InputException mistake) {
        diagnostics.add(mistake.diagnostics().getFirst());
      }
    }
    diagnostics.throwIfAny();
    if (entries.isEmpty()) {
      throw Assembler.empty(source);
    }
    return new Program(Collections.unmodifiableList(entries));
  }

  private static Statement statement(Cursor in, Source source, int line) {
    int start = in.position();
    String kind = in.token();
    return switch (kind) {
      case "d" -> DebugParser.debug(in, source.line(line).strip());
      case "r" -> DebugParser.load(in, source.line(line).strip());
      case "i", "j", "m" -> word(in, kind.charAt(0), source, line);
      default ->
          throw new InputException(
              Diagnostic.error(
                      in.span(start),
                      "syntax",
                      "a line of an .asm file begins with i, j, m, d or r")
                  .withFix(
                      Opcodes.find(kind) == null
                          ? null
                          : "this is assembly text; assemble it first"));
    };
  }

  private static Statement word(Cursor in, char kind, Source source, int line) {
    in.skipBlanks();
    int start = in.position();
    int length = kind == 'j' ? PeFields.BITS : kind == 'i' ? AutoStride.BITS : MvFields.BITS;
    long[] bits = BitField.newWord(length);
    int count = in.binary(bits);
    in.expectEnd("the binary digits of a word");
    if (count != length) {
      throw in.error(
          start,
          "word-length",
          "`" + kind + "` words have " + length + " bits, and this has " + count);
    }
    try {
      if (kind == 'm') {
        MvWord word = new MvWord(bits);
        word.decode();
        return word;
      }
      PeWord word = kind == 'j' ? new PeWord(bits) : AutoStride.decode(bits);
      word.decode();
      return word;
    } catch (UndefinedField undefined) {
      BitField field = kind == 'i' ? AutoStride.place(undefined.field()) : undefined.field();
      int first = start + field.position();
      throw new InputException(
          Diagnostic.error(
              source.at(line, first, first + field.width()),
              "undefined-field",
              "the field at bit " + field.position() + " is undefined: " + undefined.getMessage()));
    }
  }
}
