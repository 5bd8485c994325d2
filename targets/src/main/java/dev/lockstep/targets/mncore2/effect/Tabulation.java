package dev.lockstep.targets.mncore2.effect;

import dev.lockstep.compiler.ir.Builder;
import dev.lockstep.compiler.ir.Dependencies;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.compiler.run.Evaluation;
import dev.lockstep.targets.mncore2.select.MnCore2Arithmetic;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Recognises a long computation on one small integer as a simple function. It is run for every
 * value that the range and the assumptions allow, and a short formula replaces it if that gives the
 * same for all of them. So a loop that counts shifts becomes a logarithm.
 */
final class Tabulation {
  private static final int MOST_VALUES = 1 << 12;

  /** Anything shorter is as good as the formulas, and anything longer takes too long to run. */
  private static final int FEWEST_OPERATIONS = 3;

  private static final int MOST_OPERATIONS = 400;

  private final Builder out;
  private final Value input;
  private final List<long[]> table = new ArrayList<>();

  private Tabulation(Builder out, Value input) {
    this.out = out;
    this.input = input;
  }

  /** Returns a simpler value that is equal wherever the promises hold, or else the same. */
  static Value simplified(Value value, List<Value> promises, Builder out) {
    if (value.type() != Type.I32) {
      return value;
    }
    // Each of many results may have a long history, so the walk ends where it is too long.
    int[] seen = {0};
    List<Value> steps =
        Dependencies.of(
            List.of(value), step -> ++seen[0] > MOST_OPERATIONS ? List.of() : step.inputs());
    Value input = onlyInput(steps);
    if (input == null
        || input.type() != Type.I32
        || input.range().high() - input.range().low() >= MOST_VALUES
        || steps.size() > MOST_OPERATIONS
        || operations(steps) < FEWEST_OPERATIONS) {
      return value;
    }
    List<Value> conditions =
        promises.stream()
            .filter(promise -> onlyInput(Dependencies.of(List.of(promise))) == input)
            .toList();
    Tabulation tabulation = new Tabulation(out, input);
    tabulation.fill(value, conditions);
    return tabulation.table.size() < 2
        ? value
        : tabulation.candidates().stream()
            .filter(formula -> operations(Dependencies.of(List.of(formula))) < operations(steps))
            .filter(tabulation::matches)
            .findFirst()
            .orElse(value);
  }

  private static long operations(List<Value> steps) {
    return steps.stream()
        .mapToInt(
            step -> step.op() == Op.POPCOUNT ? MOST_OPERATIONS : Math.min(1, step.op().arity()))
        .sum();
  }

  private static @Nullable Value onlyInput(List<Value> steps) {
    List<Value> inputs =
        steps.stream().filter(step -> step.inputs().isEmpty() && !step.isConstant()).toList();
    return inputs.size() == 1 ? inputs.getFirst() : null;
  }

  private void fill(Value value, List<Value> conditions) {
    Evaluation run =
        new Evaluation(
            Stream.concat(Stream.of(value), conditions.stream()).toList(),
            MnCore2Arithmetic.INSTANCE);
    for (long x = input.range().low(); x <= input.range().high(); x++) {
      long given = x;
      run.compute(_ -> given);
      if (conditions.stream().allMatch(condition -> run.of(condition) != 0)) {
        table.add(new long[] {x, run.of(value)});
      }
    }
  }

  private boolean matches(Value formula) {
    Evaluation run = new Evaluation(List.of(formula), MnCore2Arithmetic.INSTANCE);
    for (long[] row : table) {
      run.compute(_ -> row[0]);
      if (run.of(formula) != row[1]) {
        return false;
      }
    }
    return true;
  }

  /** Each takes its constants from a few rows, and must then fit all the others. */
  private List<Value> candidates() {
    long[] first = table.getFirst();
    long[] last = table.getLast();
    long slope = (last[1] - first[1]) / (last[0] - first[0]);
    long logarithm = Long.SIZE - 1L - Long.numberOfLeadingZeros(first[0]);
    long most = table.stream().mapToLong(row -> row[1]).max().orElseThrow();
    long firstRise =
        table.stream().filter(row -> row[1] != 0).mapToLong(row -> row[0]).findFirst().orElse(1);
    Value highestBit =
        out.apply(Op.SUB, out.constant(Type.I32, Integer.SIZE - 1), out.apply(Op.CLZ, input));
    return List.of(
        out.apply(Op.ADD, out.apply(Op.MUL, input, slope), first[1] - slope * first[0]),
        out.apply(Op.ADD, highestBit, first[1] - logarithm),
        out.apply(Op.REM, input, most + 1),
        out.apply(Op.DIV, input, firstRise));
  }
}
