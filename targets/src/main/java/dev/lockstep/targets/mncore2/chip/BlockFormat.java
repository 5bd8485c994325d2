package dev.lockstep.targets.mncore2.chip;

import dev.lockstep.compiler.ir.Bounds;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.targets.mncore2.chip.move.Slot;
import dev.lockstep.targets.mncore2.chip.move.Spread;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The precisions of the matrix unit, cheapest first. A row or a vector lies across a MAB, and the
 * bits of a place in it, from the lowest, are its lanes: slots, or the halves of a double long
 * word.
 */
enum BlockFormat {
  HALF("h", Type.F32, 9, Slot.WORD, BlockFormat.PAIR, Slot.PE, Slot.PE + 1),
  PSEUDO_SINGLE("g", Type.F32, 18, Slot.WORD, Slot.PE, Slot.PE + 1),
  /** Its products take only the first word of each PE. */
  SINGLE("f", Type.F32, 23, Slot.WORD, Slot.PE, Slot.PE + 1),
  DOUBLE("d", Type.F64, 52, Slot.PE, Slot.PE + 1);

  static final int PAIR = -1;

  /** The exponent of the least half, whose neighbours below are all 0. */
  private static final int LEAST_HALF = -30;

  final String letter;
  private final Type type;
  private final int bits;

  @SuppressWarnings("ImmutableEnumChecker") // The list cannot be changed.
  private final List<Integer> lanes;

  BlockFormat(String letter, Type type, int bits, int... lanes) {
    this.letter = letter;
    this.type = type;
    this.bits = bits;
    this.lanes = IntStream.of(lanes).boxed().toList();
  }

  List<Integer> lanes() {
    return lanes;
  }

  /** Returns the number of rows in a matrix. */
  int size() {
    return 1 << lanes().size();
  }

  /** Tells whether a sum of some products of bounded numbers comes out within a tolerance. */
  boolean suffices(Type of, Bounds a, Bounds b, double terms, double tolerance) {
    double largest = Math.max(a.magnitude(), b.magnitude());
    if (of != type
        || !a.isFinite()
        || !b.isFinite()
        || (this == HALF && largest >= Math.scalb(1.0, -LEAST_HALF))) {
      return false;
    }
    double error = error(a) * (b.magnitude() + error(b)) + error(b) * a.magnitude();
    return terms * error <= tolerance;
  }

  /**
   * A block keeps {@code bits} places of its largest number, and rounding may carry into one more.
   */
  private double error(Bounds bounds) {
    // The multipliers of singles and doubles leave out the product of the lowest bits.
    int exact = this == SINGLE ? PSEUDO_SINGLE.bits : this == DOUBLE ? 36 : bits;
    if (bounds.whole() && bounds.magnitude() < Math.scalb(1.0, exact)) {
      return 0;
    }
    return 2.5 * Math.scalb(bounds.magnitude(), -bits)
        + (this == HALF ? Math.scalb(1.0, LEAST_HALF) : 0);
  }

  /** Returns what each lane holds in a layout. */
  int[] read(Spread spread) {
    return lanes().stream()
        .mapToInt(lane -> lane == PAIR ? spread.pair() : spread.at(lane))
        .toArray();
  }

  /** Returns a layout whose lanes have the given contents. */
  Spread write(Spread spread, int[] contents) {
    Spread result = spread.paired(Spread.FREE);
    for (int i = 0; i < contents.length; i++) {
      int lane = lanes().get(i);
      result =
          lane != PAIR
              ? result.with(lane, contents[i])
              : contents[i] >= 0 ? result.paired(contents[i]) : result;
    }
    return result;
  }
}
