package dev.lockstep.targets.mncore2;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockstep.compiler.Program;
import dev.lockstep.compiler.ir.Cell;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.run.Buffers;
import dev.lockstep.compiler.run.Grid;
import dev.lockstep.compiler.schedule.Budget;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Scalar;
import dev.lockstep.core.Source;
import dev.lockstep.core.Tensor;
import dev.lockstep.mncore2.MnCore2;
import dev.lockstep.mncore2.emu.Emulator;
import dev.lockstep.mncore2.judge.Judge;
import dev.lockstep.mncore2.judge.Testcase;
import dev.lockstep.mncore2.judge.TestcaseWriter;
import dev.lockstep.mncore2.judge.Tolerance;
import dev.lockstep.mncore2.judge.Verdict;
import dev.lockstep.mncore2.tensor.ElementType;
import dev.lockstep.mncore2.tensor.Placement;
import dev.lockstep.targets.Foreknown;
import dev.lockstep.targets.ReferenceDevice;
import dev.lockstep.targets.mncore2.pack.Packed;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Compiles kernels for testcases whose expected values come from the IEEE interpreter. */
class ElementWiseTest {
  private static final Map<String, String> C_TYPES =
      Map.of(
          "Float", "float", "Half", "float", "Double", "double", "Int", "int", "UInt", "uint",
          "Long", "long", "ULong", "ulong", "Short", "short", "UByte", "uchar");

  private static final Map<String, String> LAYOUTS =
      Map.of(
          "$1", "((4_PE:1, 24:1))",
          "$2", "((4_PE:1, 12:1, 2_W:1))",
          "$4", "((4_PE:1, 6:1, 4_W:1))",
          "$8", "((4_PE:1, 3:1, 8_W:1))");

  /** A kernel from x to y, and its testcase. */
  private record Case(Program program, Testcase testcase) {
    static Case of(String in, String out, double low, double high, double tolerance, String body) {
      Placement from = placement(in);
      Placement to = placement(out);
      Program program =
          Program.compile(
              "kernel void k(global const %s *x, global %s *y) { int i = get_global_id(0);\n%s\n}"
                  .formatted(
                      C_TYPES.get(from.type().spelling()),
                      C_TYPES.get(to.type().spelling()),
                      body));
      Tensor x = draw(from, low, high);
      Scalar scalar = to.type().scalar();
      Object y = Buffers.allocate(Buffers.element(scalar), size(to));
      new ReferenceDevice(_ -> {}).build(program, null).launch(Grid.of(size(to)), array(x), y);
      Cell cell = Buffers.element(scalar);
      long[] expected = new long[size(to)];
      for (int i = 0; i < expected.length; i++) {
        long bits = cell.read(Buffers.segment(y), (long) i * cell.bytes());
        boolean unsigned = to.type().kind() == ElementType.Kind.UNSIGNED;
        expected[i] =
            scalar.isFloat()
                ? Type.F64.encode(cell.type().decode(bits))
                : unsigned ? bits & (-1L >>> -scalar.bits()) : bits;
      }
      String text =
          new TestcaseWriter()
              .input(from, x)
              .output(
                  to,
                  new Tensor(scalar, to.layout().shape(), expected),
                  new Tolerance(tolerance, 0))
              .text();
      return new Case(program, Testcase.parse(Source.of("testcase", text)));
    }

    Packed compile(boolean contest, Budget budget) {
      return MnCore2Compiler.compile(program, null, testcase, Foreknown.NOTHING, contest, budget);
    }

    /** Judges both kinds of output, and returns the lines for the contest. */
    int passes() {
      Source safe = Source.of("default", compile(false, Budget.QUICK).text());
      Judge dirty = new Judge(new Emulator.Options(1, true, true), false, false);
      assertThat(dirty.judge(testcase, safe).mismatches()).isEmpty();
      assertThat(MnCore2.check(safe, testcase).diagnostics()).isEmpty();
      Verdict verdict =
          Judge.standard()
              .judge(testcase, Source.of("contest", compile(true, Budget.QUICK).text()));
      assertThat(verdict.mismatches()).isEmpty();
      return verdict.score();
    }
  }

