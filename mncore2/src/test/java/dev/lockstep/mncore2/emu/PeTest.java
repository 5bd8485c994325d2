package dev.lockstep.mncore2.emu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockstep.mncore2.Programs;
import dev.lockstep.mncore2.arith.FloatFormat;
import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.Precision;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Small programs on what happens inside a PE and a MAB. {@code HERE} selects the first PE. */
class PeTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '=',
      quoteCharacter = '`',
      textBlock =
          """
          immu i"7" $llr0|d get $llr0HERE 1                                                 = 700000000 700000000
          d set $llr0 1 l1l2|linc $llr0 $lls0|d get $lls0HERE 1                             = 2 2
          d set $lr0 1 s5_6|lpassa $r1 $ls0|d get $ls0HERE 1                                = 600000000
          sadd $peid $lr0 $ls0|d get $ls0n0c0b0m2p1 1                                       = 9000900090009
          lpassa $l2bid $ls0|d get $ls0n2c1b0m0p0 1                                         = 5
          lpassa $subpeid $nowrite|msl $aluf $ls0|d get $ls0n0c0b0m0 1                      = 3 0 1 2
          imm i"1" $nowrite|nop|noforward; zero $t|lpassa $aluf $ls0|d get $ls0HERE 1       = 100000001
          d set $lr0 1 h0_5_0_5|spassa $lr0 $omr1|imm i"-1" $ls0/$imr1|d get $ls0HERE 1     = ffff0000ffff0000
          d set $lr0 1 h0_5_5_0|spassa $lr0 $omr1|imm i"3" $lls0/$llimr1|d get $lls0HERE 1  = 300000000 3
          imm i"1" $lls0/0000p|d get $lls0HERE 1                                            = 0 100000001
          imm i"1" $t/0100|d get $lltHERE 2                                                 = 0 0 100000001 100000001
          imm/0100 i"1" $ls0v|d get $ls0HERE 2                                              = 0 100000001
          lpassa $lr0 $omr1|lpassa $lr0 $omr1/0110|d get $omr1HERE 1                        = 0 f f 0
          linc $lr0 $omr1 $ls0/$imr1|d get $ls0HERE 1                                       = 0
          imm f"-1" $r0|nop/2|fvpassa $lr0 $omr1|d get $omr1HERE 1                          = 3 3 3 3
          d set $lm0 3 l7l8l9|lpassa $lm2j1 $ls0|d get $ls0n0c0b0m0 1                       = 9 9 8 8
          d set $lm0 3 l7l8l9|lpassa $subpeid $t|nop|lpassa $lmt2 $ls0|d get $ls0n0c0b0m0 1 = 8 8 9 9
          lpassa $subpeid $t|nop|iinc $lr0 $mt0|d get $lm0n0c0b0m0 1            = 100000000 1 0 0
          d set $lm0 2 l7l8|imm i"4" $nowrite|lpassa $aluf $mb|nop/2|lpassa $lm4094 $ls0|d get $ls0HERE 1 = 8
          imm f"3" $nowrite|dvmuld $alufe $alufe $ls0|d get $ls0n0c0b0m0 1                  = 0 0 4022000000000000 4022000000000000
          imm h"3" $nowrite|hvfmar $aluf -$aluf $alufe $ls0|d get $ls0HERE 1                = c300c300c300c300
          lpassa $subpeid $nowrite|dmwrite $aluf $lx0|dmread $lx0 $ls0v|d get $ls0HERE 4    = 0 1 2 3
          spassa $subpeid $nowrite|hmwrite $aluf $llx0|hmread $llx4 $nowrite|lpassa $mreadf $lls0v|d get $lls0HERE 1 = 1000100010001 1000100010001
          iinc $aluf $nowrite|zero $t|iinc $mauf $omr1 $ls0/0000|d get $omr1HERE 1          = 0 0 0 0
          """)
  void computes(String program, String expected) {
    assertThat(Programs.hex(program.replace("HERE", "n0c0b0m0p0"))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '=',
      textBlock =
          """
          zero $t|lpassa $mauf $ls0                                        = 2 = the MAU did nothing
          zero $t|lpassa $mauf $nowrite|lpassa $aluf $nowrite              = 3 = the MAU did nothing
          d set $lr0 1 s3f800000_40000000|gmmul $lx $lr0 $ls0              = 2 = not block floats
          iinc $lr0r $ls0                                                  = 1 = `r` on an input
          nop; wait i01                                                    = 1 = can never end
          mvp/n64i01 $d0 $lc0@.0|nop; wait i01|nop; wait i01               = 3 = can never end
          mvp/n64i01 $d0 $lc0@.0|mvp/n64i01 $d0 $lc0@.1|nop; wait i01      = 3 = two MVs
          lpassa $mauf $ls0|nop; wait i01                                  = 1 = the MAU did nothing
          """)
  void stopsAtTheLineThatFails(String program, int line, String cause) {
    assertThatThrownBy(() -> Programs.run(program))
        .hasMessageStartingWith("test:" + line + ":")
        .hasMessageContaining(cause);
  }

  /** Small whole numbers are exact in every precision, so the product is the mathematical one. */
  @ParameterizedTest
  @EnumSource(Precision.class)
  void multipliesAMatrixByAVector(Precision precision) {
    Random random = new Random(1);
    int size = precision.matrixSize();
    long[][] matrix = new long[size + 1][];
    Arrays.setAll(matrix, _ -> random.longs(size, -9, 10).toArray());
    long[] vector = matrix[size];
    FloatFormat format = FloatFormat.of(precision);
    int perPe = size / Chip.PES_PER_MAB;
    StringBuilder text = new StringBuilder();
    for (int pe = 0; pe < Chip.PES_PER_MAB; pe++) {
      int first = pe * perPe;
      String words =
          Programs.payload(size + 1, row -> pack(format, matrix[(int) row], first, perPe));
      text.append("d set $lm0p%d %d %s|".formatted(pe, size + 1, words));
    }
    String convert = precision == Precision.HALF ? "hbfn/9" : precision.floatLetter() + "bfn";
    for (int row = 0; row < size; row += 4) {
      text.append(
          "%s $lm%dv $nowrite|%smwrite $aluf $ly%d|"
              .formatted(convert, 2 * row, precision.floatLetter(), row));
    }
    text.append("%s $lm%d $t|nop|".formatted(convert, 2 * size));
    text.append(
        precision == Precision.DOUBLE
            ? "dmmulu $ly $t $nowrite|dmfmad $ly $t $mauf $lls0"
            : precision.floatLetter() + "mmul $ly $t $lls0");
    long[] results = Programs.run(text + "|d get $lls0n0c0b0m0 1");
    FloatFormat result = precision == Precision.DOUBLE ? format : FloatFormat.SINGLE;
    for (int row = 0; row < size; row++) {
      long expected = 0;
      // Singles use the even columns only.
      for (int column = 0; column < size; column += precision == Precision.SINGLE ? 2 : 1) {
        expected += matrix[row][column] * vector[column];
      }
      int place = row / perPe * 128 + row % perPe * result.bits();
      assertThat(result.toDouble(results[place / 64] >> (64 - result.bits() - place % 64)))
          .isEqualTo(expected);
    }
  }

  private static long pack(FloatFormat format, long[] values, int first, int count) {
    long word = 0;
    for (int i = 0; i < count; i++) {
      long bits = format.roundFrom(FloatFormat.DOUBLE, Double.doubleToLongBits(values[first + i]));
      word |= bits << (Long.SIZE - (i + 1) * format.bits());
    }
    return word;
  }

  @Test
  void dumpsInTheVendorsFormats() {
    String program =
        "d set $llr0 1 s3f800000_2lfff0000000000000|d getf $lr0n1c1b2m3p1 1 # note|d get $llr0HERE 1|d geth $r0HERE 1"
            + "|d get $tHERE 1|d get $omr0HERE 1";
    assertThat(Programs.dump(program.replace("HERE", "n0c0b0m0p0"), Emulator.Options.DEFAULT))
        .extracting(DumpLine::text)
        .startsWith(
            "DEBUG-GREG0(n1c1b2m3p1,0):(1, 0) (0x3f800000, 0x00000002) #d getf $lr0n1c1b2m3p1 1 # note",
            "DEBUG-GREG0(n0c0b0m0p0,0):{(f:0.0078125, i:{{0x3F80,0x0},{0x0,0x2}}, v:0x3F80000000000002),"
                + " (f:-INF, i:{{0xFFF0,0x0},{0x0,0x0}}, v:0xFFF0000000000000)} #d get $llr0n0c0b0m0p0 1",
            "DEBUG-GREG0(n0c0b0m0p0,0):(1.75, 0) (0x3f80, 0x0000) #d geth $r0n0c0b0m0p0 1",
            "DEBUG-TREG(n0c0b0m0p0,0):(f:0, i:{{0x0,0x0},{0x0,0x0}}, v:0x0) #d get $ltn0c0b0m0p0 1",
            "DEBUG-OMR(n0c0b0m0p0,0):Mask{15} #d get $omr0n0c0b0m0p0 1");
  }
}
