package dev.lockstep.measure.ulp;

import dev.lockstep.core.InputException;
import dev.lockstep.core.Png;
import dev.lockstep.flow.Figures;
import java.awt.Color;
import java.nio.file.Path;
import java.util.IntSummaryStatistics;
import java.util.stream.IntStream;
import org.knowm.xchart.XYChart;
import org.knowm.xchart.XYSeries;
import org.knowm.xchart.style.markers.SeriesMarkers;

/**
 * Draws the worst error against the size of the first argument: positive arguments upward and
 * negative ones downward. Sizes at which the error is next to nothing are left out at both ends.
 */
public final class ErrorPlot {
  private static final int WIDTH = 960;
  private static final int HEIGHT = 540;
  private static final int BINS = 1 << (Precision.BIN_BITS - 1);
  private static final double NEGLIGIBLE = 0.005;
  private static final Color LINE = new Color(0x2a6fb0);
  private static final Color ALARM = new Color(0xc8372d);

  private ErrorPlot() {}

  /**
   * Writes a PNG file.
   *
   * @throws InputException if it cannot be written, or Java cannot draw on this system
   */
  public static void write(Path file, String title, Accuracy accuracy) {
    Png.write(file, WIDTH, HEIGHT, pen -> chart(title, accuracy).paint(pen, WIDTH, HEIGHT));
  }

  private static XYChart chart(String title, Accuracy accuracy) {
    double most =
        IntStream.range(0, 2 * BINS)
            .mapToDouble(accuracy::worstOfBin)
            .filter(Double::isFinite)
            .max()
            .orElse(0);
    // Infinite errors are drawn at this edge.
    double top = Math.scalb(2.0, Math.getExponent(Math.nextDown(Math.clamp(most, 1, 0x1p1000))));
    IntSummaryStatistics shown =
        IntStream.range(0, 2 * BINS)
            .filter(bin -> most == 0 || accuracy.worstOfBin(bin) > NEGLIGIBLE * most)
            .map(bin -> bin % BINS)
            .summaryStatistics();
    XYChart chart = axes(title, accuracy.precision(), top);
    int[] bins = IntStream.rangeClosed(shown.getMin(), shown.getMax() + 1).toArray();
    for (int sign : new int[] {1, -1}) {
      int first = sign > 0 ? 0 : BINS;
      chart
          .addSeries(
              "sign " + sign,
              IntStream.of(bins).asDoubleStream().toArray(),
              IntStream.of(bins)
                  .map(bin -> first + Math.min(bin, shown.getMax()))
                  .mapToDouble(bin -> sign * Math.min(accuracy.worstOfBin(bin), top))
                  .toArray())
          .setXYSeriesRenderStyle(XYSeries.XYSeriesRenderStyle.Step)
          .setMarker(SeriesMarkers.NONE)
          .setLineColor(LINE)
          .setLineWidth(1);
    }
    Sample worst = accuracy.worst();
    int bin = accuracy.precision().bin(worst.x());
    chart
        .addSeries(
            "worst",
            new double[] {bin % BINS + 0.5},
            new double[] {(bin < BINS ? 1 : -1) * Math.clamp(worst.error(), 0, top)})
        .setMarker(SeriesMarkers.CIRCLE)
        .setMarkerColor(ALARM);
    return chart;
  }

  private static XYChart axes(String title, Precision precision, double top) {
    XYChart chart = new XYChart(WIDTH, HEIGHT);
    chart.setTitle(title);
    chart.setXAxisTitle("|x|");
    chart.setYAxisTitle("ULP, up for x > 0 and down for x < 0");
    chart
        .getStyler()
        .setYAxisMin(-top)
        .setYAxisMax(top)
        .setxAxisTickLabelsFormattingFunction(
            bin ->
                (bin < 0 || bin >= BINS) ? " " : Figures.brief(precision.binStart(bin.intValue())))
        .setyAxisTickLabelsFormattingFunction(
            error -> (error < 0 ? " " : "") + Figures.brief(Math.abs(error)))
        .setChartBackgroundColor(Color.WHITE)
        .setLegendVisible(false);
    return chart;
  }
}