  private static Placement placement(String text) {
    return Placement.parse(
        text.startsWith("$") ? LAYOUTS.get(text.substring(0, 2)) + text.substring(2) : text);
  }

  private static int size(Placement placement) {
    return Tensor.size(placement.layout().shape(), placement.span());
  }

  /** Both ends of the range come first. Halves get values that they hold. */
  private static Tensor draw(Placement placement, double low, double high) {
    Scalar scalar = placement.type().scalar();
    double[] values = new SplittableRandom(1).doubles(size(placement), low, high).toArray();
    values[0] = low;
    values[1] = high;
    long[] elements =
        DoubleStream.of(values)
            .map(x -> placement.type() == ElementType.HALF ? Math.rint(x * 8) / 8 : x)
            .mapToLong(x -> scalar.isFloat() ? Type.F64.encode((float) x) : Math.round(x))
            .toArray();
    return new Tensor(scalar, placement.layout().shape(), elements);
  }

  private static Object array(Tensor tensor) {
    Cell cell = Buffers.element(tensor.scalar());
    Object array = Buffers.allocate(cell, tensor.elements().length);
    for (int i = 0; i < tensor.elements().length; i++) {
      long element = tensor.elements()[i];
      long bits =
          tensor.scalar().isFloat() ? cell.type().encode(Type.F64.decode(element)) : element;
      cell.write(Buffers.segment(array), (long) i * cell.bytes(), bits);
    }
    return array;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      $2@LM0/Int       | $2@LM1/Int      | -99 | 99  | 0    | y[i] = x[i] * x[i] - (x[i] > 5);
      $2@LM0/Int       | $2@LM0/Int      | -99 | 99  | 0    | y[i] = x[i] < 0 ? x[i] * 3 : x[i] + 1;
      $2@LM1:6/Int     | $2@GRF0:8/Int   | -99 | 99  | 0    | if (x[i] > 0) y[i] = 1; else y[i] = x[i];
      $2@LM0/Int       | $2@LM1/Int      | -99 | 99  | 0    | y[i] = x[i ^ 1] - x[i ^ 2];
      $2@LM0/Int       | $1@LM1/Int      | -99 | 99  | 0    | y[i] = x[i] + 3;
      $2@LM0/Int       | $1@LM1/Long     | -99 | 99  | 0    | y[i] = (long)x[i] << 40 >> 3;
      $1@LM0/Long      | $1@LM1/Long     | -99 | 99  | 0    | __builtin_assume(x[i] > -100 && x[i] < 100); y[i] = x[i] * 3;
      $1@LM0/ULong     | $1@LM0/ULong    | 0   | 99  | 0    | __builtin_assume(x[i] < 100); y[i] = x[i] % 7 + 1;
      $2@LM0/Float     | $1@LM1/Double   | -9  | 9   | 1e-9 | y[i] = x[i] * 0.1 + 3;
      $1@LM0/Double    | $2@LM1/Float    | 1   | 9   | 1e-6 | y[i] = 1 / sqrt(x[i]);
      $8@LM0/UByte     | $8@LM1/UByte    | 0   | 255 | 0    | y[i] = add_sat(x[i], (uchar)100);
      $8@LM0/UByte     | $2@LM1/Float    | 0   | 255 | 1e-6 | y[i] = x[i] / 255.0f;
      $2@LM0/Float     | $4@LM1/Short    | -99 | 99  | 0    | y[i] = x[i] * 4;
      $4@LM0/Half      | $4@LM1/Half     | -9  | 9   | 0    | y[i] = x[i] + 1.5f;
      $4@LM0/Half      | $4@LM1/Half     | -9  | 9   | 0    | y[i] = fmax(x[i], 1) * 2 + 1;
      $4@LM0/Half      | $2@LM1/Float    | -9  | 9   | 0    | y[i] = x[i] * x[i];
      $2@LM0/Int       | $2@LM1/Int      | 0   | 23  | 0    | __builtin_assume(x[i] >= 0 && x[i] < 24); y[i] = x[i / 24 * 24 + x[i]];
      $2@LM0/Int       | $2@LM1/Int      | 0   | 4   | 0    | const int t[] = {5, 3, 9, 9, 1}; y[i] = t[x[i]];
      $1@LM0/Double    | $1@LM1/Double   | -9  | 9   | 0    | y[i] = i % 3 ? x[i] * (i % 3) : -x[i];
      $2@LM0/Float     | $2@LM1/Float    | 0   | 24  | 0    | __builtin_assume(x[i] >= 0 && x[i] <= 24); y[i] = fmod(x[i], 1.5f) + fmod(x[i], 0.7f);
      $2@LM0/Float     | $2@LM1/Float    | -9  | 9   | 0    | y[i] = x[i] - floor(x[i]) > 0.5f ? INFINITY : x[i];
      """)
  void everyTypeAndLayoutIsRight(
      String in, String out, double low, double high, double tolerance, String body) {
    Case.of(in, out, low, high, tolerance, body).passes();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      exp(a)        | -2   | 2
      exp(a)        | -100 | 0
      exp2(a)       | -30  | 1
      log(a)        | 1    | 2
      sin(a)        | -1   | 2
      tanh(a)       | 0    | 1
      1 / a         | 1    | 8
      (a - 3) / a   | 2    | 9
      sqrt(a)       | 0.5  | 4
      """)
  void aLooserToleranceGivesShorterCode(String function, double low, double high) {
    String layout = "((8_L1B:1, 16_MAB:1, 4_PE:1, 4:1, 2_W:1))";
    String body =
        "float a = x[i]; __builtin_assume(a >= %sf && a <= %sf); y[i] = %s;"
            .formatted(low, high, function);
    int[] lines =
        DoubleStream.of(1e-2, 1e-4, 1e-6)
            .mapToInt(
                tolerance ->
                    Case.of(
                            layout + "@LM0/Float",
                            layout + "@LM1/Float",
                            low,
                            high,
                            tolerance,
                            body)
                        .passes())
            .toArray();
    assertThat(lines[0]).isLessThan(lines[2]);
  }

