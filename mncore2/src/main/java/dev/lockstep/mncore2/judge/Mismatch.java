package dev.lockstep.mncore2.judge;

import dev.lockstep.core.FloatText;
import dev.lockstep.core.Scalar;
import dev.lockstep.mncore2.emu.DumpLine;
import dev.lockstep.mncore2.tensor.ElementType;
import java.util.List;

/**
 * An element of an output that is wrong.
 *
 * @param output which output, from 0
 * @param dump the line of the dump that showed it
 * @param lane its lane in that long word
 */
public record Mismatch(
    int output,
    List<Integer> index,
    ElementType type,
    long actual,
    long expected,
    DumpLine dump,
    int lane) {
  /** Writes the actual number less the expected one, in full. */
  public String error() {
    Scalar scalar = type.scalar();
    return scalar.isFloat()
        ? FloatText.shortest(scalar.toDouble(actual) - scalar.toDouble(expected))
        : scalar.toInteger(actual).subtract(scalar.toInteger(expected)).toString();
  }

  /** Returns the address, in the dumped memory's own unit, of the word where the element begins. */
  public int address() {
    return dump.request().range().cell(0, lane * type.bits() / Integer.SIZE);
  }
}
