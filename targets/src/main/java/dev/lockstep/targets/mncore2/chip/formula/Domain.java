package dev.lockstep.targets.mncore2.chip.formula;

import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.ir.Value;
import dev.lockstep.core.Span;
import dev.lockstep.targets.mncore2.chip.move.Digits;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * The axes of one output's computation, cut into binary digits. An axis is first cut where the
 * layouts cut it, and a factor that is not a power of two is padded to one.
 */
public final class Domain {
  /** A point is padding unless a weighted sum of some digits is below a bound. */
  public record Limit(long digits, long[] weights, long bound) {
    public long sum(long point) {
      return Digits.weigh(point & digits, weights);
    }
  }

  private final Formula formula;
  private final Map<Value, Limit> axes = new LinkedHashMap<>();
  private final List<Limit> limits = new ArrayList<>();
  private int count;
  private long flipped;

  public Domain(Formula formula) {
    this.formula = formula;
  }

  /** Adds an axis, cut at as many of the given indices as divide one another, the first first. */
  public void add(Value axis, List<Long> wishes, Span span) {
    int extent = formula.extent(axis);
    TreeSet<Long> cuts = new TreeSet<>(List.of(1L));
    for (long cut : wishes) {
      if (cut > 1 && cut < extent && cuts.stream().allMatch(c -> cut % c == 0 || c % cut == 0)) {
        cuts.add(cut);
      }
    }
    long[] weights = new long[Long.SIZE];
    long all = 0;
    for (long cut : cuts) {
      Long next = cuts.higher(cut);
      long size = Math.ceilDiv(next == null ? extent : next, cut);
      long factor = 0;
      for (long weight = 1; weight < size; weight *= 2) {
        if (count == Digits.MOST) {
          throw Formula.refusal(
              span, "the ids and loops of this output need more than " + Digits.MOST + " bits");
        }
        factor |= Digits.of(count);
        weights[count++] = weight * cut;
      }
      all |= factor;
      limit(factor, weights, size * cut);
    }
    if (extent % cuts.last() != 0) {
      limit(all, weights, extent);
    }
    axes.put(axis, new Limit(all, weights, extent));
  }

  /** Adds a limit on as few digits as possible: 12 is 4 times a padded 3. */
  private void limit(long digits, long[] weights, long bound) {
    long needed = digits;
    long low = 0;
    for (int digit : Digits.list(digits)) {
      long rest = needed & ~Digits.of(digit);
      low += weights[digit];
      long sum = low;
      if (!IntStream.of(Digits.list(rest))
              .allMatch(d -> weights[d] % (2 * weights[digit]) == 0 && sum < 2 * weights[digit])
          || bound % (2 * weights[digit]) != 0) {
        break;
      }
      needed = rest;
    }
    if (needed != 0) {
      limits.add(new Limit(needed, weights, bound));
    }
  }

  /** Makes the value 0 of some digits mean 1, and the other way round. */
  public void flip(long digits) {
    flipped ^= digits;
  }

  public List<Limit> limits() {
    return limits;
  }

  /** Returns the digits that can make a point padding. */
  public long padded() {
    return limits.stream().mapToLong(Limit::digits).reduce(0, (a, b) -> a | b);
  }

  /** Tells whether a point is not padding. Clearing digits never makes it so. */
  public boolean valid(long point) {
    for (Limit limit : limits) {
      if (limit.sum(point) >= limit.bound) {
        return false;
      }
    }
    return true;
  }

  /** Lists the digits of each axis. */
  public List<Long> axes() {
    return axes.values().stream().map(Limit::digits).toList();
  }

  public long digits(Collection<Value> some) {
    return some.stream()
        .mapToLong(axis -> requireNonNull(axes.get(axis)).digits)
        .reduce(0, (a, b) -> a | b);
  }

  /** Tells whether a function of the axes is small enough for a table. */
  public boolean canTabulate(Value function) {
    return Digits.count(digits(formula.variablesOf(function))) <= Tape.MOST_POINTS;
  }

  /** Tabulates a function over some axes, wherever a guard on them holds. */
  public Table tabulate(Value function, Value guard, Collection<Value> over, Span span) {
    List<Value> variables = List.copyOf(over);
    if (Digits.count(digits(variables)) > Tape.MOST_POINTS) {
      throw Tape.tooMany(span);
    }
    Limit[] sums = variables.stream().map(axes::get).toArray(Limit[]::new);
    Tape test = new Tape(formula, guard, variables);
    Tape tape = new Tape(formula, function, variables);
    long[] indices = new long[sums.length];
    return Table.of(
        digits(variables),
        point -> {
          for (int i = 0; i < sums.length; i++) {
            indices[i] = sums[i].sum(point ^ flipped);
          }
          return valid(point) && test.at(indices) != 0;
        },
        _ -> tape.at(indices));
  }
}
