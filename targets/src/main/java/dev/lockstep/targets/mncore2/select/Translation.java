package dev.lockstep.targets.mncore2.select;

import dev.lockstep.compiler.ir.Assumptions;
import dev.lockstep.compiler.ir.Bounds;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.mncore2.isa.AluOp;
import dev.lockstep.mncore2.isa.Precision;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns the values of a {@link Formula} into terms, each when it is first asked for. */
final class Translation {
  final Net net = new Net();
  final Assumptions known;
  final Choices choices;
  final Slack slack;

  private final Formula formula;
  private final boolean isWide;
  private final Map<Value, Integer> sources = new HashMap<>();
  private final Map<Value, Integer> uses = new HashMap<>();
  private final Map<Value, Term> terms = new HashMap<>();
  private final Conditions conditions = new Conditions(this);
  private final Reals reals = new Reals(this);
  private final Wholes wholes = new Wholes(this);

  Translation(Formula formula, Choices choices) {
    this.formula = formula;
    this.choices = choices;
    known = formula.known();
    slack = new Slack(formula);
    isWide = formula.isWide();
    for (int i = 0; i < formula.sources().size(); i++) {
      sources.put(formula.sources().get(i).value(), i);
    }
    formula.results().forEach(result -> uses.merge(result.value(), 1, Integer::sum));
    for (Value value : formula.values()) {
      value.inputs().forEach(operand -> uses.merge(operand, 1, Integer::sum));
    }
  }

  static Precision precision(Value value) {
    return MnCore2Arithmetic.precision(value.type());
  }

  boolean isSource(Value value) {
    return sources.containsKey(value);
  }

  /** Tells whether a value is an operation that is to be computed here. */
  boolean is(Value value, Op op) {
    return value.op() == op && !isSource(value);
  }

  boolean isUsedOnce(Value value) {
    return uses.getOrDefault(value, 0) == 1;
  }

  /** Returns the term that is written for a result, or null if its storage allows none. */
  @Nullable Term stored(Formula.Result result) {
    Term term = term(result.value());
    return switch (result.storage()) {
      case LONG_WORD, WORD -> term;
      case TWO_HALVES -> net.narrowed(Precision.SINGLE, term);
      case FOUR_HALVES -> reals.onFourHalves(term);
    };
  }

  Term term(Value value) {
    Term term = terms.get(value);
    if (term == null) {
      term = net.within(value, () -> translate(value));
      terms.put(value, term);
    }
    return term;
  }

  private Term translate(Value value) {
    Integer number = sources.get(value);
    if (number != null) {
      return read(number, formula.sources().get(number));
    }
    if (value.type() == Type.BOOL) {
      return conditions.word(value);
    }
    Term call = value.call() == null ? null : call(value, value.call());
    if (call != null) {
      return call;
    }
    return switch (value.op()) {
      case CONSTANT -> net.constant(precision(value), value.bits());
      case BITCAST -> term(value.operand(0));
      case SELECT -> select(value);
      case CONVERT, ZERO_EXTEND -> convert(value);
      default -> value.type().isFloat() ? reals.operation(value) : wholes.operation(value);
    };
  }

  private @Nullable Term call(Value value, Value.Call call) {
    if (!uses.containsKey(call.argument())) {
      return null;
    }
    return switch (call.function()) {
      case "floor" -> reals.floor(call.argument());
      case "fmod" -> reals.remainder(call.argument(), call.constant());
      default -> new Approximations(this).of(value, call);
    };
  }

  /** Tells whether results are compared as numbers. Then no input is a zero with other bits set. */
  boolean isNumeric() {
    return formula.results().stream().anyMatch(result -> result.tolerance() >= 0);
  }

