package dev.lockstep.flow;

import dev.lockstep.core.InputException;
import java.util.Locale;

/** Refuses a lattice that would not fit, before any of it is allocated. */
public final class Footprint {
  /** What the JVM needs on its heap beside the arrays. */
  private static final long RESERVE_BYTES = 64 << 20;

  /** Indices have 30 bits, and an array holds two populations of each cell, with a margin. */
  static final long MOST_CELLS = 500_000_000;

  private Footprint() {}

  /**
   * Checks the least that a size needs.
   *
   * @throws InputException with a size that would fit
   */
  public static void check(Size size, Precision precision) {
    check(size, precision, Box.of(size).grown(size.lattice().dimensions()).cells());
  }

  /** Checks a lattice that has {@code stored} cells with its margins. */
  static void check(Size size, Precision precision, long stored) {
    double perCell = bytesOfCell(size, precision) + Character.BYTES;
    double needed = stored * perCell;
    double room = (double) (Runtime.getRuntime().maxMemory() - RESERVE_BYTES);
    if (needed <= room && stored <= MOST_CELLS) {
      return;
    }
    int dimensions = size.lattice().dimensions();
    double fitting = 0.95 * Math.min(room / perCell, MOST_CELLS) / stored;
    double scale = Math.pow(Math.max(0, fitting), 1.0 / dimensions);
    Size smaller =
        new Size(scaled(size.x(), scale), scaled(size.y(), scale), scaled(size.z(), scale));
    if (stored > MOST_CELLS) {
      throw Refusal.of(
          "memory",
          "%s needs %s of memory, and has more than the limit of %s million cells"
              .formatted(size, show(needed), MOST_CELLS / 1_000_000),
          "use at most " + smaller);
    }
    throw Refusal.of(
        "memory",
        "%s needs %s of memory, and Java may use %s".formatted(size, show(needed), show(room)),
        "use at most %s%s, or allow more with LOCKSTEP_JAVA_OPTIONS=-Xmx%sg"
            .formatted(
                smaller,
                precision == Precision.DOUBLE ? ", or single precision" : "",
                (long) Math.ceil((1.05 * needed + RESERVE_BYTES) / (1 << 30))));
  }

  static void checkDevice(Setup setup, long stored, long deviceBytes) {
    double needed = (double) stored * bytesOfCell(setup.size(), setup.precision());
    if (needed > deviceBytes) {
      throw Refusal.of(
          "memory",
          "%s needs %s of memory, and the device has %s"
              .formatted(setup.size(), show(needed), show((double) deviceBytes)),
          "use a smaller lattice, or target cpu");
    }
  }

  /** Returns the size of a cell's populations and its material. */
  private static int bytesOfCell(Size size, Precision precision) {
    return size.lattice().velocities() * precision.bytes() + Character.BYTES;
  }

  private static int scaled(int cells, double scale) {
    return Math.max(1, (int) (cells * scale));
  }

  private static String show(double bytes) {
    return String.format(Locale.ROOT, "%,.1f GiB", bytes / (1 << 30));
  }
}
