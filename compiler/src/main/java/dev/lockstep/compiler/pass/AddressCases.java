package dev.lockstep.compiler.pass;

import dev.lockstep.compiler.ir.Builder;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Range;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Splits an address that data chooses among a few, as in {@code f[wall ? here : there]}, into cases
 * whose addresses a host can compute. Data must enter through conditions, or through integers with
 * a few values.
 *
 * @param isData tells whether a value depends on what was loaded
 */
public record AddressCases(Substitution substitution, Predicate<Value> isData) {
  private static final int MOST_CASES = 16;

  /** An integer with up to this many values counts as a choice. */
  private static final int FEW = 4;

  /**
   * What an offset is where a condition holds.
   *
   * @param parts none if the offset depends on no data; otherwise exactly one of them holds
   */
  public record Case(Value holds, Value offset, List<Case> parts) {
    /** Returns the cases that have no parts, each with its whole condition. */
    public List<Case> leaves(Builder out) {
      return parts.isEmpty()
          ? List.of(this)
          : parts.stream()
              .flatMap(
                  part ->
                      new Case(out.apply(Op.AND, holds, part.holds), part.offset, part.parts)
                          .leaves(out).stream())
              .toList();
    }

    private int count() {
      return Math.max(1, parts.stream().mapToInt(Case::count).sum());
    }
  }

  /** Returns the cases of an offset, unless they are too many. */
  public Optional<Case> of(Value offset) {
    return split(substitution.out().truth(true), offset, MOST_CASES);
  }

  private Optional<Case> split(Value holds, Value offset, int most) {
    if (!isData.test(offset)) {
      return Optional.of(new Case(holds, offset, List.of()));
    }
    Value pivot = pivot(offset);
    if (pivot == null) {
      return Optional.empty();
    }
    Builder out = substitution.out();
    boolean isTruth = pivot.type() == Type.BOOL;
    Range range = isTruth ? Range.between(0, 1) : pivot.range();
    int count = (int) (range.high() - range.low()) + 1;
    // Each part takes at least one case, and may have all that the others leave.
    int spare = most - count;
    List<Case> parts = new ArrayList<>();
    for (int k = 0; k < count && spare >= 0; k++) {
      Value constant = out.constant(pivot.type(), range.low() + k);
      Value chosen =
          !isTruth ? out.apply(Op.EQ, pivot, constant) : k == 0 ? out.apply(Op.NOT, pivot) : pivot;
      Optional<Case> part =
          split(chosen, substitution.of(offset, new HashMap<>(Map.of(pivot, constant))), spare + 1);
      if (part.isEmpty()) {
        return part;
      }
      parts.add(part.get());
      spare -= part.get().count() - 1;
    }
    return parts.isEmpty() ? Optional.empty() : Optional.of(new Case(holds, offset, parts));
  }

  /** Follows the data in a value back to the first thing that has only a few values. */
  private @Nullable Value pivot(Value value) {
    Value part = value;
    while (part != null && !hasFewValues(part)) {
      part = part.inputs().stream().filter(isData).findFirst().orElse(null);
    }
    return part;
  }

  private static boolean hasFewValues(Value value) {
    return value.type() == Type.BOOL
        || (value.type().isInteger()
            && Long.compareUnsigned(value.range().high() - value.range().low(), FEW) < 0);
  }
}
