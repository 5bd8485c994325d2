package dev.lockstep.targets.mncore2.effect;

import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.ir.Arithmetic;
import dev.lockstep.compiler.ir.Builder;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Shortens nests of selections. One that depends on a few conditions and small integers, as a
 * {@code switch} does, is evaluated for every case and built again from the table of outcomes, with
 * one selection wherever the outcome changes.
 */
public final class Decisions {
  private static final int MOST_CASES = 128;
  private static final int MOST_NODES = 96;

  /** An integer with up to this many values is a key of the table. */
  private static final int FEW = 16;

  private final Effects effects;
  private final Builder out;
  private final Map<Value, Value> done = new HashMap<>();

  public Decisions(Effects effects) {
    this.effects = effects;
    out = effects.out();
  }

  /** Returns a value with the same bits, for a result. */
  public Value shortened(Value result) {
    return simplified(Tabulation.simplified(result, effects.promises, out));
  }

  private Value simplified(Value value) {
    Value simple = done.get(value);
    if (simple == null) {
      simple = value.op() == Op.SELECT ? new Nest(value).rebuilt() : null;
      if (simple == null) {
        Value[] operands = value.inputs().stream().map(this::simplified).toArray(Value[]::new);
        out.at(value.span());
        simple = operands.length == 0 ? value : out.make(value.op(), value.type(), operands);
      }
      Value.Call call = value.call();
      if (call != null) {
        simple.resultOf(call.on(simplified(call.argument())));
      }
      done.put(value, effects.like(value, simple));
    }
    return simple;
  }

  /**
   * Drops a shortcut such as {@code s == 0 ? v : v * (1 - s)}, where the long way gives the same
   * number. Only the sign of a zero can change.
   */
  public Value withoutShortcut(Value value) {
    Value test = value.op() == Op.SELECT ? value.operand(0) : value;
    if (!value.type().isFloat()
        || (test.op() != Op.EQ && test.op() != Op.NE)
        || !test.operand(0).type().isFloat()
        || !test.operand(1).isConstant()) {
      return value;
    }
    Value shortcut = value.operand(test.op() == Op.EQ ? 1 : 2);
    Value general = value.operand(test.op() == Op.EQ ? 2 : 1);
    Map<Value, Value> given = new HashMap<>(Map.of(test.operand(0), test.operand(1)));
    return asNumber(general, given) == asNumber(shortcut, given) ? general : value;
  }

  private Value asNumber(Value value, Map<Value, Value> given) {
    Value found = given.get(value);
    if (found == null) {
      found =
          switch (value.op()) {
            case SELECT ->
                out.select(
                    value.operand(0),
                    asNumber(value.operand(1), given),
                    asNumber(value.operand(2), given));
            case ADD, SUB, MUL, MAD, FMA, NEG ->
                reduced(value, value.inputs().stream().map(x -> asNumber(x, given)).toList());
            default -> value;
          };
      given.put(value, found);
    }
    return found;
  }

  /** On this machine a product with 0 is 0 even for an infinity. */
  private Value reduced(Value value, List<Value> operands) {
    Value a = operands.getFirst();
    Value last = operands.getLast();
    if ((value.op() == Op.ADD || value.op() == Op.SUB) && isNumber(last, 0)) {
      return a;
    }
    if (value.op() == Op.MUL && (isNumber(a, 1) || isNumber(last, 1))) {
      return isNumber(a, 1) ? last : a;
    }
    boolean multiplies = value.op() == Op.MUL || value.op().arity() == 3;
    if (multiplies && (isNumber(a, 0) || isNumber(operands.get(1), 0))) {
      return value.op() == Op.MUL ? out.number(value.type(), 0) : last;
    }
    return out.make(value.op(), value.type(), operands.toArray(Value[]::new));
  }

  private static boolean isNumber(Value value, double number) {
    return value.isConstant() && value.type().decode(value.bits()) == number;
  }

