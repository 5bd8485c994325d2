package dev.lockstep.flow;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.StreamCorruptedException;
import java.util.List;
import java.util.stream.Stream;

/** The part of a {@link Checkpoint} that holds its setup. */
final class SetupFormat {
  private static final int WALL = 'W';
  private static final int OUTLET = 'O';

  private SetupFormat() {}

  static void write(Setup setup, DataOutput out) throws IOException {
    Geometry geometry = setup.geometry();
    out.writeUTF(setup.name());
    out.writeUTF(setup.collision().toString());
    out.writeUTF(setup.precision().toString());
    write(new Vector(setup.reynolds(), setup.length(), setup.speed()), out);
    for (int axis = 0; axis < 3; axis++) {
      out.writeInt(geometry.size().along(axis));
    }
    List<Material> added =
        geometry.materials().subList(Geometry.WALL + 1, geometry.materials().size());
    out.writeInt(added.size());
    for (Material material : added) {
      if (material instanceof Material.Wall(String name, Vector velocity)) {
        out.writeByte(WALL);
        out.writeUTF(name);
        write(velocity, out);
      } else if (material instanceof Material.Outlet(Vector normal, double density)) {
        out.writeByte(OUTLET);
        write(normal, out);
        out.writeDouble(density);
      }
    }
    writeCells(geometry, out);
  }

  /** Writes each row of the box and its shell as runs of one material. */
  private static void writeCells(Geometry geometry, DataOutput out) throws IOException {
    Box whole = geometry.whole();
    for (int z = whole.z(); z < whole.z() + whole.depth(); z++) {
      for (int y = whole.y(); y < whole.y() + whole.height(); y++) {
        for (int x = whole.x(), end = x + whole.width(); x < end; ) {
          char number = geometry.numberAt(x, y, z);
          int start = x;
          while (x < end && geometry.numberAt(x, y, z) == number) {
            x++;
          }
          out.writeChar(number);
          out.writeInt(x - start);
        }
      }
    }
  }

  private static void write(Vector vector, DataOutput out) throws IOException {
    for (int axis = 0; axis < 3; axis++) {
      out.writeDouble(vector.along(axis));
    }
  }

  static Setup read(DataInput in) throws IOException {
    String name = in.readUTF();
    Collision collision = named(Collision.values(), in.readUTF());
    Precision precision = named(Precision.values(), in.readUTF());
    Vector scales = vector(in);
    Geometry geometry = new Geometry(new Size(in.readInt(), in.readInt(), in.readInt()));
    for (int left = in.readInt(); left > 0; left--) {
      geometry.numberOf(
          in.readByte() == WALL
              ? new Material.Wall(in.readUTF(), vector(in))
              : new Material.Outlet(vector(in), in.readDouble()));
    }
    readCells(geometry, in);
    return new Setup(name, geometry, scales.x(), scales.y(), scales.z(), collision, precision);
  }

  private static void readCells(Geometry geometry, DataInput in) throws IOException {
    Box whole = geometry.whole();
    for (int z = whole.z(); z < whole.z() + whole.depth(); z++) {
      for (int y = whole.y(); y < whole.y() + whole.height(); y++) {
        for (int x = whole.x(), end = x + whole.width(); x < end; ) {
          char number = in.readChar();
          int length = in.readInt();
          if (number >= geometry.materials().size() || length < 1 || length > end - x) {
            throw new StreamCorruptedException();
          }
          for (int stop = x + length; x < stop; x++) {
            geometry.set(x, y, z, number);
          }
        }
      }
    }
  }

  private static Vector vector(DataInput in) throws IOException {
    return new Vector(in.readDouble(), in.readDouble(), in.readDouble());
  }

  private static <T> T named(T[] choices, String name) throws IOException {
    return Stream.of(choices)
        .filter(choice -> choice.toString().equals(name))
        .findFirst()
        .orElseThrow(StreamCorruptedException::new);
  }
}