  private Term read(int number, Formula.Source source) {
    Term operand =
        source.index() == null
            ? net.operand(number)
            : net.make(new Form.Lookup(number), wholes.lowWord(source.index()));
    return switch (source.storage()) {
      case LONG_WORD -> operand;
      case WORD -> isWide ? net.upperTwice(operand) : operand;
      case TWO_HALVES, FOUR_HALVES -> net.widened(Precision.SINGLE, operand);
    };
  }

  private Term select(Value value) {
    Term direct = value.type().isFloat() ? reals.selection(value) : null;
    if (direct != null) {
      return direct;
    }
    Value then = value.operand(1);
    Value otherwise = value.operand(2);
    // The arm under the mask costs an instruction. The other is free if it is 0 or another merge.
    boolean onTrue = isFree(otherwise) || !isFree(then);
    Conditions.Condition condition = conditions.of(value.operand(0), onTrue);
    Precision number = slack.isOnlyNumber(value) ? precision(value) : null;
    Term a = arm(then, number);
    Term b = arm(otherwise, number);
    return condition.inverted()
        ? net.merge(condition.mask(), b, a, number)
        : net.merge(condition.mask(), a, b, number);
  }

  private boolean isFree(Value arm) {
    return arm.is(0) || (is(arm, Op.SELECT) && isUsedOnce(arm));
  }

  /** Any mantissa will do for an infinite result, and one needs no immediate. */
  private Term arm(Value arm, @Nullable Precision number) {
    return (number != null && arm.is(arm.type().encode(Double.POSITIVE_INFINITY)))
        ? net.alu(AluOp.NOT, number, net.make(new Form.TopBits(number)))
        : term(arm);
  }

  private Term convert(Value value) {
    Value from = value.operand(0);
    Precision wide = Precision.DOUBLE;
    boolean isLong = value.type().bits() == Long.SIZE;
    if (from.type().isInteger() && value.type().isInteger()) {
      return isLong
          ? net.shiftRight(wide, term(from), Integer.SIZE, value.op() == Op.ZERO_EXTEND)
          : lowerTwice(term(from));
    }
    if (from.type().isInteger()) {
      return toFloat(value, from);
    }
    if (from.type() == Type.F32 && !isLong) {
      return net.alu(AluOp.FLOAT_TO_INTEGER, Precision.SINGLE, term(from));
    }
    Term real = from.type() == Type.F32 ? net.widened(wide, term(from)) : term(from);
    if (value.type().isFloat()) {
      return isLong ? real : net.upperTwice(net.narrowed(wide, real));
    }
    Term whole = net.alu(AluOp.FLOAT_TO_INTEGER, wide, real);
    if (!isLong && known.of(from).magnitude() > Integer.MAX_VALUE) {
      whole = net.alu(AluOp.MIN, wide, whole, Integer.MAX_VALUE);
      whole = net.alu(AluOp.MAX, wide, whole, Integer.MIN_VALUE);
    }
    return isLong ? whole : lowerTwice(whole);
  }

  private Term lowerTwice(Term word) {
    return net.upperTwice(net.shiftLeft(Precision.DOUBLE, word, Integer.SIZE));
  }

  private Term toFloat(Value value, Value from) {
    if (is(from, Op.CONVERT) && from.operand(0).type() == value.type()) {
      Bounds bounds = known.of(from.operand(0));
      if (bounds.low() >= 0 && bounds.high() <= Integer.MAX_VALUE) {
        Term floor = reals.floor(from.operand(0));
        if (floor != null) {
          return floor;
        }
      }
    }
    Term whole = term(from);
    if (from.type() == Type.I32 && value.type() == Type.F32) {
      return new Integers(net, Precision.SINGLE).toFloat(whole, from.range(), false);
    }
    whole =
        from.type() == Type.I32
            ? net.shiftRight(Precision.DOUBLE, whole, Integer.SIZE, false)
            : whole;
    boolean narrow = value.type() == Type.F32;
    Term real = new Integers(net, Precision.DOUBLE).toFloat(whole, from.range(), narrow);
    return narrow ? net.upperTwice(real) : real;
  }
}
