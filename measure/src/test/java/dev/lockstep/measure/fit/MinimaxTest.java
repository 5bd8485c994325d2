package dev.lockstep.measure.fit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.lockstep.compiler.Program;
import dev.lockstep.measure.Real;
import java.io.IOException;
import java.io.InputStream;
import org.junit.jupiter.api.Test;

class MinimaxTest {
  /** Chebyshev's theorem: x^5 less the best quartic is T5 / 16 = x^5 - 5/4 x^3 + 5/16 x. */
  @Test
  void findsChebyshevsPolynomial() {
    Minimax.Polynomial best = new Minimax(-1, 1, x -> x.power(5), _ -> 1).fit(4, x -> x);

    assertThat(best.coefficients().stream().mapToDouble(x -> x).toArray())
        .containsExactly(new double[] {0, -5.0 / 16, 0, 5.0 / 4, 0}, within(1e-3));
    assertThat(best.error()).isCloseTo(1.0 / 16, within(1e-4));
  }

  /** The best line for e^x on [0, 1] is parallel to the chord. */
  @Test
  void findsTheBestLine() {
    double slope = Math.E - 1;
    Minimax.Polynomial best = new Minimax(0, 1, Real::exp, _ -> 1).fit(1, x -> x);

    assertThat(best.coefficients().getLast()).isCloseTo(slope, within(1e-3));
    assertThat(best.error()).isCloseTo((1 - slope + slope * Math.log(slope)) / 2, within(1e-3));
  }

  @Test
  void theLibraryHasTheFittersCoefficients() throws IOException {
    try (InputStream file = Program.class.getResourceAsStream("library/fitted.cl")) {
      assertThat(new String(file.readAllBytes(), UTF_8)).isEqualTo(Coefficients.text());
    }
  }
}
