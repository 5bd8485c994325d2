package dev.lockstep.bench.flow;

import dev.lockstep.compiler.Program;
import dev.lockstep.compiler.run.Buffers;
import dev.lockstep.compiler.run.Grid;
import dev.lockstep.flow.Precision;
import dev.lockstep.flow.Size;
import dev.lockstep.targets.Buffer;
import dev.lockstep.targets.CompiledKernel;
import dev.lockstep.targets.Device;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The usual cavity kernel, tuned for a driver on the CPU: two padded grids with pull streaming,
 * pointers that do not alias, no early return, and a work-group for each row. Walls and lid have
 * their velocity overwritten before the collision.
 */
final class TwoGrids {
  private static final int PADDING = 32;
  private static final int STAGGER = 96;

  private TwoGrids() {}

  static Rival start(Device device, Size size, Precision precision) {
    boolean isFlat = size.z() == 1;
    int pitch = size.x() + PADDING;
    int plane = isFlat ? 0 : pitch * (size.y() + 2);
    int sheet = pitch * (size.y() + 2) * (isFlat ? 1 : size.z() + 2) + STAGGER;
    int first = plane + pitch + PADDING / 2;
    int[] materials = new int[sheet];
    size.forEach(
        (x, y, z) -> {
          boolean isWall =
              x == 0 || x == size.x() - 1 || y == 0 || (!isFlat && (z == 0 || z == size.z() - 1));
          materials[first + z * plane + y * pitch + x] = y == size.y() - 1 ? 2 : isWall ? 1 : 0;
        });
    String text =
        "typedef %s real;\n#define CELL (%d + get_global_id(2) * %d + get_global_id(1) * %d + get_global_id(0))\n"
                .formatted(precision == Precision.SINGLE ? "float" : "double", first, plane, pitch)
            + source(isFlat, pitch, plane, sheet);
    CompiledKernel kernel = device.build(Program.compile(text), null);
    Buffer[] grids = new Buffer[2];
    Arrays.setAll(
        grids,
        _ ->
            device.buffer(
                Buffers.allocate(
                    Buffers.element(precision.scalar()), size.lattice().velocities() * sheet)));
    Buffer kinds = device.buffer(materials);
    Grid grid = Grid.of(size.x(), size.y(), size.z()).withLocal(size.x(), 1, 1);
    int pairs = Math.clamp(1_000_000 / size.cells(), 1, 50);
    return Rival.of(
        device,
        2.0 * pairs * (double) size.cells(),
        () -> {
          for (int step = 0; step < 2 * pairs; step++) {
            kernel.launch(grid, grids[step % 2], grids[1 - step % 2], kinds);
          }
          device.finish();
        });
  }

  private static String source(boolean isFlat, int pitch, int plane, int sheet) {
    StringBuilder loads = new StringBuilder();
    StringBuilder stores = new StringBuilder();
    for (int code = 0, q = 0; code < 27; code++) {
      int x = code % 3 - 1;
      int y = code / 3 % 3 - 1;
      int z = code / 9 - 1;
      int moves = x * x + y * y + z * z;
      if (moves < 3 && !(isFlat && z != 0)) {
        loads.append(
            "real f%d = from[cell + %d]; rho += f%1$d;%s\n"
                .formatted(
                    q,
                    q * sheet - x - y * pitch - z * plane,
                    terms("%2$s %1$s= f" + q + ";", x, y, z)));
        double weight = (isFlat ? 16.0 / (1 << (2 * moves)) : moves == 0 ? 12 : 3 - moves) / 36;
        String along = moves == 0 ? "0" : terms("%s %s", x, y, z);
        stores.append(
            "along = %s; to[cell + %d] = (real)-0.786 * f%d + (real)%s * (base + along * (3 + (real)4.5 * along));\n"
                .formatted(along, q * sheet, q, 1.786 * weight));
        q++;
      }
    }
    return """
        kernel void pull(global const real *restrict from, global real *restrict to, global const int *restrict kinds) {
          size_t cell = CELL;
          real rho = -0.0f, ux = -0.0f, uy = -0.0f, uz = -0.0f, along;
          %s
          int kind = kinds[cell];
          ux = kind == 0 ? ux : kind == 2 ? (real)0.1 : 0, uy = kind == 0 ? uy : 0, uz = kind == 0 ? uz : 0;
          real base = rho - (real)1.5 * (ux * ux + uy * uy%s);
          %s
        }
        """
        .formatted(loads, isFlat ? "" : " + uz * uz", stores);
  }

  /** Fills a format with the sign and the name of each component that is not zero. */
  private static String terms(String format, int... velocity) {
    return IntStream.range(0, velocity.length)
        .filter(axis -> velocity[axis] != 0)
        .mapToObj(
            axis ->
                " " + format.formatted(velocity[axis] < 0 ? "-" : "+", "u" + "xyz".charAt(axis)))
        .collect(Collectors.joining());
  }
}
