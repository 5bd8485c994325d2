package dev.lockstep.imagine.isa;

import java.util.List;
import java.util.Locale;

/**
 * A part of a cluster that starts at most one operation an instruction.
 *
 * @param index its place among those of its kind
 * @param label what a listing calls it; the two halves of the scratchpad share one
 * @param name what the comments of a listing call it
 * @param inputs a file for each operand
 * @param buses one for each result
 */
public record Unit(
    int id,
    Kind kind,
    int index,
    String label,
    String name,
    List<RegisterFile> inputs,
    List<Integer> buses) {
  /** The sorts of unit. */
  public enum Kind {
    ADDER,
    MULTIPLIER,
    DIVIDER,
    SCRATCHPAD_READ,
    SCRATCHPAD_WRITE,
    COMMUNICATION,
    STREAM,
    CONTROLLER;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
  }

  @Override
  public String toString() {
    return kind == Kind.STREAM ? "stream " + index : label + " (" + kind + ")";
  }
}
