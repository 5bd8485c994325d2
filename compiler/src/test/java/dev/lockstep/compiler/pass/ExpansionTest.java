package dev.lockstep.compiler.pass;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.compiler.Program;
import dev.lockstep.compiler.ir.Arithmetic;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.compiler.ir.Verifier;
import dev.lockstep.compiler.run.Arguments;
import dev.lockstep.compiler.run.Grid;
import dev.lockstep.compiler.run.Interpreter;
import java.util.EnumSet;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the recipes to the host's own operations, on a machine with 12-bit estimates. */
class ExpansionTest {
  private static final int COUNT = 4000;
  private static final Set<Op> FLOATS = EnumSet.of(Op.DIV, Op.SQRT, Op.FMA, Op.MAD);
  private static final Set<Op> INTEGERS =
      EnumSet.of(Op.DIV, Op.UDIV, Op.REM, Op.UREM, Op.POPCOUNT, Op.CLZ);

  /** Its estimates err in both directions. */
  private record Coarse(boolean truncates) implements Arithmetic {
    @Override
    public long apply(Op op, Type to, Type from, long a, long b, long c) {
      long nearest = IEEE.apply(op, to, from, a, b, c);
      if (op == Op.RECIPROCAL || op == Op.RSQRT) {
        return (nearest + 0x800) & -0x1000;
      }
      if (!truncates || to != Type.F32 || !(op == Op.MUL || op == Op.ADD || op == Op.SUB)) {
        return nearest;
      }
      double exact = Type.F64.decode(IEEE.apply(op, Type.F64, Type.F64, wide(a), wide(b), 0));
      return Math.abs(to.decode(nearest)) > Math.abs(exact) ? nearest - 1 : nearest;
    }

    private static long wide(long bits) {
      return Type.F64.encode(Type.F32.decode(bits));
    }
  }

  private static Kernel kernel(String type, String expression, Arithmetic arithmetic) {
    String text =
        """
        kernel void k(global %1$s *out, global const %1$s *xs, global const %1$s *ys, long n) {
          int i = get_global_id(0);
          %1$s x = xs[i], y = ys[i];
          out[i] = %2$s;
        }""";
    return Program.compile(text.formatted(type, expression)).kernel(null, arithmetic);
  }

  private static Kernel lowered(Kernel kernel, Arithmetic arithmetic, boolean hasReciprocal) {
    Optimizer optimizer = new Optimizer(arithmetic, 8, 8);
    Kernel words = new WordPairs(optimizer.narrow(optimizer.simplify(kernel)), arithmetic).run();
    Expansion expansion = new Expansion(FLOATS, INTEGERS, 12, hasReciprocal);
    Kernel lowered = Verifier.verify(expansion.run(words, arithmetic));
    assertThat(lowered.body().all())
        .noneMatch(
            node ->
                node instanceof Value value
                    && (value.type() == Type.I64 || expansion.lacks(value.op(), value.type())));
    return lowered;
  }

  /** The last argument is given whole, and as the high word that {@link WordPairs} asks for. */
  private static <T> T run(Kernel kernel, Arithmetic arithmetic, T out, T xs, T ys, long n) {
    long[] numbers = {0, 0, 0, n, 0, 0, 0, n >> 32};
    Arguments arguments = new Arguments(numbers, new Object[] {out, xs, ys, n});
    Interpreter.run(kernel, arithmetic, Grid.of(COUNT), arguments, _ -> {});
    return out;
  }

  private static long[] wholes(long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    return LongStream.range(0, COUNT)
        .map(
            i ->
                random.nextInt(3) == 0
                    ? (1L << random.nextInt(64)) + random.nextInt(-2, 2)
                    : random.nextLong() >> random.nextInt(64))
        .toArray();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "(int)x / (int)y",
        "(int)x % (int)y",
        "(uint)x / (uint)y",
        "(uint)x % (uint)y",
        "(ushort)x / (uint)y",
        "(uint)x / 7 + (int)y % 1000",
        "popcount(x) * 99 + clz(y)",
        "x * y + n",
        "x - y",
        "mul_hi(x, y)",
        "x / y",
        "(ulong)x % (ulong)y",
        "min(x, y)",
        "x << y",
        "x >> y",
        "(ulong)x >> y",
        "x << 40 ^ x >> 7 ^ (ulong)y >> 32",
        "(x < y) + 2 * ((ulong)x <= (ulong)y) + 4 * (x == y)",
        "as_int((float)x)",
        "(long)as_float((int)x << 20)"
      })
  void integersAreExact(String expression) {
    long n = 0x1234_0000_0007L;
    Kernel plain = kernel("long", expression, Arithmetic.IEEE);
    long[] expected = run(plain, Arithmetic.IEEE, new long[COUNT], wholes(1), wholes(2), n);
    for (boolean truncates : new boolean[] {false, true}) {
      Arithmetic coarse = new Coarse(truncates);
      Kernel lowered = lowered(plain, coarse, truncates);
      assertThat(run(lowered, coarse, new long[COUNT], wholes(1), wholes(2), n))
          .isEqualTo(expected);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          x / y; 1
          sqrt(fabs(x)); 1
          fma(x, y, -x * y); 0
          rint(x * 4) + floor(y); 0
          rint(floor(x) * 0.5f); 0
          exp2(x); 2
          exp(x); 2
          log(fabs(x)); 2
          log1p(x * x * x * x * x * 1e-9f); 8
          sin(x); 2
          tan(x); 4
          atan2(x, y); 2
          pow(fabs(x), y * 0.25f); 3
          fmod(x, y); 0
          """)
  void floatsAreNearTheHostsWhenResultsAreTruncated(String expression, int units) {
    Arithmetic coarse = new Coarse(true);
    boolean isResidue = expression.startsWith("fma");
    float[] xs = reals(1);
    float[] ys = reals(2);
    Kernel plain = kernel("float", expression, Arithmetic.IEEE);
    float[] expected =
        run(plain, isResidue ? coarse : Arithmetic.IEEE, new float[COUNT], xs, ys, 0);
    Kernel lowered = lowered(kernel("float", expression, coarse), coarse, true);
    float[] found = run(lowered, coarse, new float[COUNT], xs, ys, 0);
    for (int i = 0; i < COUNT; i++) {
      assertThat(Math.abs(found[i] - expected[i]) / Math.ulp(expected[i]))
          .as("at %s, %s", xs[i], ys[i])
          .isLessThanOrEqualTo(units);
    }
  }

  @ParameterizedTest
  @CsvSource({"x * y / y, true", "x * y / y, false", "sqrt(x * x), true"})
  void aResultThatAFloatHoldsIsExact(String expression, boolean hasReciprocal) {
    float[] xs = new float[COUNT];
    float[] ys = new float[COUNT];
    for (int i = 0; i < COUNT; i++) {
      xs[i] = i;
      ys[i] = 1 + i * 37 % COUNT;
    }
    Arithmetic coarse = new Coarse(true);
    Kernel lowered = lowered(kernel("float", expression, coarse), coarse, hasReciprocal);
    assertThat(run(lowered, coarse, new float[COUNT], xs, ys, 0)).isEqualTo(xs);
  }

  private static float[] reals(long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    float[] reals = new float[COUNT];
    for (int i = 0; i < COUNT; i++) {
      reals[i] = Math.scalb(random.nextFloat(-1, 1), random.nextInt(-6, 6));
    }
    return reals;
  }
}
