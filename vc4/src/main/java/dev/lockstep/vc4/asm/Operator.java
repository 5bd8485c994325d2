package dev.lockstep.vc4.asm;

import dev.lockstep.core.Span;
import dev.lockstep.vc4.asm.Value.Int;
import dev.lockstep.vc4.asm.Value.Label;
import dev.lockstep.vc4.asm.Value.Load;
import dev.lockstep.vc4.asm.Value.Numeric;
import dev.lockstep.vc4.asm.Value.Real;
import dev.lockstep.vc4.asm.Value.Reg;
import dev.lockstep.vc4.isa.Chip;
import dev.lockstep.vc4.isa.Register;
import dev.lockstep.vc4.isa.Unit;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The binary operators. Their precedence is C's, and all group from the left. */
enum Operator {
  POWER("**", 12),
  TIMES("*", 11),
  DIVIDE("/", 11),
  REMAINDER("%", 11),
  PLUS("+", 10),
  MINUS("-", 10),
  ROTATE_LEFT_64("><<<", 9),
  ROTATE_RIGHT_64(">>><", 9),
  ROTATE_LEFT("><<", 9),
  ROTATE_RIGHT(">><", 9),
  UNSIGNED_LEFT("<<<", 9),
  UNSIGNED_RIGHT(">>>", 9),
  LEFT("<<", 9),
  RIGHT(">>", 9),
  COMPARE("<=>", 8),
  AT_MOST("<=", 8),
  AT_LEAST(">=", 8),
  LESS("<", 8),
  GREATER(">", 8),
  IDENTICAL("===", 7),
  NOT_IDENTICAL("!==", 7),
  EQUAL("==", 7),
  NOT_EQUAL("!=", 7),
  BOTH("&&", 3),
  ONE_OF("^^", 2),
  BOTH_OR_NEITHER("!^^", 2),
  EITHER("||", 1),
  AND("&", 6),
  XOR("^", 5),
  XNOR("!^", 5),
  OR("|", 4);

  /** Each comes before those that are a prefix of it. */
  static final List<Operator> ALL = List.of(values());

  /** The result of comparing with NaN. */
  private static final int UNORDERED = Integer.MIN_VALUE;

  final String symbol;
  final int precedence;

  Operator(String symbol, int precedence) {
    this.symbol = symbol;
    this.precedence = precedence;
  }

  Value apply(Value left, Value right, Labels labels, Span at) {
    Value result;
    if (precedence == LESS.precedence || precedence == EQUAL.precedence) {
      result = onOrder(order(left, right, labels), left, right);
    } else if (left instanceof Int a && right instanceof Int b) {
      result = new Int(onIntegers(a.value(), b.value(), at));
    } else if (left instanceof Numeric a && right instanceof Numeric b) {
      result = onReals(a.real(), b);
    } else if (this == PLUS || this == MINUS) {
      result =
          (this == PLUS && left instanceof Int) ? move(right, left, at) : move(left, right, at);
      if (this == MINUS && left instanceof Label a && right instanceof Label b) {
        result = new Int(labels.address(a) - labels.address(b));
      }
    } else {
      result = ((this == LEFT || this == RIGHT) && left instanceof Reg a) ? rotate(a, right) : null;
    }
    if (result == null) {
      throw Mistake.at(
          at, "type", "`" + symbol + "` cannot take " + left.kind() + " and " + right.kind());
    }
    return result;
  }

  private long onIntegers(long a, long b, Span at) {
    if (b == 0 && (this == DIVIDE || this == REMAINDER)) {
      throw Mistake.at(at, "range", "division by zero");
    }
    return switch (this) {
      case POWER -> b < 0 ? Math.round(Math.pow((double) a, (double) b)) : power(a, b);
      case TIMES -> a * b;
      case DIVIDE -> a / b;
      case REMAINDER -> a % b;
      case PLUS -> a + b;
      case MINUS -> a - b;
      case ROTATE_LEFT_64 -> Long.rotateLeft(a, (int) b);
      case ROTATE_RIGHT_64 -> Long.rotateRight(a, (int) b);
      case ROTATE_LEFT -> Integer.toUnsignedLong(Integer.rotateLeft((int) a, (int) b));
      case ROTATE_RIGHT -> Integer.toUnsignedLong(Integer.rotateRight((int) a, (int) b));
      case LEFT, UNSIGNED_LEFT -> shiftLeft(a, b, this == LEFT);
      case RIGHT, UNSIGNED_RIGHT -> shiftLeft(a, -b, this == RIGHT);
      case BOTH -> (a != 0 && b != 0) ? 1 : 0;
      case EITHER -> (a != 0 || b != 0) ? 1 : 0;
      case ONE_OF -> (a != 0) != (b != 0) ? 1 : 0;
      case BOTH_OR_NEITHER -> (a != 0) == (b != 0) ? 1 : 0;
      case AND -> a & b;
      case XOR -> a ^ b;
      case XNOR -> ~(a ^ b);
      case OR -> a | b;
      default -> throw new AssertionError(this);
    };
  }

