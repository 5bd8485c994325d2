package dev.lockstep.flow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.lockstep.core.Png;
import dev.lockstep.core.TensorFile;
import dev.lockstep.flow.cases.Case;
import dev.lockstep.flow.cases.Mask;
import dev.lockstep.flow.cases.Parameters;
import dev.lockstep.flow.output.CentreLines;
import dev.lockstep.flow.output.Forces;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.DoubleSummaryStatistics;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds flows to published figures, and to exact solutions. */
class PhysicsTest {
  private static final Path GHIA =
      Path.of(System.getProperty("lockstep.root"), "../shared/data/ghia1982");

  private static Flow steady(Case kind, Setup setup) {
    Flow flow = kind.start(setup, Flows.cpu(2), Tuning.BEST);
    assertThat(Run.toSteadyState(flow).isSteady()).isTrue();
    return flow;
  }

  /** Ghia, Ghia and Shin, Journal of Computational Physics 48(3), 1982, tables I and II. */
  @ParameterizedTest
  @CsvSource({
    "100, 1, BGK, SINGLE",
    "400, 2, BGK, SINGLE",
    "1000, 3, BGK, SINGLE",
    "1000, 3, TRT, DOUBLE"
  })
  void theCavityHasThePublishedCentreLines(
      int reynolds, int column, Collision collision, Precision precision) {
    assumeTrue(Files.isDirectory(GHIA));
    Flow flow =
        steady(
            Case.CAVITY,
            Flows.setUp(Case.CAVITY, new Size(128, 128), reynolds, collision, precision));
    double[] u = TensorFile.read(GHIA.resolve("u-vertical-centreline.csv")).toDoubles();
    double[] v = TensorFile.read(GHIA.resolve("v-horizontal-centreline.csv")).toDoubles();
    assertThat(u).hasSize(17 * 4).hasSameSizeAs(v);
    for (int row = 0; row < u.length; row += 4) {
      assertThat(CentreLines.u(flow, u[row])).isCloseTo(u[row + column], within(0.02));
      boolean isMisprint = reynolds == 400 && v[row] == 0.9063;
      if (!isMisprint) {
        assertThat(CentreLines.v(flow, v[row])).isCloseTo(v[row + column], within(0.02));
      }
    }
  }

  /** Returns the speed over its mean, at a place from 0 to 1 across a square duct. */
  private static double duct(double y, double z) {
    double sum = 0;
    double mean = 0;
    for (int n = 1; n < 200; n += 2) {
      double k = n * Math.PI;
      sum += (1 - Math.cosh(k * (z - 0.5)) / Math.cosh(k / 2)) * Math.sin(k * y) / (k * k * k);
      mean += 2 * (1 - 2 * Math.tanh(k / 2) / k) / (k * k * k * k);
    }
    return sum / mean;
  }

  /** The relaxation time stays the same, so the speed falls with the cell's size. */
  private static double poiseuilleError(int cells, int dimensions, Collision collision) {
    Size size = new Size(4 * cells, cells, dimensions == 2 ? 1 : cells);
    Setup setup =
        Case.CHANNEL.setUp(new Parameters(size, 2, 0.2 / cells, collision, Precision.DOUBLE), null);
    Flow flow = Case.CHANNEL.start(setup, Flows.cpu(2), Tuning.BEST);
    Run run = new Run(flow, Long.MAX_VALUE, 1e-6);
    while (!run.isOver()) {
      run.proceed(Long.MAX_VALUE);
    }
    DoubleSummaryStatistics squares = new DoubleSummaryStatistics();
    new Size(1, size.y(), size.z())
        .forEach(
            (_, y, z) -> {
              double across = (y + 0.5) / cells;
              double exact =
                  dimensions == 2 ? 6 * across * (1 - across) : duct(across, (z + 0.5) / cells);
              squares.accept(
                  Math.pow(flow.velocity(2 * cells, y, z).x() / setup.speed() - exact, 2));
            });
    return Math.sqrt(squares.getAverage());
  }

