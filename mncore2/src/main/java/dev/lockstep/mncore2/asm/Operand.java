package dev.lockstep.mncore2.asm;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Span;
import dev.lockstep.mncore2.isa.Input;
import dev.lockstep.mncore2.isa.Step;
import org.jspecify.annotations.Nullable;

/**
 * An operand of a PE expression as written, before its role is known.
 *
 * @param suffix {@code e}, {@code r} or NUL
 */
public record Operand(
    Span span, Place place, boolean negated, char suffix, @Nullable WriteMask mask) {
  /** What an operand names. */
  public sealed interface Place {}

  /** Words of a PE memory, a base register or a mask register entry. */
  public record Cells(Step.Access access) implements Place {}

  /** A forwarded or fixed value. */
  public record Wire(Input input) implements Place {}

  /** L1BM from an address or, without one, the turnaround register. */
  record L1Words(int address, boolean doubleWidth) implements Place {
    static final int TURNAROUND = -1;

    boolean isTurnaround() {
      return address == TURNAROUND;
    }
  }

  /** L2BM from an address; {@code l2b} is -1 unless given. */
  record L2Words(int address, int l2b) implements Place {}

  /** An entry of the DRAM address table. */
  record DarEntry(int entry) implements Place {}

  /** A plane of the matrix register; {@code index} is -1 unless given. */
  record Matrix(Step.Plane plane, int index, boolean doubleWidth) implements Place {}

  /** {@code $nowrite}. */
  public record Nowhere() implements Place {}

  /**
   * A mask on a destination.
   *
   * @param mismatch the letter that declares its width to differ from the operand's, or NUL
   */
  public record WriteMask(Step.Mask mask, char mismatch) {}

  String text() {
    return span.text().substring(span.start(), span.end());
  }

  InputException error(String rule, String message) {
    return new InputException(Diagnostic.error(span, rule, message));
  }

  /** Returns the place, which must be of the given kind and carry no modifiers. */
  <P extends Place> P plain(Class<P> kind, String wanted) {
    if (!kind.isInstance(place) || negated || suffix != 0 || mask != null) {
      throw error("operand", "expected " + wanted + ", not `" + text() + "`");
    }
    return kind.cast(place);
  }

  /** Checks that an address in the operand is a multiple of {@code alignment}. */
  int aligned(int address, int alignment) {
    if (address % alignment != 0) {
      throw error("alignment", "the address must be a multiple of " + alignment + " here");
    }
    return address;
  }
}
