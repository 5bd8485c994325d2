package dev.lockstep.core;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FloatTextTest {
  /** The expected texts are those of C's printf and Python's repr. */
  @ParameterizedTest
  @CsvSource({
    "0.0001, 0.0001, 0.0001",
    "0.00001234567, 1.23457e-05, 1.234567e-05",
    "100000, 100000, 100000.0",
    "999999.5, 1e+06, 999999.5",
    "1234565, 1.23456e+06, 1234565.0",
    "1e16, 1e+16, 1e+16",
    "-1.5e300, -1.5e+300, -1.5e+300",
    "-0.0, -0, -0.0",
    "-Infinity, -inf, -inf"
  })
  void writesAsOtherToolsDo(double value, String general, String shortest) {
    assertThat(FloatText.general(value)).isEqualTo(general);
    assertThat(FloatText.shortest(value)).isEqualTo(shortest);
  }
}
