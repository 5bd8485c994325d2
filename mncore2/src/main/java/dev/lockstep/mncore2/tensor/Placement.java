package dev.lockstep.mncore2.tensor;

import dev.lockstep.core.Cursor;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Span;
import dev.lockstep.core.Tensor;
import dev.lockstep.mncore2.isa.DebugRange;
import dev.lockstep.mncore2.isa.Level;
import dev.lockstep.mncore2.isa.Memory;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A tensor's home on the chip: {@code LAYOUT@MEMORY[:ADDRESS] / TYPE}, as in a testcase's headers
 * but with the base address added.
 *
 * @param span the text that it was parsed from, for errors
 */
public record Placement(Span span, Layout layout, Memory memory, int address, ElementType type) {
  /** A lane of a long word that holds no element. */
  public static final int EMPTY = -1;

  private static final List<Memory> MEMORIES =
      List.of(Memory.LM0, Memory.LM1, Memory.GRF0, Memory.GRF1, Memory.PDM, Memory.DRAM);

  /**
   * A long word that holds elements.
   *
   * @param range where it is; levels that the layout does not name are left open
   * @param positions for each lane, the row-major place of its element or {@link #EMPTY}
   */
  public record Slot(DebugRange range, int[] positions) {}

  /**
   * Parses a placement that names its type.
   *
   * @throws InputException if it is malformed or does not fit its memory
   */
  public static Placement parse(String text) {
    return parse(Cursor.over("<layout>", text), null);
  }

  /** Parses a placement, whose type may be left out if there is an {@code implied} one. */
  public static Placement parse(Cursor in, @Nullable ElementType implied) {
    in.skipBlanks();
    int start = in.position();
    Layout layout = LayoutParser.parse(in);
    in.skipBlanks();
    in.expect('@');
    int memoryStart = in.position();
    String name = in.name();
    Memory memory =
        MEMORIES.stream()
            .filter(candidate -> candidate.name().equals(name))
            .findFirst()
            .orElseThrow(
                () -> in.error(memoryStart, "layout", "expected a memory out of " + MEMORIES));
    int address = in.accept(':') ? in.number("the address", memory.size()) : 0;
    Span span = in.span(start);
    in.skipBlanks();
    ElementType type = in.accept('/') ? ElementType.parse(in) : implied;
    in.expectEnd("a layout, its memory and its type");
    if (type == null) {
      throw new InputException(
          Diagnostic.error(span, "layout", "the type of the elements is missing")
              .withFix("add one such as `/Float`"));
    }
    Placement placement = new Placement(span, layout, memory, address, type);
    placement.checkFit();
    return placement;
  }

  /**
   * Returns the same tensor at another base address and with a logical shape that its layout has
   * room for.
   */
  public Placement at(int base, int[] shape) {
    for (int axis = 0; axis < Math.max(shape.length, layout.axes().size()); axis++) {
      if (shape.length != layout.axes().size()
          || shape[axis] > Layout.length(layout.axes().get(axis))) {
        throw error("the layout has no room for a tensor of " + Tensor.describe(shape));
      }
    }
    Placement moved =
        new Placement(span, new Layout(shape, layout.axes(), layout.copies()), memory, base, type);
    moved.checkFit();
    return moved;
  }

  InputException error(String message) {
    return new InputException(Diagnostic.error(span, "layout", message));
  }

  public boolean isInPes() {
    return memory.level() == Level.PE;
  }

  public int lanes() {
    return Long.SIZE / type.bits();
  }

  private void checkFit() {
    for (Layout.Coordinate coordinate : Layout.Coordinate.values()) {
      int limit = coordinate == Layout.Coordinate.W ? lanes() : coordinate.limit();
      if (coordinate != Layout.Coordinate.OFFSET && layout.highest(coordinate) >= limit) {
        throw error(
            "the layout reaches "
                + coordinate
                + " "
                + layout.highest(coordinate)
                + ", and the last is "
                + (limit - 1));
      }
    }
    if (!isInPes()
        && Stream.of(Layout.Coordinate.PE, Layout.Coordinate.MAB, Layout.Coordinate.L1B)
            .anyMatch(layout::uses)) {
      throw error(memory + " belongs to a group, so its layouts have no PE, MAB or L1B");
    }
    if (isInPes() && address % 2 != 0) {
      throw error("the address of a long word is even");
    }
    long last = address + layout.highest(Layout.Coordinate.OFFSET) * (isInPes() ? 2 : 1);
    if (last >= memory.size()) {
      throw error(
          "the layout reaches address "
              + last
              + ", and "
              + memory
              + " ends before "
              + memory.size());
    }
  }

  /**
   * Returns the long words in the order of their first elements.
   *
   * @param withCopies whether to include those that only repeat others
   * @throws InputException if two elements have one place
   */
  public List<Slot> slots(boolean withCopies) {
    // Statements write B@ over groups for DRAM tensors that are not repeated at all.
    return new Slots(this, withCopies && isInPes());
  }
}