  @ParameterizedTest
  @CsvSource({"2, BGK, 16", "2, TRT, 16", "3, BGK, 8", "3, TRT, 8"})
  void poiseuilleFlowConvergesAtSecondOrder(int dimensions, Collision collision, int cells) {
    double coarse = poiseuilleError(cells, dimensions, collision);
    double fine = poiseuilleError(2 * cells, dimensions, collision);
    assertThat(Math.log(coarse / fine) / Math.log(2)).isBetween(1.8, 2.3);
    assertThat(fine).isLessThan(0.01);
  }

  @Test
  void thePressureDropGivesTheViscosity() {
    Setup setup = Flows.setUp(Case.CHANNEL, new Size(96, 24), 10, Collision.TRT, Precision.DOUBLE);
    Flow flow = steady(Case.CHANNEL, setup);
    double gradient = (flow.pressure(32, 12, 0) - flow.pressure(64, 12, 0)) / 32;
    double exact = 12 * setup.viscosity() * setup.speed() / (24 * 24);
    assertThat(gradient / exact).isCloseTo(1, within(0.01));
  }

  /** Case 2D-1 of Schäfer and Turek (1996), whose drag coefficient is 5.58 and lift's 0.0106. */
  @Test
  void aCylinderHasThePublishedDrag(@TempDir Path folder) {
    Path file = folder.resolve("cylinder.png");
    Png.write(file, 1100, 410, pen -> pen.fillOval(150, 160, 100, 100));
    Parameters parameters =
        new Parameters(new Size(220, 82), 20, 0.05, Collision.TRT, Precision.SINGLE);
    Vector found =
        new Forces(steady(Case.CHANNEL, Case.CHANNEL.setUp(parameters, Mask.read(file))))
            .coefficients();
    assertThat(found.x()).isCloseTo(5.58, within(0.11));
    assertThat(found.y()).isCloseTo(0.0106, within(0.004));
  }

  @ParameterizedTest
  @CsvSource({"1, SINGLE, 1e-8", "1, DOUBLE, 1e-15", "14, SINGLE, 1e-8", "14, DOUBLE, 1e-15"})
  void aClosedBoxKeepsItsMass(int depth, Precision precision, double tolerance) {
    Setup setup = Flows.setUp(Case.CAVITY, new Size(37, 22, depth), 100, Collision.BGK, precision);
    Flow flow = Flow.start(setup, Flows.cpu(2));
    Random random = new Random(depth);
    flow.set((_, _, _) -> new Vector(random.nextDouble(), random.nextDouble(), 0).times(0.02));
    double mass = flow.mass();
    for (int steps : new int[] {1, 2, 2000}) {
      flow.advance(steps);
      assertThat(flow.mass() / mass).isCloseTo(1, within(tolerance));
    }
    assertThat(flow.velocity(18, 21, depth / 2).x()).isGreaterThan(0.05);
  }

  @Test
  void aWallThatSlidesFeelsTheShearStress() {
    Size size = new Size(200, 16);
    Geometry geometry = new Geometry(size);
    for (int x = 0; x < size.x(); x++) {
      boolean isMeasured = x >= 95 && x < 105;
      geometry.set(
          x, size.y(), 0, new Material.Wall(isMeasured ? "gauge" : "lid", new Vector(0.01, 0, 0)));
    }
    Setup setup = new Setup("slot", geometry, 1, 16, 0.01, Collision.TRT, Precision.DOUBLE);
    Flow flow = Flow.start(setup, Flows.cpu(1));
    Run.toSteadyState(flow);
    // With no net flow along the slot, the stress at the lid is four times Couette's. The links at
    // the gauge's ends also feel the pressure, which adds a part in 4 times the height.
    assertThat(flow.surface("gauge").force().x() / (10 * 4 * setup.viscosity() * 0.01 / 16))
        .isCloseTo(-1, within(0.02));
  }
}
