package dev.lockstep.vc4.asm;

import dev.lockstep.core.InputException;
import dev.lockstep.core.Progress;
import dev.lockstep.core.Source;
import dev.lockstep.vc4.isa.Chip;
import dev.lockstep.vc4.isa.Field;
import dev.lockstep.vc4.isa.Instruction;
import dev.lockstep.vc4.isa.NormalForm;
import dev.lockstep.vc4.isa.Program;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;

/**
 * Turns words back into a program. It assembles each line again, from the plainest spelling to the
 * most explicit, and a word that none gives back is written as data.
 *
 * @param exact whether even bits that change nothing must come back
 * @param moves whether to write {@code mov} where it gives the word
 * @param floats whether to write constants that look like floats as floats
 * @param base the address of the first word
 */
public record Disassembler(
    boolean exact, boolean moves, boolean floats, Comments comments, int base) {
  public static final Disassembler DEFAULT = new Disassembler(true, true, true, Comments.NONE, 0);

  /** What to write beside each instruction. */
  public enum Comments {
    NONE,
    WORDS,
    FIELDS
  }

  /** The sets of {@link WordText}'s flags, the smaller ones first. */
  private static final int[] SPELLINGS = {0, 1, 2, 4, 3, 5, 6, 7};

  private static final int NO_SPELLING = -1;
  private static final int COMMENT_COLUMN = 56;
  private static final String INDENT = "    ";

  /** Returns what a word does, for a message: its text need not assemble to the same bits. */
  public static String describe(long word) {
    return new Instruction(word).isReserved() ? data(word) : new WordText(word, 0, true).text();
  }

  public void write(Assembly assembly, Appendable out) throws IOException {
    try (Progress progress = Progress.of("disassembling")) {
      write(assembly, out, progress);
    }
  }

  private void write(Assembly assembly, Appendable out, Progress progress) throws IOException {
    long[] words = assembly.program().words();
    Map<Long, String> labels = labels(assembly);
    Map<Long, Integer> spellings = new HashMap<>();
    for (int i = 0; i <= words.length; i++) {
      progress.at(i, words.length);
      int offset = i * Chip.INSTRUCTION_BYTES;
      String label = labels.get((long) offset);
      if (label != null) {
        out.append(':').append(label).append('\n');
      }
      if (i < words.length) {
        int spelling =
            assembly.isData(i) ? NO_SPELLING : spellings.computeIfAbsent(words[i], this::spelling);
        out.append(line(words[i], offset, spelling, labels, assembly.isData(i))).append('\n');
      }
    }
  }

  private String line(
      long word, int offset, int spelling, Map<Long, String> labels, boolean isData) {
    StringJoiner comment = new StringJoiner("  ");
    if (comments != Comments.NONE) {
      comment.add(
          HexFormat.of().toHexDigits(base + offset) + ": " + HexFormat.of().toHexDigits(word));
    }
    String label = labels.get(target(word, offset));
    String text;
    if (spelling == NO_SPELLING) {
      text = data(word);
      if (!isData && !new Instruction(word).isReserved()) {
        comment.add("about: " + describe(word));
      }
    } else if (label != null && Field.BRANCH_RELATIVE.isSet(word)) {
      text = new WordText(word, spelling, floats).branch("r:" + label);
    } else {
      text = new WordText(word, spelling, floats).text();
      if (label != null) {
        comment.add("to :" + label);
      }
    }
    if (comments == Comments.FIELDS) {
      comment.add(fields(word));
    }
    String padding = " ".repeat(Math.max(1, COMMENT_COLUMN - text.length()));
    return INDENT + text + (comment.length() == 0 ? "" : padding + "# " + comment);
  }

  private static String data(long word) {
    return ".long 0x" + HexFormat.of().toHexDigits(word);
  }

  private int spelling(long word) {
    for (int i = 0; i < SPELLINGS.length && !new Instruction(word).isReserved(); i++) {
      int spelling = SPELLINGS[i] | (moves ? 0 : WordText.OPERATIONS);
      if (givesBack(new WordText(word, spelling, floats).text(), word)) {
        return spelling;
      }
    }
    return NO_SPELLING;
  }

  private boolean givesBack(String text, long word) {
    try {
      long again = Assembler.DEFAULT.assemble(List.of(Source.of("", text))).program().words()[0];
      return exact ? again == word : NormalForm.of(again) == NormalForm.of(word);
    } catch (InputException _) {
      return false;
    }
  }

  /** Returns the byte offset that a branch's constant leads to, or -1. */
  private long target(long word, int offset) {
    Instruction instruction = new Instruction(word);
    if (!instruction.isBranch()) {
      return -1;
    }
    if (Field.BRANCH_RELATIVE.isSet(word)) {
      return instruction.branchTarget(offset);
    }
    return Field.BRANCH_ADDS_REGISTER.isSet(word) ? -1 : Field.IMMEDIATE.get(word) - base;
  }

  /** Keeps the program's own labels, and names the other targets after their addresses. */
  private Map<Long, String> labels(Assembly assembly) {
    Program program = assembly.program();
    Map<Long, String> labels = new HashMap<>();
    program.labels().forEach((name, offset) -> labels.putIfAbsent((long) offset, name));
    Set<String> taken = new HashSet<>(program.labels().keySet());
    for (int i = 0; i < program.words().length; i++) {
      long target =
          assembly.isData(i) ? -1 : target(program.words()[i], i * Chip.INSTRUCTION_BYTES);
      if (target >= 0 && target <= program.bytes() && !labels.containsKey(target)) {
        String name = "L" + Integer.toHexString(base + (int) target);
        while (!taken.add(name)) {
          name += "_";
        }
        labels.put(target, name);
      }
    }
    labels.keySet().removeIf(offset -> offset % Chip.INSTRUCTION_BYTES != 0);
    return labels;
  }

  private static String fields(long word) {
    StringJoiner text = new StringJoiner(" ");
    Stream.of(Field.values())
        .filter(field -> field.appliesTo(new Instruction(word)))
        .forEach(field -> text.add(field.name().toLowerCase(Locale.ROOT) + "=" + field.get(word)));
    return text.toString();
  }
}
