package dev.lockstep.targets.mncore2.select;

import dev.lockstep.compiler.ir.Assumptions;
import dev.lockstep.compiler.ir.Dependencies;
import dev.lockstep.compiler.ir.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An element-wise computation: some IR values as functions of others.
 *
 * @param known the bounds of its floats
 */
public record Formula(List<Source> sources, List<Result> results, Assumptions known) {
  /** How values lie in an operand. */
  public enum Storage {
    /** A long word of two lanes, or, if the formula {@link #isWide}, of one value in both words. */
    LONG_WORD,
    /** One 32-bit value in a single word. */
    WORD,
    /** Two floats as the machine's halves in a single word. */
    TWO_HALVES,
    /** Four in a long word, which only a single sum or product can work on. */
    FOUR_HALVES
  }

  /**
   * A value that is read.
   *
   * @param index how many words after the operand it lies, or null if it is the operand
   */
  public record Source(Value value, Storage storage, @Nullable Value index) {}

  /**
   * A value that is written. A truth value has all its bits set or none.
   *
   * @param tolerance how far it may be off as a number, or {@link #SAME_BITS}
   */
  public record Result(Value value, Storage storage, double tolerance) {}

  /** The tolerance of a result that must have the interpreter's bits. */
  public static final double SAME_BITS = -1;

  /** Returns what the results are computed from, and those, with operands first. */
  public List<Value> values() {
    Map<Value, List<Value>> read = new HashMap<>();
    for (Source source : sources) {
      read.put(source.value(), source.index() == null ? List.of() : List.of(source.index()));
    }
    return Dependencies.of(
        results.stream().map(Result::value).toList(),
        value -> read.getOrDefault(value, value.inputs()));
  }

  /** Tells whether a long word holds one work-item and not two. */
  public boolean isWide() {
    return sources.stream().anyMatch(source -> source.index() != null)
        || values().stream().anyMatch(value -> value.type().bits() == Long.SIZE);
  }
}
