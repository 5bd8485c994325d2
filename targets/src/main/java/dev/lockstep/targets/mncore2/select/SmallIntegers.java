package dev.lockstep.targets.mncore2.select;

import static dev.lockstep.targets.mncore2.select.Net.minus;
import static dev.lockstep.targets.mncore2.select.Net.plus;

import dev.lockstep.compiler.ir.Range;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.mncore2.isa.AluOp;
import dev.lockstep.mncore2.isa.Precision;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Products, quotients and remainders of small 32-bit integers by constants. An addition plants the
 * integer in the mantissa of a float, and one multiply-add does the work. Factors are searched for
 * near the true reciprocal, and one is taken only if it is right for every value in the range.
 */
final class SmallIntegers {
  /** The most values that are tried for one operation. */
  private static final int MOST_VALUES = 1 << 16;

  /** How many floats to each side of a reciprocal are candidates. */
  private static final int REACH = 48;

  private static final Precision SINGLE = Precision.SINGLE;
  private static final double UNITS = 0x1p23;
  private static final double CARRIER = 1.5 * UNITS;

  /** What was found for each question, since every variant of a kernel asks again. */
  private static final Map<List<Object>, OptionalInt> FOUND = new ConcurrentHashMap<>();

  private final Net net;
  private final Term x;
  private final Range range;

  SmallIntegers(Net net, Term x, Range range) {
    this.net = net;
    this.x = x;
    this.range = range;
  }

  private Term real(double number) {
    return net.real(SINGLE, number);
  }

  private Term planted(double carrier) {
    return net.alu(AluOp.ADD, SINGLE, x, real(carrier));
  }

  /** Returns a product that is known to fit the carrier, and so is exact. */
  Term times(long factor) {
    Term scaled = net.fma(SINGLE, planted(CARRIER), real((double) factor), offset(factor));
    return net.alu(AluOp.SUB, SINGLE, scaled, real(CARRIER));
  }

  private Term offset(long factor) {
    return real(CARRIER * (1 - factor));
  }

  /** The multiplier is exact for factors of this size, and their offset is a float. */
  static boolean canMultiplyBy(long factor) {
    return factor > -MOST_VALUES && factor < MOST_VALUES;
  }

  /** Tells whether a quotient or remainder is worth a search. */
  static boolean canDivide(Value division) {
    return division.type() == Type.I32
        && division.operand(0).range().isWithin(0, MOST_VALUES)
        && division.operand(1).isConstant()
        && division.operand(1).range().isWithin(2, MOST_VALUES);
  }

  private @Nullable Term plantedQuotient(long divisor) {
    long carrier = Type.F32.encode(CARRIER);
    return search(
        List.of("quotient", divisor),
        1.0 / divisor,
        (made, factor) ->
            made.net.fma(
                SINGLE,
                made.planted(CARRIER),
                made.real(factor),
                made.real(CARRIER - Math.ceil(CARRIER * factor))),
        (value, result) -> result == carrier + value / divisor);
  }

  @Nullable Term quotient(long divisor) {
    Term quotient = plantedQuotient(divisor);
    return quotient == null ? null : net.alu(AluOp.SUB, SINGLE, quotient, real(CARRIER));
  }

  @Nullable Term remainder(long divisor) {
    // For 2^k - 1, the first k bits of the quotient's fraction are the remainder.
    Term direct =
        Long.bitCount(divisor + 1) == 1
            ? fraction(
                "remainder", divisor, width(divisor), (value, bits) -> bits == value % divisor)
            : null;
    Term quotient = direct == null ? plantedQuotient(divisor) : null;
    if (quotient == null) {
      return direct;
    }
    Term multiple = net.fma(SINGLE, quotient, real((double) divisor), offset(divisor));
    return net.alu(AluOp.SUB, SINGLE, planted(CARRIER), multiple);
  }

  private static int width(long divisor) {
    return Long.SIZE - Long.numberOfLeadingZeros(divisor);
  }

  /**
   * Returns a term that is 0 just for the multiples of a divisor.
   *
   * @param leastBits lets several divisors share the constant that masks their fractions
   */
  @Nullable Term zeroForMultiples(long divisor, int leastBits) {
    return fraction(
        "multiple",
        divisor,
        Math.max(leastBits, width(divisor)),
        (value, bits) -> (bits == 0) == (value % divisor == 0));
  }

  /** Returns the first bits of the fraction of a quotient, where they pass a test. */
  private @Nullable Term fraction(String purpose, long divisor, int bits, Test test) {
    double scale = (double) (1L << bits) / divisor;
    return search(
        List.of(purpose, divisor, bits),
        scale < 2 ? scale - 1 : scale,
        (made, factor) -> {
          // The addend keeps the sum among the floats whose last place is 1.
          Term planted = made.planted(UNITS);
          Term addend = scale < 2 ? planted : made.real(UNITS * (Math.floor(scale) - 1));
          Term fixed =
              made.net.fma(
                  SINGLE,
                  plus(planted),
                  plus(made.real(factor)),
                  scale < 2 ? plus(addend) : minus(addend));
          return made.net.alu(AluOp.AND, SINGLE, fixed, (1L << bits) - 1);
        },
        test);
  }

  private interface Recipe {
    Term with(SmallIntegers made, double factor);
  }

  private interface Test {
    boolean passes(long value, long result);
  }

  private @Nullable Term search(List<Object> question, double near, Recipe recipe, Test test) {
    OptionalInt found =
        FOUND.computeIfAbsent(
            List.of(question, range),
            _ ->
                IntStream.rangeClosed(0, 2 * REACH)
                    .map(i -> (int) Type.F32.encode(near) + (i % 2 == 0 ? i / 2 : -1 - i / 2))
                    .filter(bits -> isRight(recipe, Type.F32.decode(bits), test))
                    .findFirst());
    return found.isEmpty() ? null : recipe.with(this, Type.F32.decode(found.getAsInt()));
  }

  private boolean isRight(Recipe recipe, double factor, Test test) {
    Net trial = new Net();
    Term input = trial.operand(0);
    Circuit circuit =
        new Circuit(recipe.with(new SmallIntegers(trial, input, range), factor), input);
    // The two lanes go from the ends, where a wrong factor shows first, to the middle.
    for (long low = range.low(), high = range.high(); low <= high; low++, high--) {
      long both = circuit.apply((high << Integer.SIZE) | low);
      if (!test.passes(low, Type.I32.wrap(both)) || !test.passes(high, both >> Integer.SIZE)) {
        return false;
      }
    }
    return true;
  }
}
