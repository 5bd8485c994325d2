package dev.lockstep.mncore2.judge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockstep.core.Source;
import dev.lockstep.mncore2.emu.Emulator;
import dev.lockstep.mncore2.tensor.ElementType;
import dev.lockstep.mncore2.tensor.TypedTensor;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JudgeTest {
  private static final String MARKER = Testcase.SOLUTION_MARKER + "\n";
  private static final String INCREMENT =
      """
      # ======= In(0): ((2_PE:1), (2_W:1))@LM0 / Int =======
      d set $lm0p0 1 00000001FFFFFFF6 # values=[1, -10] / Int @[0,0],[0,1]
      d set $lm0p1 1 0000000300000004 # values=[3, 4] / Int @[1,0],[1,1]
      """
          + MARKER
          + """
          # ======= Out(0): ((2_PE:1), (2_W:1))@LM1 / Int =======
          d getd $ln0n0c0b0m0p0 1 # expect=[2, -9] / Int @[0,0],[0,1]
          d getd $ln0n0c0b0m0p1 1 # expect=[4, 5] / Int @[1,0],[1,1]
          """;

  private static Verdict judge(Judge judge, String testcase, String solution) {
    return judge.judge(Testcase.parse(Source.of("case", testcase)), Source.of("mine", solution));
  }

  /** Returns the details, then the result. */
  private static String report(Judge judge, String testcase, String solution, boolean verbose) {
    StringWriter text = new StringWriter();
    Report.print(
        judge,
        judge(judge, testcase, solution),
        verbose,
        new PrintWriter(text),
        new PrintWriter(text));
    return text.toString();
  }

  @Test
  void scoresWordsAndCountsBytesWithoutComments() {
    assertThat(
            judge(Judge.standard(), INCREMENT, "  iinc $lm0 $ln0 # add\n\nnop/2\nmvnop ! idle\n")
                .summary())
        .isEqualTo("ACCEPTED!! score=4 j=3 m=1 bytes=26");
  }

  @Test
  void acceptsFilesAsPeopleSaveThem() {
    String testcase =
        "\uFEFF# 題名\n\n"
            + INCREMENT.replace("\nd getd", "  \n\n# 出力\nd\tgetd").replace("\n", "\r\n");
    assertThat(judge(Judge.standard(), testcase, "\uFEFFiinc\t$lm0 $ln0\u3000# 足す\r\n").summary())
        .isEqualTo("ACCEPTED!! score=1 j=1 m=0 bytes=14");
  }

  @Test
  void namesTheIndexThePlaceAndTheLastWriterOfEachWrongValue() {
    String solution = "iinc $lm0 $ln0\nipassa $subpeid $omr1\nzero $n1/$imr1 # only in PE 0\n";
    assertThat(report(Judge.standard(), INCREMENT, solution, false))
        .isEqualTo(
            """
            RESULT MISMATCH: pos=(0, 1) actual=0 expected=-9 error=9
              Out(0)[0, 1] is LM1 address 1 of PE n0c0b0m0p0, last written by mine:3: zero $n1/$imr1

            3 value(s) correct, but 1 value(s) mismatch
            """);
    assertThat(report(Judge.standard(), INCREMENT, "nop", false))
        .contains("PE n0c0b0m0p1, which nothing wrote");
  }

  @Test
  void tracesAWrongCharacterInDramToItsMv() {
    String testcase =
        MARKER + "d getd $d1n2 1 # expect=\"a/ #\\n\" / String @[0],[1],[2],[3],[4]\n";
    assertThat(report(Judge.standard(), testcase, "nop\nmvp/n64 $lc0@.0 $d0", false))
        .contains(
            "pos=4 actual='\\x00' expected='\\n'\n  Out(0)[4] is DRAM address 1 of group n2, last written by mine:2");
  }

  @Test
  void dropsDebugStatementsUnlessEnabled() {
    String solution =
        "d set $ln0p0 1 s2_fffffff7\nd set $ln0p1 1 s4_5\nd getf $n0n0c0b0m0p1 1 # look";
    assertThat(report(Judge.standard(), INCREMENT, solution, false))
        .doesNotContain("user dump")
        .endsWith("4 value(s) mismatch\n");
    Judge lenient = new Judge(Emulator.Options.DEFAULT, true, true);
    assertThat(judge(lenient, INCREMENT, solution).accepted()).isFalse();
    assertThat(report(lenient, INCREMENT, solution, false))
        .contains("user dump", "(0x00000004) #d getf $n0n0c0b0m0p1 1\n", "ACCEPTED!! score=0")
        .endsWith("but 'd set' used. Score invalid. Remove and submit again.\n");
  }

  @Test
  void runsButDoesNotScoreTheCodeBeforeTheOutputMarker() {
    String testcase =
        INCREMENT.replace(
            MARKER, MARKER + "nop/2\nlpassa $lr0 $ln0\n" + Testcase.OUTPUT_MARKER + "\n");
    assertThat(judge(Judge.standard(), testcase, "iinc $lm0 $lr0").summary())
        .startsWith("ACCEPTED!! score=1 ");
  }

  @Test
  void checksEveryOutput() {
    String second =
        "# ======= Out(1): ((1:1))@LM1 / Long =======\nd getd $ln2n0c0b0m0p0 1 # expect=[7] / Long @[0]\n";
    assertThat(judge(Judge.standard(), INCREMENT + second, "iinc $lm0 $ln0").mismatches())
        .singleElement()
        .extracting(Mismatch::output)
        .isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '=',
      textBlock =
          """
          ffffffffffffffff = [18446744073709551615] / ULong @[0]         = true
          ffffffffffffffff = [18446744073709551614] / ULong @[0]         = false
          ffff000100000000 = [65535, 1] / UShort @[0],[1]                = true
          ffff000100000000 = [-1, 1, 9] / Short @[0],[1]                 = true
          80ff000000000000 = [-128, -1] / Byte @[0],[1]                  = true
          80ff000000000000 = [128, 255] / UByte @[0],[1]                 = true
          3f00800100000000 = [1.5, 0.0] / Half @[0],[1]                  = true
          7e01ff0000000000 = [448, 0.001953125, -inf] / E4M3 @[0],[1],[2] = true
          7b017c0000000000 = [57344, 1.52587890625e-05, inf] / E5M2 @[0],[1],[2] = true
          7fc0000100000000 = [inf] / Float @[0]                          = true
          7f7fffff00000000 = [inf] / Float @[0]                          = false
          4059000000000000 = [100.5] / Double @[0] atol:0.5              = true
          4059000000000000 = [100.5] / Double @[0] atol:0.4              = false
          4059000000000000 = [100.5] / Double @[0] atol:0.4 rtol:0.005   = true
          """)
  void comparesEveryElementType(String bits, String expectation, boolean accepted) {
    String testcase =
        "d set $ln0 1 "
            + bits
            + "\n"
            + MARKER
            + "d getd $ln0n0c0b0m0p0 1 # expect="
            + expectation.replace(':', '=');
    assertThat(judge(Judge.standard(), testcase, "nop").accepted()).isEqualTo(accepted);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '>',
      textBlock =
          """
          YOUR VSM            > MY VSM               > 1 > no line for the solution
          00000003            > 0000000x             > 3 > 16 hex digits
          [4, 5] / Int        > [4, 5] / Integer     > 7 > not an element type
          [4, 5] / Int        > [4, 5] / UInt        > 7 > one type
          [4, 5]              > [4, 5.5]             > 7 > expected `,`
          [4, 5]              > [4, 4294967296]      > 7 > does not fit
          [4, 5]              > [4]                  > 7 > more indices than values
          expect=[4, 5]       > nothing              > 7 > expected `d getd
          $ln0n0c0b0m0p1      > $ln0n0c0b0m0         > 7 > one long word of one unit
          5] / Int @[1,0]     > 5] / Int @[9999,9999] > 6 > at most 16777216 elements
          """)
  void locatesTheFaultInAMalformedTestcase(String good, String bad, int line, String cause) {
    assertThatThrownBy(() -> Testcase.parse(Source.of("case", INCREMENT.replace(good, bad))))
        .hasMessageStartingWith("case:" + line + ":")
        .hasMessageContaining(cause);
  }

  /** The expected texts are NumPy's, without its indentation. */
  @Test
  void printsTensorsInNumpysLayout() {
    assertThat(
            TensorText.of(
                new TypedTensor(ElementType.INT, new int[] {2, 1, 2}, new long[] {1, -10, 3, 4})))
        .isEqualTo("[[[  1, -10]],\n\n[[  3,   4]]]");
    long[] counting = IntStream.range(0, 2000).asLongStream().toArray();
    assertThat(TensorText.of(new TypedTensor(ElementType.INT, new int[] {2000}, counting)))
        .isEqualTo("[   0,    1,    2, ..., 1997, 1998, 1999]");
    assertThat(
            TensorText.of(
                new TypedTensor(ElementType.INT, new int[] {20}, Arrays.copyOf(counting, 20))))
        .endsWith("15, 16, 17,\n18, 19]");
  }
}