  @Test
  void aValueThatDecidesSomethingIsNeverApproximated() {
    String layout = "((8_L1B:1, 16_MAB:1, 4_PE:1, 4:1, 2_W:1))";
    String body = "__builtin_assume(x[i] >= 1 && x[i] <= 8); y[i] = (int)(64 / x[i]) * 100;";
    Case.of(layout + "@LM0/Float", layout + "@LM1/Float", 1, 8, 50, body).passes();
  }

  @Test
  void aFixedEffortAndSeedGiveTheSameText() {
    Case problem =
        Case.of("$2@LM0/Int", "$2@LM1/Int", -99, 99, 0, "y[i] = abs(x[i]) + (x[i] & 5);");
    assertThat(problem.compile(true, Budget.effort(1, 7)).text())
        .isEqualTo(problem.compile(true, Budget.effort(1, 7)).text());
  }

  @Test
  void anIndexThatCouldLeaveItsPeIsRefusedWithAFix() {
    Case problem = Case.of("$2@LM0/Int", "$2@LM1/Int", 0, 23, 0, "y[i] = x[i / 24 * 24 + x[i]];");
    assertThatThrownBy(() -> problem.compile(true, Budget.QUICK))
        .hasMessageStartingWith("<text>:2:")
        .hasMessageContaining("__builtin_assume");
  }

  @Test
  void aKernelMustFitTheTestcase() {
    Testcase testcase = Case.of("$2@LM0/Int", "$2@LM1/Int", 0, 9, 0, "y[i] = x[i];").testcase();
    Map.of(
            "global int *y", "the testcase has 1 input",
            "global const float *x, global int *y", "stands for In(0), whose elements are Int",
            "global const int *x, global int *y, int n", "give --arg n=NUMBER")
        .forEach(
            (parameters, reason) ->
                assertThatThrownBy(
                        () ->
                            new Case(
                                    Program.compile("kernel void k(" + parameters + ") {}"),
                                    testcase)
                                .compile(true, Budget.QUICK))
                    .isInstanceOf(InputException.class)
                    .hasMessageContaining(reason));
  }
}
