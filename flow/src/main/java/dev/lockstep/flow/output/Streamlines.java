package dev.lockstep.flow.output;

import dev.lockstep.flow.Size;
import dev.lockstep.flow.Vector;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Traces evenly spaced streamlines, after Jobard and Lefer (1997): a line starts where there is
 * room, and ends where it comes close to another. Lengths are in pixels, with y upward.
 */
final class Streamlines {
  /**
   * Lines end in a square of this side that another has crossed, and start two squares from all.
   */
  private static final double SQUARE = 9;

  private static final double STRIDE = 1.5;
  private static final int LEAST_POINTS = 24;

  /** A slower flow's direction is rounding noise. */
  private static final double LEAST_SPEED = 1e-6;

  private final Probe probe;
  private final double scale;
  private final int columns;
  private final int rows;
  private final BitSet crossed = new BitSet();

  /** Takes the number of pixels for a cell. */
  Streamlines(Probe probe, double scale) {
    this.probe = probe;
    this.scale = scale;
    Size size = probe.flow().setup().size();
    columns = (int) (size.x() * scale / SQUARE) + 1;
    rows = (int) (size.y() * scale / SQUARE) + 1;
  }

  /** Returns the lines, each with its points in the direction of the flow. */
  List<List<Vector>> trace() {
    List<List<Vector>> lines = new ArrayList<>();
    List<Integer> seeds = new ArrayList<>(IntStream.range(0, columns * rows).boxed().toList());
    // Starting from the middle gives the longest lines the first choice.
    seeds.sort(Comparator.comparingInt(seed -> Math.abs(seed % columns - columns / 2)));
    for (int seed : seeds) {
      int row = seed / columns;
      Vector start = new Vector(seed % columns + 0.5, row + 0.5, 0).times(SQUARE);
      if (hasRoom(seed)) {
        BitSet own = new BitSet();
        List<Vector> ahead = follow(start, STRIDE, own);
        List<Vector> line = new ArrayList<>(follow(start, -STRIDE, own).reversed());
        line.addAll(ahead);
        if (line.size() >= LEAST_POINTS) {
          crossed.or(own);
          lines.add(line);
        }
      }
    }
    return lines;
  }

  private boolean hasRoom(int square) {
    return IntStream.of(square - columns, square, square + columns)
        .allMatch(
            middle -> crossed.get(Math.max(0, middle - 1), Math.max(0, middle + 2)).isEmpty());
  }

  private int square(Vector point) {
    return ((int) (point.y() / SQUARE)) * columns + (int) (point.x() / SQUARE);
  }

  private List<Vector> follow(Vector start, double stride, BitSet own) {
    List<Vector> points = new ArrayList<>();
    int last = square(start);
    int stayed = 0;
    for (Vector point = start; probe.isFluid(point.x() / scale, point.y() / scale); ) {
      int square = square(point);
      stayed = square == last ? stayed + 1 : 0;
      points.add(point);
      if (stayed > 2 * SQUARE / STRIDE
          || (square != last && (crossed.get(square) || own.get(square)))) {
        break;
      }
      own.set(square);
      last = square;
      point = point.plus(direction(point.plus(direction(point).times(stride / 2))).times(stride));
    }
    return stayed == points.size() ? List.of() : points;
  }

  private Vector direction(Vector point) {
    Vector velocity = probe.velocity(point.x() / scale, point.y() / scale);
    double speed = Math.hypot(velocity.x(), velocity.y());
    return speed < LEAST_SPEED
        ? Vector.ZERO
        : new Vector(velocity.x(), velocity.y(), 0).times(1 / speed);
  }
}
