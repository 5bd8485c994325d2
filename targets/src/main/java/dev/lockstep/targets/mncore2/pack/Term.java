package dev.lockstep.targets.mncore2.pack;

import dev.lockstep.core.Cursor;
import dev.lockstep.mncore2.asm.Operand;
import dev.lockstep.mncore2.asm.OperandParser;
import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.Input;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.mncore2.isa.Step;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An input or a destination in the PE: cells, fixed or virtual, or else a wire.
 *
 * @param text as written
 * @param name the virtual value or mask, whose addresses count from its start
 * @param suffix {@code e}, {@code r} or nothing
 */
record Term(
    String text,
    boolean negated,
    @Nullable String name,
    Step.@Nullable Access access,
    @Nullable Input wire,
    String suffix,
    @Nullable Gate gate) {
  /** All of T, and the shape of a unit's result. */
  static final Step.Access WHOLE_BUS = vector(Memory.T, Chip.BUS_WORDS);

  static final String NOWHERE = "$nowrite";

  private static final Pattern VIRTUAL =
      Pattern.compile("(%\\w+)(?::(l{0,2})(\\d+(?:v\\d*)?|\\[[\\d,]+])?([er]?))?");

  /** Returns the access that covers the first cells of a memory, one after another. */
  static Step.Access vector(Memory memory, int words) {
    return new Step.Access(memory, words, new int[] {0, words, 2 * words, 3 * words}, false, 0);
  }

  /** Reads an operand, or returns null if it lies outside the PE. */
  static @Nullable Term parse(String text) {
    boolean negated = text.startsWith("-");
    int slash = text.indexOf('/');
    String place = text.substring(negated ? 1 : 0, slash < 0 ? text.length() : slash);
    Gate gate = slash < 0 ? null : Gate.parse(text.substring(slash + 1));
    String name = null;
    if (place.startsWith("?")) {
      name = place;
      place = "$omr1";
    } else if (place.startsWith("%")) {
      Matcher parts = VIRTUAL.matcher(place);
      if (!parts.matches()) {
        throw new IllegalArgumentException("`" + text + "` is not a virtual operand");
      }
      name = parts.group(1);
      place = asLocalMemory(parts.group(2), parts.group(3), parts.group(4));
    } else if (!place.startsWith("$")) {
      return null;
    }
    Operand operand = OperandParser.parse(Cursor.over("<operand>", place));
    String suffix = operand.suffix() == 0 ? "" : String.valueOf(operand.suffix());
    if (operand.place() instanceof Operand.Cells(Step.Access access)) {
      return new Term(
          text,
          negated,
          name,
          access.memory() == Memory.T ? WHOLE_BUS : access,
          null,
          suffix,
          gate);
    }
    return operand.place() instanceof Operand.Wire(Input wire)
        ? new Term(text, negated, null, null, wire, suffix, null)
        : null;
  }

  /** Spells a virtual operand as one at the start of LM1, for the assembler's parser. */
  private static String asLocalMemory(
      @Nullable String width, @Nullable String addresses, @Nullable String suffix) {
    String letters = (width == null || (width.isEmpty() && addresses == null)) ? "l" : width;
    return "$"
        + letters
        + "n"
        + (addresses == null ? "0v" : addresses)
        + (suffix == null ? "" : suffix);
  }

  /** Puts the sign and the suffix on a place. */
  String around(String place) {
    return (negated ? "-" : "") + place + suffix;
  }

  /** Returns what it names, without sign, suffix and mask. */
  String place() {
    return access == null ? String.valueOf(wire) : name + access.text();
  }

  boolean isIn(Memory memory) {
    return access != null
        && access.memory().host() == memory
        && (name == null || memory == Memory.MASK_REGISTER);
  }
}
