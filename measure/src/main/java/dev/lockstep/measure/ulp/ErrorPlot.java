package dev.lockstep.measure.ulp;

import dev.lockstep.core.InputException;
import dev.lockstep.core.Png;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.geom.Line2D;
import java.awt.geom.Rectangle2D;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Path;
import java.util.IntSummaryStatistics;
import java.util.stream.IntStream;

/**
 * Draws the worst error against the size of the first argument: positive arguments upward and
 * negative ones downward. Sizes at which the error is next to nothing are left out at both ends.
 */
public final class ErrorPlot {
  private static final int WIDTH = 960;
  private static final int HEIGHT = 540;
  private static final int MARGIN = 70;
  private static final int MIDDLE = HEIGHT / 2;
  private static final int TICKS = 4;
  private static final int BINS = 1 << (Precision.BIN_BITS - 1);
  private static final double NEGLIGIBLE = 0.005;
  private static final Color BAR = new Color(0x2a6fb0);
  private static final Color ALARM = new Color(0xc8372d);

  private final Accuracy accuracy;
  private final Graphics2D pen;
  private final int first;
  private final int count;

  /** The error at the edge of the plot. */
  private final double top;

  private ErrorPlot(Accuracy accuracy, Graphics2D pen) {
    this.accuracy = accuracy;
    this.pen = pen;
    double most =
        IntStream.range(0, 2 * BINS)
            .mapToDouble(accuracy::worstOfBin)
            .filter(Double::isFinite)
            .max()
            .orElse(0);
    top = Math.pow(2, Math.ceil(Math.log(Math.clamp(most, 1, 0x1p1000)) / Math.log(2)));
    IntSummaryStatistics shown =
        IntStream.range(0, 2 * BINS)
            .filter(bin -> most == 0 || accuracy.worstOfBin(bin) > NEGLIGIBLE * most)
            .map(bin -> bin % BINS)
            .summaryStatistics();
    first = shown.getMin();
    count = shown.getMax() + 1 - first;
  }

  /**
   * Writes a PNG file.
   *
   * @throws InputException if it cannot be written, or Java cannot draw on this system
   */
  public static void write(Path file, String title, Accuracy accuracy) {
    Png.write(file, WIDTH, HEIGHT, pen -> new ErrorPlot(accuracy, pen).draw(title));
  }

  private void draw(String title) {
    // Bars that are thinner than a pixel must not fade.
    pen.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_OFF);
    pen.setRenderingHint(
        RenderingHints.KEY_TEXT_ANTIALIASING, RenderingHints.VALUE_TEXT_ANTIALIAS_ON);
    axes();
    for (int bin = first; bin < first + count; bin++) {
      bar(bin, 1);
      bar(bin + BINS, -1);
    }
    bar(accuracy.precision().bin(accuracy.worst().x()), Math.copySign(1, accuracy.worst().x()));
    Png.label(pen, title, WIDTH / 2.0, MARGIN / 2.0, 0.5);
    Png.label(pen, "ULP, x > 0", MARGIN, MARGIN - 8, 0);
    Png.label(pen, "ULP, x < 0", MARGIN, HEIGHT - MARGIN - 8, 0);
    Png.label(pen, "|x|", WIDTH / 2.0, HEIGHT - MARGIN / 3.0, 0.5);
  }

  private void axes() {
    for (int tick = -TICKS; tick <= TICKS; tick++) {
      double y = y(top * tick / TICKS);
      pen.setColor(Color.LIGHT_GRAY);
      pen.draw(new Line2D.Double(MARGIN, y, WIDTH - MARGIN, y));
      Png.label(pen, brief(top * Math.abs(tick) / TICKS), MARGIN - 6, y + 5, 1);
    }
    for (int bin = first; bin < first + count; bin += Math.ceilDiv(count, 2 * TICKS)) {
      pen.setColor(Color.LIGHT_GRAY);
      pen.draw(new Line2D.Double(x(bin), MARGIN, x(bin), HEIGHT - MARGIN));
      Png.label(pen, brief(accuracy.precision().binStart(bin)), x(bin), HEIGHT - MARGIN + 20, 0.5);
    }
  }

  private void bar(int bin, double direction) {
    double error = accuracy.worstOfBin(bin);
    double end = y(direction * Math.min(error, top));
    pen.setColor((error == accuracy.worst().error() || error > top) ? ALARM : BAR);
    pen.fill(
        new Rectangle2D.Double(
            x(bin % BINS),
            Math.min(end, MIDDLE),
            Math.max(1, x(1) - x(0)),
            Math.abs(end - MIDDLE)));
  }

  private double x(int bin) {
    return MARGIN + (WIDTH - 2.0 * MARGIN) * (bin - first) / count;
  }

  private double y(double error) {
    return MIDDLE - (MIDDLE - MARGIN) * (error / top);
  }

  private static String brief(double value) {
    return Double.isFinite(value)
        ? new BigDecimal(value, new MathContext(3)).toString()
        : Double.toString(value);
  }
}
