package dev.lockstep.compiler.ir;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What follows for a kernel's values from the promises that all its work-items make with {@code
 * __builtin_assume}. It reads comparisons with constants, and {@code x == (int) x} for a whole
 * number.
 */
public final class Assumptions {
  private static final double LOOSENESS = 0x1p-20;
  private static final double TINY = 0x1p-100;

  private final Arithmetic arithmetic;
  private final Map<Value, Bounds> promised = new HashMap<>();
  private final Map<Value, Bounds> found = new HashMap<>();

  /** Starts with no promises. */
  public Assumptions(Arithmetic arithmetic) {
    this.arithmetic = arithmetic;
  }

  public Assumptions(Kernel kernel, Arithmetic arithmetic) {
    this(arithmetic);
    for (Node node : kernel.body().nodes()) {
      if (node instanceof Node.Assume assume) {
        Builder.facts(assume.holds(), true)
            .forEach(
                (fact, holds) -> {
                  if (holds && fact.op().kind() == Op.Kind.COMPARISON) {
                    learn(fact.op(), fact.operand(0), fact.operand(1), true);
                    learn(fact.op(), fact.operand(1), fact.operand(0), false);
                  }
                });
      }
    }
  }

  private void learn(Op op, Value value, Value other, boolean isBelow) {
    if (!value.type().isFloat() || op == Op.NE) {
      return;
    }
    Bounds bounds = Bounds.ANY;
    if (other.isConstant() && !Double.isNaN(other.type().decode(other.bits()))) {
      double limit = other.type().decode(other.bits());
      limit = op == Op.LT ? step(value.type(), limit, isBelow ? -1 : 1) : limit;
      bounds =
          new Bounds(
              (isBelow && op != Op.EQ) ? bounds.low() : limit,
              (isBelow || op == Op.EQ) ? limit : bounds.high(),
              false);
    } else if (op == Op.EQ && other.op() == Op.CONVERT && other.operand(0).type().isInteger()) {
      bounds = new Bounds(bounds.low(), bounds.high(), true);
    }
    promise(value, bounds);
  }

  /** Returns the neighbour of a float; next to zero there may be nothing but zero on a target. */
  private static double step(Type type, double from, int direction) {
    double toward = direction * Double.POSITIVE_INFINITY;
    if (from == 0) {
      return 0;
    }
    return type == Type.F32 ? Math.nextAfter((float) from, toward) : Math.nextAfter(from, toward);
  }

  /** Adds what is known of a float from elsewhere, before anything is asked of it. */
  public void promise(Value value, Bounds bounds) {
    promised.merge(value, bounds, Bounds::intersection);
  }

  /** Returns the bounds of a number, as the target's arithmetic computes it. */
  public Bounds of(Value value) {
    Bounds bounds = found.get(value);
    if (bounds == null) {
      bounds =
          value.type().isFloat()
              ? derived(value).intersection(promised.getOrDefault(value, Bounds.ANY))
              : integer(value);
      found.put(value, bounds);
    }
    return bounds;
  }

  /** Gives an integer the range that follows from the bounds of floats. */
  public void narrow(Value integer) {
    Bounds bounds = of(integer);
    if (bounds.magnitude() < 0x1p53) {
      integer.narrow(Range.between((long) bounds.low(), (long) bounds.high()));
    }
  }

  private Bounds integer(Value value) {
    Bounds range = new Bounds((double) value.range().low(), (double) value.range().high(), true);
    boolean fromFloat = value.op() == Op.CONVERT && value.operand(0).type().isFloat();
    return fromFloat ? range.intersection(corners(value)) : range;
  }

  private Bounds derived(Value value) {
    Value.Call call = value.call();
    Bounds called = call == null ? Bounds.ANY : called(call, value.type());
    return called.isFinite() ? called : computed(value);
  }

