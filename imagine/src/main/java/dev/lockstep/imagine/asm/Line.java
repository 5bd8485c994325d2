package dev.lockstep.imagine.asm;

import java.util.List;
import java.util.Optional;

/**
 * One line of a listing, as far as its text alone tells. Each writes itself as Stanford's scheduler
 * would.
 */
public sealed interface Line {
  /**
   * A name and a value. Those that Lockstep does not know are kept like the others.
   *
   * @param joint what stands between them: a colon, a colon and a blank, or nothing
   */
  record Field(String name, String joint, String value) {
    public static Field of(String name, Object value) {
      return new Field(name, ":", value.toString());
    }

    public static Field spaced(String name, String value) {
      return new Field(name, ": ", value);
    }
  }

  String text();

  default List<Field> fields() {
    return List.of();
  }

  default Optional<String> field(String name) {
    for (Field field : fields()) {
      if (field.name().equals(name)) {
        return Optional.of(field.value());
      }
    }
    return Optional.empty();
  }

  private static String join(String start, List<Field> fields) {
    StringBuilder text = new StringBuilder(start);
    fields.forEach(
        field -> text.append(' ').append(field.name()).append(field.joint()).append(field.value()));
    return text.append(',').toString();
  }

  /** Opens an instruction. */
  record Head(int number) implements Line {
    @Override
    public String text() {
      return "instr: " + number;
    }
  }

  /** Starts an operation on a unit. */
  record Issue(String unit, String opcode, List<Field> fields, String comment) implements Line {
    @Override
    public String text() {
      return join(unit + ": OP: " + opcode, fields) + (comment.isEmpty() ? "" : " // " + comment);
    }
  }

  /** Moves a word to or from a bus. */
  record Move(String to, String from, List<Field> fields) implements Line {
    @Override
    public String text() {
      return join(to + " = " + from, fields);
    }
  }

  /** A line of Lockstep's dialect. */
  record Directive(Keyword keyword, List<Field> fields) implements Line {
    @Override
    public String text() {
      return join(keyword + ":", fields);
    }
  }

  /** The first words of the dialect's lines. */
  enum Keyword {
    LOCKSTEP,
    STREAM,
    LOOP,
    END_LOOP
  }

  /** All that follows two slashes. */
  record Comment(String content) implements Line {
    @Override
    public String text() {
      return "//" + content;
    }
  }

  /** Closes an instruction. */
  record End(String deadRegisters) implements Line {
    public static final End PLAIN = new End("{ }");

    @Override
    public String text() {
      return "DEAD_REGS: " + deadRegisters + ";";
    }
  }

  /** A blank line, or one of a kind that Lockstep does not know. */
  record Other(String text) implements Line {}
}
