package dev.lockstep.targets.mncore2.pack;

import static java.util.Objects.requireNonNull;

import dev.lockstep.core.Cursor;
import dev.lockstep.mncore2.asm.OperandParser;
import dev.lockstep.mncore2.isa.Step;
import org.jspecify.annotations.Nullable;

/**
 * A mask on a destination or a result.
 *
 * @param name the virtual mask, or null for the entry that {@code mask} names
 */
record Gate(@Nullable String name, Step.Mask mask) {
  /** Reads what follows the slash. */
  static Gate parse(String text) {
    int mark = text.indexOf('?');
    return mark < 0
        ? new Gate(null, OperandParser.mask(Cursor.over("<mask>", text)))
        : new Gate(text.substring(mark), new Step.Mask(1, mark > 0));
  }

  boolean isFixed() {
    return mask.isFixed();
  }

  /** Returns the entry as an operand. */
  Term asTerm() {
    return requireNonNull(Term.parse(name == null ? "$omr" + mask.entry() : name));
  }

  /** Spells it with its slash, given the entry that it has got. */
  String text(int entry) {
    String width = mask.doubleWidth() ? "ll" : "";
    return entry >= Step.Mask.FIRST_PATTERN
        ? "/" + width + Integer.toBinaryString(entry).substring(1)
        : "/$" + width + "imr" + entry;
  }
}
