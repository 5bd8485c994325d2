package dev.lockstep.compiler.run;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Memory;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.ir.Space;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Span;

/** The ways in which a running kernel fails. Each names the line and the work-item. */
public final class Faults {
  public static final String STRAY_POINTER = "uses a null or stray pointer";

  private Faults() {}

  /** Reports an access at {@code offset} bytes from the start of a memory of {@code bytes}. */
  public static InputException outOfBounds(
      Access place, Memory memory, long offset, long bytes, String item) {
    int size = place.cell().bytes();
    String what =
        (offset % size == 0 && bytes % size == 0)
            ? "element " + offset / size + " of '" + memory.name() + "', which has " + bytes / size
            : "byte " + offset + " of '" + memory.name() + "', which has " + bytes;
    return at(place.span(), memory.space() == Space.ANY ? STRAY_POINTER : "accesses " + what, item);
  }

  /** Returns the complaint of a check that an access is inside its memory. */
  public static String outside(Access place) {
    return "accesses '" + place.memory().name() + "' outside its bounds";
  }

  /** Reports a {@link Node.Check} that fails. */
  public static InputException at(Span span, String complaint, String item) {
    return new InputException(Diagnostic.error(span, "out-of-bounds", item + " " + complaint));
  }

  public static InputException missedBarrier(Span span, String present, String absent) {
    return new InputException(
        Diagnostic.error(
            span,
            "barrier",
            present + " reaches this barrier, and " + absent + " of the same group does not"));
  }

  public static InputException missedShuffle(Span span, String item, int lane) {
    return new InputException(
        Diagnostic.error(
            span,
            "shuffle",
            item
                + " takes from lane "
                + lane
                + " of its sub-group, which does not reach this shuffle"));
  }
}