  private Bounds called(Value.Call call, Type type) {
    Bounds x = of(call.argument());
    if (!(x.isFinite()
        || (call.function().startsWith("exp") && x.high() < Double.POSITIVE_INFINITY))) {
      return Bounds.ANY;
    }
    return switch (call.function()) {
      case "floor" -> new Bounds(Math.floor(x.low()), Math.floor(x.high()), true);
      case "fmod" ->
          (x.low() >= 0 && call.constant() > 0)
              ? new Bounds(0, Math.min(x.high(), step(type, call.constant(), -1)), false)
              : Bounds.ANY;
      case "exp" -> loosened(type, Math.exp(x.low()), Math.exp(x.high()));
      case "exp2" -> loosened(type, Math.pow(2, x.low()), Math.pow(2, x.high()));
      case "log" -> loosened(type, Math.log(x.low()), Math.log(x.high()));
      case "sin", "cos", "tanh" -> loosened(type, -1, 1);
      default -> Bounds.ANY;
    };
  }

  private Bounds computed(Value value) {
    return switch (value.op()) {
      case CONSTANT -> {
        double number = value.type().decode(value.bits());
        yield Double.isFinite(number)
            ? new Bounds(number, number, number == Math.rint(number))
            : Bounds.ANY;
      }
      case SELECT -> {
        Bounds then = of(value.operand(1));
        Bounds otherwise = of(value.operand(2));
        yield (then.isFinite() && otherwise.isFinite()) ? then.union(otherwise) : Bounds.ANY;
      }
      case ABS -> {
        Bounds of = of(value.operand(0));

        yield of.isFinite() ? new Bounds(of.least(), of.magnitude(), of.whole()) : Bounds.ANY;
      }
      case ADD, SUB, MUL, FMA, MAD, NEG, CONVERT -> corners(value);
      case DIV -> of(value.operand(1)).least() > 0 ? loosened(value) : Bounds.ANY;
      case SQRT -> of(value.operand(0)).low() >= 0 ? loosened(value) : Bounds.ANY;
      default -> Bounds.ANY;
    };
  }

  /** For an operation that is monotonic in each operand, the extremes are at the corners. */
  private Bounds corners(Value value) {
    List<Value> operands = value.inputs();
    if (!operands.stream().allMatch(operand -> of(operand).isFinite())) {
      return Bounds.ANY;
    }
    double low = Double.POSITIVE_INFINITY;
    double high = Double.NEGATIVE_INFINITY;
    Type from = operands.getLast().type();
    for (int corner = 0; corner < 1 << operands.size(); corner++) {
      long[] bits = new long[3];
      for (int i = 0; i < operands.size(); i++) {
        bits[i] = end(operands.get(i), (corner >> i & 1) != 0);
      }
      long result = arithmetic.apply(value.op(), value.type(), from, bits[0], bits[1], bits[2]);
      double number = value.type().isFloat() ? value.type().decode(result) : (double) result;
      low = Math.min(low, number);
      high = Math.max(high, number);
    }
    Bounds bounds = new Bounds(low, high, operands.stream().allMatch(x -> of(x).whole()));
    return bounds.isFinite() ? bounds : Bounds.ANY;
  }

  /** A target's quotients and roots may be a few places off, and so not quite monotonic. */
  private Bounds loosened(Value value) {
    Bounds near = corners(value);
    return loosened(value.type(), near.low(), near.high());
  }

  private static Bounds loosened(Type type, double low, double high) {
    // Where a result is tiny, a target may give 0.
    double lower = Math.abs(low) < TINY ? Math.min(0, low * 2) : low - Math.abs(low) * LOOSENESS;
    double higher =
        Math.abs(high) < TINY ? Math.max(0, high * 2) : high + Math.abs(high) * LOOSENESS;
    Bounds loose =
        new Bounds(type.decode(type.encode(lower)), type.decode(type.encode(higher)), false);
    return loose.isFinite() ? loose : Bounds.ANY;
  }

  private long end(Value value, boolean isHigh) {
    double end = isHigh ? of(value).high() : of(value).low();
    if (value.type().isFloat()) {
      return value.type().encode(end);
    }
    // A double may round the bound of a long inwards.
    boolean isExact = Math.abs(end) < 0x1p53;
    return isExact ? (long) end : isHigh ? value.range().high() : value.range().low();
  }
}
