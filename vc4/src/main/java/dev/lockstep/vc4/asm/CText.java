package dev.lockstep.vc4.asm;

import dev.lockstep.core.Span;
import dev.lockstep.vc4.asm.Assembly.Export;
import dev.lockstep.vc4.isa.Chip;
import dev.lockstep.vc4.isa.Program;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;

/**
 * Writes a program for a C or C++ compiler.
 *
 * @param name what C calls the words
 */
public record CText(Assembly assembly, String name) {
  private static final String OPENING =
      """
      #include <stdint.h>

      #ifdef __cplusplus
      extern "C" {
      #endif

      """;

  private static final String CLOSING =
      """

      #ifdef __cplusplus
      }
      #endif
      """;

  /** Refuses a name that the program exports with another meaning. */
  public CText {
    for (Export export : assembly.exports()) {
      if (export.name().equals(name) && !(export.isOffset() && export.value() == 0)) {
        throw Mistake.at(
            Span.ofFile(assembly.program().spans().getFirst().file()),
            "label",
            "it exports `" + name + "`, which the output's file name gives to the whole program");
      }
    }
  }

  /** Makes an identifier of a file's name without its directory and extension. */
  public static String nameFor(String file) {
    String name = String.valueOf(Path.of(file).getFileName());
    StringBuilder identifier = new StringBuilder();
    int dot = name.lastIndexOf('.');
    for (char c : (dot > 0 ? name.substring(0, dot) : name).toCharArray()) {
      identifier.append(ExprParser.isNamePart(c) ? c : '_');
    }
    return ((identifier.isEmpty() || Character.isDigit(identifier.charAt(0))) ? "_" : "")
        + identifier;
  }

  /**
   * Writes the inside of an array's braces: a word on each line, the low half first.
   *
   * @param comments whether to add offsets, labels and source lines
   */
  public static void writeHex(Assembly assembly, boolean comments, Appendable out)
      throws IOException {
    Program program = assembly.program();
    Map<Integer, StringBuilder> labels = new HashMap<>();
    for (Map.Entry<String, Integer> label : program.labels().entrySet()) {
      if (comments) {
        labels
            .computeIfAbsent(label.getValue() / Chip.INSTRUCTION_BYTES, _ -> new StringBuilder())
            .append("// :" + label.getKey() + "\n");
      }
    }
    StringBuilder none = new StringBuilder();
    long[] words = program.words();
    HexFormat hex = HexFormat.of();
    StringBuilder line = new StringBuilder();
    for (int i = 0; i < words.length; i++) {
      line.setLength(0);
      if (comments) {
        line.append(labels.getOrDefault(i, none)).append("/* [0x");
        line.append(hex.toHexDigits(i * Chip.INSTRUCTION_BYTES)).append("] */ ");
      }
      line.append("0x").append(hex.toHexDigits((int) words[i]));
      line.append(", 0x").append(hex.toHexDigits((int) (words[i] >>> Integer.SIZE)));
      line.append(i + 1 < words.length ? "," : comments ? " " : "");
      if (comments) {
        Span at = program.spans().get(i);
        String text =
            assembly.hasSource()
                ? at.text().substring(at.start())
                : Disassembler.describe(words[i]);
        line.append(" // ").append(asComment(text));
      }
      out.append(line.append('\n'));
    }
    out.append(labels.getOrDefault(words.length, none));
  }

  /** C joins the next line to one that ends in a backslash, or in the trigraph for it. */
  private static String asComment(String text) {
    String plain = text.replaceAll("[\\p{Cc}\\p{Cf}]", " ").strip();
    return (plain.endsWith("\\") || plain.endsWith("??/")) ? plain + "." : plain;
  }

  private int halves() {
    return assembly.program().bytes() / Integer.BYTES;
  }

  /** Writes a file that defines the array. */
  public void writeSource(boolean comments, Appendable out) throws IOException {
    out.append(OPENING).append("#ifdef __GNUC__\n__attribute__((aligned(8)))\n#endif\n");
    out.append("uint32_t " + name + "[" + halves() + "] = {\n");
    writeHex(assembly, comments, out);
    out.append("};\n").append(CLOSING);
  }

  /** Writes a header for the array or the object file, with the exported symbols as macros. */
  public void writeHeader(Appendable out) throws IOException {
    StringBuilder body = new StringBuilder("extern uint32_t " + name + "[" + halves() + "];\n");
    for (Export export : assembly.exports()) {
      int value = export.value();
      String meaning =
          !export.isOffset()
              ? "(" + value + ")"
              : value % Integer.BYTES == 0
                  ? "(" + name + " + " + value / Integer.BYTES + ")"
                  : "((const char *)" + name + " + " + value + ")";
      if (!isWholeProgram(export)) {
        body.append("#define " + export.name() + " " + meaning + "\n");
      }
    }
    writeGuarded(body, out);
  }

  /**
   * Writes a header that leaves all values to the linker, so it stays the same when code moves.
   *
   * @param named whether the object file has the symbol for the whole program
   */
  public void writeLinkerHeader(boolean named, Appendable out) throws IOException {
    StringBuilder body = new StringBuilder(named ? "extern uint64_t " + name + "[];\n" : "");
    for (Export export : assembly.exports()) {
      String symbol = export.name();
      if (!export.isOffset()) {
        body.append("extern char " + symbol + "[];\n");
        body.append("#define " + symbol + " ((uint32_t)(uintptr_t)" + symbol + ")\n");
      } else if (!(named && isWholeProgram(export))) {
        body.append("extern uint64_t " + symbol + "[];\n");
      }
    }
    writeGuarded(body, out);
  }

  private boolean isWholeProgram(Export export) {
    return export.name().equals(name);
  }

  private void writeGuarded(CharSequence body, Appendable out) throws IOException {
    out.append("#ifndef " + name + "_H\n#define " + name + "_H\n\n");
    out.append(OPENING).append(body).append(CLOSING).append("\n#endif\n");
  }
}