  /** A selection, with those in its arms. */
  private final class Nest {
    private final Value root;
    private final Set<Value> nodes = new HashSet<>();
    private final Map<Value, List<Value>> tests = new LinkedHashMap<>();
    private final List<Value> keys = new ArrayList<>();
    private final Map<Value, Long> setting = new HashMap<>();
    private final Set<Value> built = new HashSet<>();
    private int selections;

    Nest(Value root) {
      this.root = root;
      explore(root);
      // An integer that is tested once says no more than that test.
      tests.forEach((key, found) -> keys.add(found.size() == 1 ? found.getFirst() : key));
      keys.sort(Comparator.comparing(key -> key.type() != Type.BOOL));
    }

    private void explore(Value value) {
      if (value.isConstant() || nodes.size() > MOST_NODES || !nodes.add(value)) {
        return;
      }
      if (value.op() == Op.SELECT || isLogic(value)) {
        selections += value.op() == Op.SELECT ? 1 : 0;
        value.inputs().forEach(this::explore);
      } else if (value.type() == Type.BOOL) {
        tests.computeIfAbsent(key(value), _ -> new ArrayList<>()).add(value);
      }
    }

    private static boolean isLogic(Value value) {
      return value.type() == Type.BOOL
          && value.op().arity() > 0
          && value.op().kind() != Op.Kind.COMPARISON;
    }

    /** Returns the small integer that a condition compares with a constant, or else itself. */
    private static Value key(Value condition) {
      List<Value> open = condition.inputs().stream().filter(input -> !input.isConstant()).toList();
      return (open.size() == 1
              && open.getFirst().type().isInteger()
              && cases(open.getFirst()) <= FEW)
          ? open.getFirst()
          : condition;
    }

    private static double cases(Value key) {
      long apart = key.range().high() - key.range().low();
      return key.type() == Type.BOOL ? 2 : apart < 0 ? Double.POSITIVE_INFINITY : apart + 1.0;
    }

    /** Returns null if the nest is too large, or no shorter afterwards. */
    @Nullable Value rebuilt() {
      double cases = keys.stream().mapToDouble(Nest::cases).reduce(1, (a, b) -> a * b);
      if (selections < 2 || nodes.size() > MOST_NODES || cases > MOST_CASES) {
        return null;
      }
      Value value = build(0);
      // Masks for thresholds are cheaper than those for the cases of a switch.
      boolean hasInteger = keys.stream().anyMatch(key -> key.type() != Type.BOOL);
      return built.size() < selections + (hasInteger ? 1 : 0) ? value : null;
    }

    private Value build(int depth) {
      if (depth == keys.size()) {
        Value outcome = root;
        while (outcome.op() == Op.SELECT) {
          outcome = outcome.operand(evaluate(outcome.operand(0)) != 0 ? 1 : 2);
        }
        return simplified(outcome);
      }
      Value key = keys.get(depth);
      boolean isTruth = key.type() == Type.BOOL;
      long first = isTruth ? 0 : key.range().low();
      Value value = null;
      Value previous = null;
      for (long k = first; k - first < (long) cases(key); k++) {
        setting.put(key, k);
        Value outcome = build(depth + 1);
        if (value == null) {
          value = outcome;
        } else if (outcome != previous) {
          Value test = simplified(key);
          out.at(root.span());
          test = isTruth ? test : out.apply(Op.LE, out.constant(key.type(), k), test);
          value = out.select(test, outcome, value);
          built.add(value);
        }
        previous = outcome;
      }
      return requireNonNull(value);
    }

    private long evaluate(Value value) {
      Long set = setting.get(value);
      if (set != null || value.isConstant()) {
        return set == null ? value.bits() : set;
      }
      Value last = value.inputs().getLast();
      long a = evaluate(value.operand(0));
      boolean isDecided =
          value.type() == Type.BOOL
              && ((value.op() == Op.AND && a == 0) || (value.op() == Op.OR && a != 0));
      return isDecided
          ? a
          : Arithmetic.IEEE.apply(
              value.op(),
              value.type(),
              last.type(),
              a,
              value.op() == Op.NOT ? 0 : evaluate(last),
              0);
    }
  }
}
