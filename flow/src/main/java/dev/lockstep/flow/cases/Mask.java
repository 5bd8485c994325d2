package dev.lockstep.flow.cases;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Png;
import dev.lockstep.core.Span;
import dev.lockstep.flow.Geometry;
import dev.lockstep.flow.Size;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.image.BufferedImage;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.stream.IntStream;

/** A picture of obstacles: dark is solid, and light or transparent is fluid. */
public final class Mask {
  public static final int MOST_PIXELS = 1 << 28;

  /** Perceived brightness, in thousandths of red, green and blue. */
  private static final int[] LUMA = {299, 587, 114};

  private static final int FULL = 255;

  private final Path file;
  private final int width;
  private final int height;

  /** By rows from the bottom, as a flow's y is. */
  private final BitSet dark = new BitSet();

  private Mask(Path file, BufferedImage image) {
    this.file = file;
    width = image.getWidth();
    height = image.getHeight();
    // Drawing keeps a grey image's own values, which getRGB would brighten.
    BufferedImage line = new BufferedImage(width, 1, BufferedImage.TYPE_INT_RGB);
    Graphics2D pen = line.createGraphics();
    int[] colours = new int[width];
    for (int y = 0; y < height; y++) {
      pen.drawImage(image.getSubimage(0, height - 1 - y, width, 1), 0, 0, Color.WHITE, null);
      line.getRaster().getDataElements(0, 0, width, 1, colours);
      for (int x = 0; x < width; x++) {
        dark.set(y * width + x, isDark(colours[x]));
      }
    }
  }

  private static boolean isDark(int colour) {
    int luma =
        LUMA[0] * (colour >> 16 & FULL)
            + LUMA[1] * (colour >> 8 & FULL)
            + LUMA[2] * (colour & FULL);
    return luma < 500 * FULL;
  }

  /**
   * Reads a PNG file.
   *
   * @throws InputException if it cannot be read, or is too large
   */
  public static Mask read(Path file) {
    return new Mask(file, Png.read(file, MOST_PIXELS));
  }

  /** Returns the size that has a cell for each pixel. */
  public Size size() {
    return new Size(width, height);
  }

  /**
   * Stretches it over a lattice. Fluid with no way to the right edge counts as solid, so an outline
   * is as good as a filled shape.
   */
  Geometry.Shape solidsIn(Size size) {
    int columns = size.x();
    BitSet open = new BitSet();
    new Size(columns, size.y())
        .forEach((x, y, _) -> open.set(y * columns + x, !isMostlyDark(x, y, size)));
    BitSet reached = reachedFromTheRight(open, columns, size.y());
    if (IntStream.range(0, size.y()).noneMatch(y -> reached.get(y * columns))) {
      throw new InputException(
          Diagnostic.error(
                  Span.ofFile(file.toString()),
                  "mask",
                  "at " + size + " no fluid gets from the left edge to the right")
              .withFix(
                  "dark is solid, and light or transparent is fluid; leave no frame around the picture"));
    }
    return (x, y, _) -> !reached.get(y * columns + x);
  }

  private boolean isMostlyDark(int x, int y, Size size) {
    int left = (int) ((x + (size.x() > width ? 0.5 : 0)) * width / size.x());
    int bottom = (int) ((y + (size.y() > height ? 0.5 : 0)) * height / size.y());
    int right = Math.max(left + 1, (int) ((x + 1L) * width / size.x()));
    int top = Math.max(bottom + 1, (int) ((y + 1L) * height / size.y()));
    int balance = 0;
    for (int row = bottom; row < top; row++) {
      for (int column = left; column < right; column++) {
        balance += dark.get(row * width + column) ? 1 : -1;
      }
    }
    return balance >= 0;
  }

  /** Floods a front at a time, which needs memory only for its length. */
  private static BitSet reachedFromTheRight(BitSet open, int columns, int rows) {
    BitSet reached = new BitSet();
    int[] candidates = IntStream.range(0, rows).map(y -> y * columns + columns - 1).toArray();
    while (candidates.length > 0) {
      IntStream.Builder next = IntStream.builder();
      for (int cell : candidates) {
        if (cell >= 0 && open.get(cell) && !reached.get(cell)) {
          reached.set(cell);
          int x = cell % columns;
          next.add(cell - columns)
              .add(cell + columns)
              .add(x > 0 ? cell - 1 : -1)
              .add(x < columns - 1 ? cell + 1 : -1);
        }
      }
      candidates = next.build().toArray();
    }
    return reached;
  }
}