  private static long power(long base, long exponent) {
    return exponent == 0 ? 1 : power(base * base, exponent >> 1) * (exponent % 2 == 1 ? base : 1);
  }

  /** A negative count shifts to the right. */
  private static long shiftLeft(long value, long count, boolean signed) {
    if (count >= Long.SIZE || count <= -Long.SIZE) {
      return (signed && count < 0 && value < 0) ? -1 : 0;
    }
    return count >= 0 ? value << count : signed ? value >> -count : value >>> -count;
  }

  private @Nullable Value onReals(double a, Numeric right) {
    double b = right.real();
    return switch (this) {
      case POWER -> new Real(Math.pow(a, b));
      case TIMES -> new Real(a * b);
      case DIVIDE -> new Real(a / b);
      case REMAINDER -> new Real(a % b);
      case PLUS -> new Real(a + b);
      case MINUS -> new Real(a - b);
      case LEFT, RIGHT ->
          right instanceof Int ? new Real(Math.scalb(a, (int) (this == LEFT ? b : -b))) : null;
      default -> null;
    };
  }

  /** Adds to the number of a register, or to the address of a label. */
  private @Nullable Value move(Value start, Value amount, Span at) {
    if (!(amount instanceof Int count)) {
      return null;
    }
    long distance = this == PLUS ? count.value() : -count.value();
    if (start instanceof Reg(Register register, int rotation, Suffixes suffixes)) {
      long address = register.address() + distance;
      int limit = register.isSemaphore() ? Chip.SEMAPHORES : Register.ADDRESSES;
      if (address < 0 || address >= limit) {
        throw Mistake.at(
            at,
            "range",
            start.kind() + " has a number from 0 to " + (limit - 1) + ", not " + address);
      }
      return new Reg(new Register((int) address, register.access()), rotation, suffixes);
    }
    return start instanceof Label label ? new Label(label.key(), label.offset() + distance) : null;
  }

  private @Nullable Value rotate(Reg source, Value amount) {
    int rotation;
    if (amount instanceof Int count && source.rotation() != Reg.BY_R5) {
      rotation = (int) (source.rotation() + (this == RIGHT ? 1 : -1) * count.value()) & 15;
    } else if (amount instanceof Reg by
        && by.register().accumulator() == Unit.INPUT_R5
        && source.rotation() == 0) {
      rotation = Reg.BY_R5;
    } else {
      return null;
    }
    return new Reg(source.register(), rotation, source.suffixes());
  }

  private Value onOrder(int order, Value left, Value right) {
    return switch (this) {
      case COMPARE -> new Int(order);
      case LESS -> Value.of(order == -1);
      case GREATER -> Value.of(order == 1);
      case AT_MOST -> Value.of(order == -1 || order == 0);
      case AT_LEAST -> Value.of(order >= 0);
      case EQUAL, NOT_EQUAL -> Value.of((order == 0) == (this == EQUAL));
      default -> {
        boolean same = left instanceof Numeric ? left.equals(right) : order == 0;
        yield Value.of(same == (this == IDENTICAL));
      }
    };
  }

  private static int order(Value left, Value right, Labels labels) {
    if (left instanceof Int a && right instanceof Int b) {
      return Long.compare(a.value(), b.value());
    }
    if (left instanceof Numeric a && right instanceof Numeric b) {
      return a.real() == b.real()
          ? 0
          : a.real() < b.real() ? -1 : a.real() > b.real() ? 1 : UNORDERED;
    }
    return Integer.signum(Arrays.compare(sortKey(left, labels), sortKey(right, labels)));
  }

  /** Any two values compare: numbers come first, then lane constants, registers and labels. */
  private static long[] sortKey(Value value, Labels labels) {
    return switch (value) {
      case Numeric _ -> new long[] {0};
      case Load lanes -> new long[] {1, lanes.mode().code(), lanes.bits()};
      case Reg(Register register, int rotation, Suffixes suffixes) -> {
        Packing packing = suffixes.packing();
        int part = packing == null ? 0 : packing.part();
        yield new long[] {2, register.access(), register.address(), rotation, part};
      }
      case Label label -> new long[] {3, labels.address(label)};
    };
  }
}
