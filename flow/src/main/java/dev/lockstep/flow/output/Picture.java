package dev.lockstep.flow.output;

import dev.lockstep.core.Png;
import dev.lockstep.flow.Figures;
import dev.lockstep.flow.Flow;
import dev.lockstep.flow.Setup;
import dev.lockstep.flow.Size;
import dev.lockstep.flow.Vector;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.geom.Path2D;
import java.awt.image.BufferedImage;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** Draws a flow's speed as colour, with streamlines. A 3-D flow shows its middle plane along z. */
public final class Picture {
  /** The picture of the flow has about this many pixels, and neither side more than the longest. */
  private static final double PIXELS = 700_000;

  private static final int LONGEST_SIDE = 1600;
  private static final int LEAST_WIDTH = 560;
  private static final int MARGIN = 16;
  private static final int LEGEND = 44;
  private static final int BAR_WIDTH = 180;
  private static final double ARROW = 5;
  private static final Color SOLID = new Color(0x8c8c8c);
  private static final Color LINE = new Color(255, 255, 255, 170);

  /** From slow to fast, and brighter all the way, so that it reads in grey too. */
  private static final int[] COLOURS = {0x141a46, 0x24559a, 0x1f9a9a, 0x7cc45c, 0xf4d03f};

  private final Flow flow;
  private final Probe probe;
  private final double scale;
  private final int width;
  private final int height;

  private Picture(Flow flow) {
    this.flow = flow;
    probe = new Probe(flow);
    Size size = flow.setup().size();
    scale =
        Math.min(
            Math.sqrt(PIXELS / size.x() / size.y()),
            (double) LONGEST_SIDE / Math.max(size.x(), size.y()));
    width = Math.max(1, (int) (size.x() * scale));
    height = Math.max(1, (int) (size.y() * scale));
  }

  /** Writes a PNG file. */
  public static void write(Path file, Flow flow) {
    flow.check();
    Picture picture = new Picture(flow);
    Png.write(
        file,
        Math.max(picture.width, LEAST_WIDTH) + 2 * MARGIN,
        picture.height + 2 * MARGIN + LEGEND,
        picture::draw);
  }

  private void draw(Graphics2D pen) {
    double[] speeds = new double[width * height];
    Arrays.setAll(speeds, pixel -> speedAt(pixel % width, pixel / width));
    double fastest = Math.max(Arrays.stream(speeds).max().orElse(0), Double.MIN_NORMAL);
    BufferedImage field = new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB);
    int[] pixels =
        Arrays.stream(speeds)
            .mapToInt(speed -> speed < 0 ? SOLID.getRGB() : colour(speed / fastest))
            .toArray();
    field.setRGB(0, 0, width, height, pixels, 0, width);
    legend(pen, fastest);
    pen.translate(MARGIN, MARGIN + height);
    pen.scale(1, -1);
    pen.drawImage(field, 0, 0, null);
    pen.setColor(LINE);
    new Streamlines(probe, scale).trace().forEach(line -> draw(pen, line));
  }

  /** Returns -1 where there is no fluid. */
  private double speedAt(int column, int row) {
    double x = (column + 0.5) / scale;
    double y = (row + 0.5) / scale;
    return probe.isFluid(x, y) ? probe.velocity(x, y).length() : -1;
  }

  private static int colour(double part) {
    double place = part * (COLOURS.length - 1);
    int low = Math.min((int) place, COLOURS.length - 2);
    int mixed = 0;
    for (int shift = 0; shift < 3 * Byte.SIZE; shift += Byte.SIZE) {
      int from = COLOURS[low] >> shift & 0xff;
      int to = COLOURS[low + 1] >> shift & 0xff;
      mixed |= (int) Math.round(from + (to - from) * (place - low)) << shift;
    }
    return mixed;
  }

  private static void draw(Graphics2D pen, List<Vector> line) {
    Path2D path = new Path2D.Double();
    path.moveTo(line.getFirst().x(), line.getFirst().y());
    line.forEach(point -> path.lineTo(point.x(), point.y()));
    Vector tip = line.get(line.size() / 2 + 2);
    Vector tail = line.get(line.size() / 2 - 2);
    double back = Math.atan2(tail.y() - tip.y(), tail.x() - tip.x());
    for (double angle : new double[] {back - 0.5, back + 0.5}) {
      path.moveTo(tip.x(), tip.y());
      path.lineTo(tip.x() + ARROW * Math.cos(angle), tip.y() + ARROW * Math.sin(angle));
    }
    pen.draw(path);
  }

  private void legend(Graphics2D pen, double fastest) {
    Setup setup = flow.setup();
    int top = height + 2 * MARGIN;
    int left = Math.max(width, LEAST_WIDTH) + MARGIN - BAR_WIDTH;
    for (int x = 0; x < BAR_WIDTH; x++) {
      pen.setColor(new Color(colour(x / (BAR_WIDTH - 1.0))));
      pen.fillRect(left + x, top, 1, MARGIN - 4);
    }
    pen.setColor(Color.BLACK);
    pen.drawString(
        setup.name() + ", Re " + Figures.brief(setup.reynolds()), MARGIN, top + MARGIN - 4);
    pen.drawString(setup.size() + " cells, step " + flow.steps(), MARGIN, top + 2 * MARGIN - 2);
    Png.label(pen, "0", left, top + 2 * MARGIN - 2, 0);
    Png.label(pen, "speed", left + BAR_WIDTH / 2.0, top + 2 * MARGIN - 2, 0.5);
    Png.label(pen, Figures.brief(fastest), left + BAR_WIDTH, top + 2 * MARGIN - 2, 1);
  }
}
