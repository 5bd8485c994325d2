package dev.lockstep.flow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockstep.core.InputException;
import dev.lockstep.flow.cases.Case;
import dev.lockstep.flow.cases.Parameters;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What cannot work is refused at the start, and what diverges is found. */
class RefusalsTest {
  private static Setup cavity(int side, double reynolds, double speed) {
    return Case.CAVITY.setUp(
        new Parameters(new Size(side, side), reynolds, speed, Collision.BGK, Precision.SINGLE),
        null);
  }

  @Test
  void unstableParametersComeWithTheirCure() {
    assertThatThrownBy(() -> cavity(32, 100_000, 0.1))
        .hasMessageContainingAll("cannot be stable", "312.5 times as wide", "lower Re to 320");
    assertThatThrownBy(() -> cavity(32, 100, 0.5)).hasMessageContainingAll("sound", "below 0.4");
    assertThatThrownBy(() -> cavity(32, Double.NaN, 0.1)).hasMessageContaining("must be above 0");
  }

  @Test
  void aLatticeTooLargeComesWithOneThatFits() {
    assertThatThrownBy(() -> cavity(1_000_000, 100, 0.1))
        .hasMessageContainingAll("GiB of memory", "use at most");
    assertThatThrownBy(() -> new Geometry(new Size(Size.MOST, Size.MOST, Size.MOST)))
        .hasMessageContaining("use at most");
    assertThatThrownBy(() -> new Size(0, 4)).hasMessageContaining("from 1 to");
  }

  @Test
  void aGeometryHasItsLimits() {
    Geometry geometry = new Geometry(new Size(4, 4));
    assertThatThrownBy(() -> geometry.set(5, 0, 0, Material.WALL))
        .hasMessageContaining("outside 4 x 4");
    assertThatThrownBy(() -> geometry.set(-1, 0, 0, Material.FLUID))
        .hasMessageContaining("outside 4 x 4");
    assertThatThrownBy(() -> new Material.Outlet(new Vector(1, 1, 0), 1))
        .hasMessageContaining("unit normal");
    assertThatThrownBy(
            () ->
                IntStream.range(0, Geometry.MOST_MATERIALS)
                    .forEach(i -> geometry.set(0, 0, 0, new Material.Wall("" + i, Vector.ZERO))))
        .hasMessageContaining("at most 65536");
  }

  private static String failure(Flow flow, int batch, int steps) {
    try {
      while (flow.steps() < steps) {
        flow.advance(batch);
        flow.check();
      }
      return "none";
    } catch (InputException e) {
      return e.getMessage();
    }
  }

  @Test
  void divergenceIsDatedAndPlacedTheSameWheneverItIsNoticed() {
    Setup setup = cavity(64, 6000, 0.1);
    Flow watched = Flow.start(setup, Flows.cpu(1));
    String message = failure(watched, 1, 5000);
    assertThat(message)
        .contains("diverged at step " + watched.steps() + ", first in cell (", "times as wide");
    assertThat(failure(Flow.start(setup, Flows.cpu(2)), 5000, 5000)).isEqualTo(message);
    assertThatThrownBy(() -> watched.velocity(0, 0, 0)).hasMessage(message);
  }
}
