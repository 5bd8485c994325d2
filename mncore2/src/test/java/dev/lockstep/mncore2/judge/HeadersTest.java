package dev.lockstep.mncore2.judge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockstep.core.InputException;
import dev.lockstep.core.Source;
import dev.lockstep.core.Tensor;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.mncore2.tensor.Placement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HeadersTest {
  private static final Tensor THREE = Tensor.of(new long[] {1, 2, 3});
  private static final String TEXT =
      new TestcaseWriter()
          .input(Placement.parse("((3:2))@LM1:40 / Long"), THREE)
          .output(Placement.parse("(3)/((2:1, 2_W:1))@DRAM:64 / Int"), THREE, new Tolerance(0.5, 0))
          .text();

  private static Testcase parse(String text) {
    return Testcase.parse(Source.of("testcase", text));
  }

  /** The contest's headers have no base address, and no shape even if the layout is padded. */
  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n", "\n\n# 入力\n"})
  void addressesAndShapesComeFromTheLines(String lineEnd) {
    Testcase testcase = parse(TEXT.replace("(3)/", "").replace("\n", lineEnd));
    Placement input = testcase.inputPlacements().getFirst();
    Placement output = testcase.outputPlacements().getFirst();
    assertThat(input.layout()).hasToString("((3:2))");
    assertThat(input.address()).isEqualTo(40);
    assertThat(output.memory()).isEqualTo(Memory.DRAM);
    assertThat(output.address()).isEqualTo(64);
    assertThat(output.layout().shape()).containsExactly(3);
    assertThat(testcase.tolerances()).containsExactly(new Tolerance(0.5, 0));
  }

  @Test
  void aHeaderThatDoesNotFitIsNamed() {
    assertThatThrownBy(() -> parse(TEXT.replace("((3:2))", "((2:2))")).inputPlacements())
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("testcase:1:", "no room for a tensor of 3");
    assertThatThrownBy(() -> parse(TEXT.substring(TEXT.indexOf('\n') + 1)).inputPlacements())
        .isInstanceOf(InputException.class)
        .hasMessageContaining("has no layout");
  }
}
