package dev.lockstep.flow.output;

import dev.lockstep.core.RawArray;
import dev.lockstep.core.Scalar;
import dev.lockstep.core.TensorFile;
import dev.lockstep.flow.Flow;
import dev.lockstep.flow.Size;
import dev.lockstep.flow.Vector;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;

/** A field for other programs, in units of the setup's speed and with a density of 1. */
public enum Quantity {
  VELOCITY,
  PRESSURE,
  /** 1 where there is no fluid, else 0. */
  SOLID;

  private static final int CHUNK_BYTES = 1 << 16;

  /**
   * Writes NumPy's format, with the axes z, y and x, without z in 2-D. A velocity has a last axis
   * for its components.
   */
  public void writeNpy(Path file, Flow flow) {
    Size size = flow.setup().size();
    int dimensions = size.lattice().dimensions();
    int[] axes = {size.z(), size.y(), size.x(), dimensions};
    TensorFile.writeNpy(
        file,
        flow.setup().precision().scalar(),
        Arrays.copyOfRange(axes, 3 - dimensions, this == VELOCITY ? 4 : 3),
        out -> write(flow, dimensions, ByteOrder.LITTLE_ENDIAN, out));
  }

  /** Writes it as it is computed, with x changing fastest, so that it takes no memory. */
  void write(Flow flow, int components, ByteOrder order, OutputStream out) throws IOException {
    Size size = flow.setup().size();
    Scalar scalar = flow.setup().precision().scalar();
    ByteBuffer chunk = ByteBuffer.allocate(CHUNK_BYTES).order(order);
    for (int row = 0; row < size.y() * size.z(); row++) {
      for (int x = 0; x < size.x(); x++) {
        Vector value = at(flow, x, row % size.y(), row / size.y());
        for (int axis = 0; axis < (this == VELOCITY ? components : 1); axis++) {
          RawArray.put(chunk, scalar, Double.doubleToRawLongBits(value.along(axis)));
        }
        if (chunk.remaining() < components * scalar.bytes()) {
          out.write(chunk.array(), 0, chunk.position());
          chunk.clear();
        }
      }
    }
    out.write(chunk.array(), 0, chunk.position());
  }

  private Vector at(Flow flow, int x, int y, int z) {
    double speed = flow.setup().speed();
    return switch (this) {
      case VELOCITY -> flow.velocity(x, y, z).times(1 / speed);
      case PRESSURE -> new Vector(flow.pressure(x, y, z) / (speed * speed), 0, 0);
      case SOLID -> new Vector(flow.setup().geometry().isFluid(x, y, z) ? 0 : 1, 0, 0);
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
