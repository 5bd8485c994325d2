package dev.lockstep.mncore2.tensor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockstep.core.Span;
import dev.lockstep.core.Tensor;
import dev.lockstep.mncore2.MnCore2;
import dev.lockstep.mncore2.judge.TestcaseWriter;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PlacementTest {
  private static Tensor counting(int... shape) {
    return Tensor.of(
        IntStream.range(0, Tensor.size(shape, Span.ofFile("test"))).asLongStream().toArray(),
        shape);
  }

  /** Element [13, 2] is in the low half of {@code $lm10} on PE 1, in every MAB. */
  @Test
  void anIndexIsAMixedRadixNumberOverTheFactors() {
    MnCore2 chip =
        new MnCore2()
            .load(Placement.parse("((4:3, 2_W:1, 4_PE:1), (3:1))@LM0 / Int"), counting(32, 3));
    assertThat(chip.read("LM0", 1, 11)).isEqualTo(13 * 3 + 2).isEqualTo(chip.read("LM0", 4093, 11));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "((8_MAB:2, 8_L1B, 2_MAB:1, 4_PE:1, 2_W:1))@LM1:64/Float",
        "((4_L2B:2, 4:8), (8:1, 2_W:1))@DRAM:0x100000/UInt",
        "(3, 5)/((4_PE), (2:1, 4_W:1); B@[MAB, 2_L2B:4])@GRF1/Half",
        "((3:2), (2:3); B@[2_W:1])@LM0/Int",
        "(7)/((2_W:2, 2:1, 2_W:1))@LM0/Short",
        "((2_L2B:2), (3:5), (5:1))@PDM/Double",
        "((8_L2B:1, 8_W:1))@LM0:4094/UByte"
      })
  void aLoadedTensorReadsBack(String text) {
    Placement placement = Placement.parse(text);
    Tensor array = counting(placement.layout().shape());
    Tensor back = new MnCore2().load(placement, array).read(placement);
    assertThat(back.shape()).isEqualTo(array.shape());
    assertThat(back.toDoubles()).isEqualTo(array.toDoubles());
    assertThat(
            Placement.parse(placement.layout() + "@" + placement.memory() + "/Byte")
                .layout()
                .axes())
        .isEqualTo(placement.layout().axes());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '=',
      textBlock =
          """
          ((4:1, 2_W:1))@LM0/Int      = the layout has shape 8, and the array 4
          ((4:1024))@LM0/Int          = reaches address 6144, and LM0 ends before 4096
          ((4:1))@GRF0:508/Int        = reaches address 514
          ((4_W:1))@LM0/Int           = reaches W 3, and the last is 1
          ((4_PE:2))@LM0/Int          = reaches PE 6
          ((4_PE:1))@DRAM/Int         = no PE, MAB or L1B
          ((2:1, 2:1))@LM0/Int        = elements 1 and 2
          ((4_L2B:1))@DRAM/Int        = elements 0 and 1
          ((4:1))@LM0:1/Int           = is even
          ((4_QPU:1))@LM0/Int         = :1:5: error: expected a level
          ((4:1)@LM0/Int              = :1:7: error: expected `)`
          ((4:1))@LM2/Int             = :1:9: error: expected a memory
          ((4:1))@LM0                 = the type of the elements is missing
          ((4:1))@LM0/Flot            = `Flot` is not an element type
          ((4096:1, 8192:1))@DRAM/Int = at most 16777216 elements
          """)
  void aLayoutThatDoesNotFitIsLocated(String text, String message) {
    assertThatThrownBy(() -> new MnCore2().load(Placement.parse(text), counting(4)))
        .hasMessageStartingWith("<layout>:1:")
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource({
    "Int, 1.5",
    "UInt, -1",
    "Byte, 128",
    "Float, 1e39",
    "Half, 1e10",
    "E4M3, 1000",
    "Double, NaN"
  })
  void aNumberThatTheTypeCannotHoldIsRefused(String type, double value) {
    assertThatThrownBy(
            () ->
                new MnCore2()
                    .load(
                        Placement.parse("((2:1))@LM0/" + type), Tensor.of(new double[] {0, value})))
        .hasMessageContainingAll("element [1] is", "type " + type + " cannot hold");
  }

  @ParameterizedTest
  @CsvSource({
    "Float, 0.1, 3dcccccd",
    "Half, 1.5, 3f000000",
    "Half, -1.0009765625, be000000",
    "E4M3, 0.3, 2a000000",
    "E5M2, -Infinity, fc000000",
    "Short, -2, fffe0000"
  })
  void numbersAreRoundedToNearest(String type, double value, String word) {
    MnCore2 chip =
        new MnCore2().load(Placement.parse("((1:1))@LM0/" + type), Tensor.of(new double[] {value}));
    assertThat(Long.toHexString(chip.read("LM0", 0, 0))).isEqualTo(word);
  }

  @Test
  void inputsOfATestcaseMayNotOverlap() {
    TestcaseWriter writer =
        new TestcaseWriter().input(Placement.parse("((4:1))@LM0/Long"), counting(4));
    assertThatThrownBy(() -> writer.input(Placement.parse("((4_PE:1))@LM0:6/Long"), counting(4)))
        .hasMessageContaining("lies over another at address 6");
  }
}
