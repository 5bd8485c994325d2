package dev.lockstep.flow;

/** The cells from a corner on. */
record Box(int x, int y, int z, int width, int height, int depth) {
  /** Something to do for a row of cells. */
  interface RowVisitor {
    void visit(int y, int z);
  }

  static Box of(Size size) {
    return new Box(0, 0, 0, size.x(), size.y(), size.z());
  }

  /** Returns it with a cell more at both ends of two or three axes. */
  Box grown(int dimensions) {
    int alongZ = dimensions - 2;
    return new Box(x - 1, y - 1, z - alongZ, width + 2, height + 2, depth + 2 * alongZ);
  }

  /** Returns the least box that has a cell as well. */
  Box with(int atX, int atY, int atZ) {
    int lowX = Math.min(x, atX);
    int lowY = Math.min(y, atY);
    int lowZ = Math.min(z, atZ);
    return new Box(
        lowX,
        lowY,
        lowZ,
        Math.max(x + width, atX + 1) - lowX,
        Math.max(y + height, atY + 1) - lowY,
        Math.max(z + depth, atZ + 1) - lowZ);
  }

  int along(int axis) {
    return axis == 0 ? width : axis == 1 ? height : depth;
  }

  long cells() {
    return (long) width * height * depth;
  }

  boolean contains(int atX, int atY, int atZ) {
    return atX >= x
        && atY >= y
        && atZ >= z
        && atX < x + width
        && atY < y + height
        && atZ < z + depth;
  }

  /** Numbers the cells, with x changing fastest. */
  int index(int atX, int atY, int atZ) {
    return ((atZ - z) * height + atY - y) * width + atX - x;
  }

  void forEachRow(RowVisitor visitor) {
    for (int atZ = z; atZ < z + depth; atZ++) {
      for (int atY = y; atY < y + height; atY++) {
        visitor.visit(atY, atZ);
      }
    }
  }

  void forEach(Size.Visitor visitor) {
    forEachRow(
        (atY, atZ) -> {
          for (int atX = x; atX < x + width; atX++) {
            visitor.visit(atX, atY, atZ);
          }
        });
  }
}
