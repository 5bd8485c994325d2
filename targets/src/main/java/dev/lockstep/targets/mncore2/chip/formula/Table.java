package dev.lockstep.targets.mncore2.chip.formula;

import dev.lockstep.targets.mncore2.chip.move.Digits;
import java.util.BitSet;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.LongPredicate;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A function of some digits, as a list of its values. It need not be defined everywhere.
 *
 * @param present where it is defined
 */
public record Table(long digits, long[] values, BitSet present) {
  /** The function {@code base} plus a weight for each digit that is set. */
  public record Linear(long base, long[] weights) {
    public long at(long point) {
      return base + Digits.weigh(point, weights);
    }
  }

  /** Tabulates a function wherever a test holds. */
  public static Table of(long digits, LongPredicate where, LongUnaryOperator function) {
    long[] values = Digits.points(digits);
    BitSet present = new BitSet(values.length);
    for (int i = 0; i < values.length; i++) {
      present.set(i, where.test(values[i]));
      values[i] = present.get(i) ? function.applyAsLong(values[i]) : 0;
    }
    return new Table(digits, values, present);
  }

  public boolean has(long point) {
    return present.get((int) Long.compress(point, digits));
  }

  public long at(long point) {
    return values[(int) Long.compress(point, digits)];
  }

  /** Returns some value that it has. */
  public long any() {
    return values[Math.max(0, present.nextSetBit(0))];
  }

  /** Lists the values that it has. */
  public LongStream stream() {
    return present.stream().mapToLong(i -> values[i]);
  }

  public Table map(LongUnaryOperator function) {
    long[] mapped = new long[values.length];
    present.stream().forEach(i -> mapped[i] = function.applyAsLong(values[i]));
    return new Table(digits, mapped, present);
  }

  /** Returns the part at which some digits have the values of a point. */
  public Table fix(long fixed, long point) {
    long at = point & fixed;
    return (fixed & digits) == 0 ? this : of(digits & ~fixed, p -> has(p | at), p -> at(p | at));
  }

  /** Returns by how much setting a digit changes it, 0 if that is never defined, if it is fixed. */
  public OptionalLong step(int digit) {
    int bit = (int) Long.compress(Digits.of(digit), digits);
    long step = firstStep(bit);
    return alwaysSteps(bit, step) ? OptionalLong.of(step) : OptionalLong.empty();
  }

  /** Takes a bit of the index into the values. */
  private long firstStep(int bit) {
    for (int i = bit; bit != 0 && i < values.length; i = (i + 1) | bit) {
      if (present.get(i) && present.get(i - bit)) {
        return values[i] - values[i - bit];
      }
    }
    return 0;
  }

  private boolean alwaysSteps(int bit, long step) {
    for (int i = bit; bit != 0 && i < values.length; i = (i + 1) | bit) {
      if (values[i] - values[i - bit] != step && present.get(i) && present.get(i - bit)) {
        return false;
      }
    }
    return true;
  }

  /** Returns the same function without the digits that do not matter to it. */
  public Table reduced() {
    Table table = this;
    for (int digit : Digits.list(digits)) {
      Table narrower = table.without(Digits.of(digit));
      table = narrower == null ? table : narrower;
    }
    return table;
  }

  /** Returns the same function without some digits, or null if they matter to it. */
  public @Nullable Table without(long dropped) {
    Table table = this;
    for (int digit : Digits.list(dropped & digits)) {
      Table wider = table;
      long bit = Digits.of(digit);
      if (!wider.alwaysSteps((int) Long.compress(bit, wider.digits), 0)) {
        return null;
      }
      table =
          of(
              wider.digits & ~bit,
              p -> wider.has(p) || wider.has(p | bit),
              p -> wider.at(wider.has(p) ? p : p | bit));
    }
    return table;
  }

  /** Returns it as a linear function, if it is one. */
  public Optional<Linear> linear() {
    long[] weights = new long[Digits.MOST];
    int[] list = Digits.list(digits);
    for (int i = 0; i < list.length; i++) {
      weights[list[i]] = firstStep(1 << i);
    }
    long[] sums = new long[values.length];
    for (int i = 1; i < sums.length; i++) {
      sums[i] = sums[i & (i - 1)] + weights[list[Integer.numberOfTrailingZeros(i)]];
    }
    long base = any() - sums[Math.max(0, present.nextSetBit(0))];
    boolean fits = present.stream().allMatch(i -> values[i] == base + sums[i]);
    return fits ? Optional.of(new Linear(base, weights)) : Optional.empty();
  }
}
