package dev.lockstep.targets.mncore2.chip.formula;

import dev.lockstep.compiler.ir.Builder;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * What one turn of a loop does to a total: it combines it with a term, if a guard holds.
 *
 * @param combine null if it leaves the total as it is
 */
record Accumulation(@Nullable Combine combine, Value guard, Value term) {
  /** Returns how {@code next} comes from {@code total}, or null if it is not in this way. */
  static @Nullable Accumulation of(Formula formula, Value total, Value next) {
    return new Reader(formula, formula.builder(), total, new HashMap<>()).read(next);
  }

  /** Both arms of a selection lead back to the same total so far, so each is read only once. */
  private record Reader(
      Formula formula, Builder out, Value total, Map<Value, @Nullable Accumulation> done) {
    private boolean uses(Value value) {
      return formula.variablesOf(value).contains(total);
    }

    @Nullable Accumulation read(Value next) {
      if (!done.containsKey(next)) {
        done.put(next, step(next));
      }
      return done.get(next);
    }

    private @Nullable Accumulation step(Value next) {
      if (next == total) {
        return new Accumulation(null, out.truth(false), total);
      }
      if (next.op() == Op.SELECT) {
        return uses(next.operand(0)) ? extreme(next) : conditional(next);
      }
      if (next.inputs().stream().filter(this::uses).count() != 1) {
        return null;
      }
      if (next.op() == Op.MAD || next.op() == Op.FMA) {
        return then(
            next.operand(2), Combine.ADD, out.apply(Op.MUL, next.operand(0), next.operand(1)));
      }
      if (next.op() == Op.SUB) {
        Value term = next.operand(1);
        Value zero = out.constant(term.type(), 0);
        Value negated =
            term.type().isFloat() ? out.apply(Op.NEG, term) : out.apply(Op.SUB, zero, term);
        return then(next.operand(0), Combine.ADD, negated);
      }
      Combine combine = Combine.of(next.op());
      int side = uses(next.operand(0)) ? 0 : 1;
      return combine == null ? null : then(next.operand(side), combine, next.operand(1 - side));
    }

    /** Reads the total so far, and adds one more term. */
    private @Nullable Accumulation then(Value before, Combine combine, Value term) {
      Accumulation first = (uses(before) && !uses(term)) ? read(before) : null;
      if (first == null || (first.combine != null && first.combine != combine)) {
        return null;
      }
      return new Accumulation(
          combine, out.truth(true), combine.apply(out, guarded(first, combine), term));
    }

    private Value guarded(Accumulation part, Combine combine) {
      return out.select(part.guard, part.term, combine.identity(out, total.type()));
    }

    private @Nullable Accumulation conditional(Value choice) {
      Value condition = choice.operand(0);
      Accumulation then = uses(choice.operand(1)) ? read(choice.operand(1)) : null;
      Accumulation otherwise = uses(choice.operand(2)) ? read(choice.operand(2)) : null;
      if (then == null || otherwise == null) {
        return null;
      }
      Combine combine = then.combine;
      if (combine == null || otherwise.combine == null) {
        Accumulation only = combine == null ? otherwise : then;
        Value holds = combine == null ? out.apply(Op.NOT, condition) : condition;
        return new Accumulation(only.combine, out.apply(Op.AND, holds, only.guard), only.term);
      }
      Value term = out.select(condition, guarded(then, combine), guarded(otherwise, combine));
      return combine == otherwise.combine ? new Accumulation(combine, out.truth(true), term) : null;
    }

    /** Reads a choice between two values that only compares them, by trying it. */
    private @Nullable Accumulation extreme(Value choice) {
      int side = uses(choice.operand(1)) ? 1 : 2;
      List<Value> both = List.of(choice.operand(side), choice.operand(3 - side));
      if (!Combine.onlyCompares(choice.operand(0), both)) {
        return null;
      }
      Type type = choice.type();
      List<Value> trial = List.of(formula.variable(type), formula.variable(type));
      Tape tape =
          new Tape(
              formula,
              formula.replace(
                  choice, part -> both.contains(part) ? trial.get(both.indexOf(part)) : null),
              trial);
      long[] numbers =
          LongStream.of(-1, 1, 2).map(n -> out.number(type, (double) n).bits()).toArray();
      for (Combine combine :
          List.of(Combine.MIN, Combine.MAX, Combine.UNSIGNED_MIN, Combine.UNSIGNED_MAX)) {
        Tape model = new Tape(formula, combine.apply(out, trial.get(0), trial.get(1)), trial);
        if (LongStream.of(numbers)
            .allMatch(a -> LongStream.of(numbers).allMatch(b -> tape.at(a, b) == model.at(a, b)))) {
          return then(both.get(0), combine, both.get(1));
        }
        if (type.isFloat() && combine == Combine.MAX) {
          break;
        }
      }
      return null;
    }
  }
}
