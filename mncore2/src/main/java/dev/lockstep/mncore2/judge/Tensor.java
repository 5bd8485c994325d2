package dev.lockstep.mncore2.judge;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Source;
import java.util.List;

/**
 * An input or output of a testcase.
 *
 * @param elements in row-major order, as {@link ElementType} holds them; 0 where no line gives one
 */
public record Tensor(ElementType type, int[] shape, long[] elements) {
  /** Builds the tensor that the lines describe, each axis as long as its highest index needs. */
  static Tensor of(Source source, List<Annotation> lines) {
    Annotation first = lines.getFirst();
    int[] shape = new int[first.rank()];
    for (Annotation line : lines) {
      if (line.type() != first.type() || line.rank() != first.rank()) {
        throw new InputException(
            Diagnostic.error(
                    source.at(line.line()),
                    "testcase",
                    "a tensor has one type and one number of axes")
                .withNote(source.at(first.line()), "this is its first line"));
      }
      for (int i = 0; i < line.values().length * shape.length; i++) {
        shape[i % shape.length] = Math.max(shape[i % shape.length], line.indices()[i] + 1);
      }
    }
    long size = 1;
    for (int length : shape) {
      size = Math.min(size * length, Integer.MAX_VALUE);
    }
    if (size > Annotation.MAX_ELEMENTS) {
      throw new InputException(
          Diagnostic.error(
              source.at(first.line()),
              "limit",
              "a tensor has at most " + Annotation.MAX_ELEMENTS + " elements"));
    }
    Tensor tensor = new Tensor(first.type(), shape, new long[(int) size]);
    for (Annotation line : lines) {
      for (int lane = 0; lane < line.values().length; lane++) {
        tensor.elements[tensor.position(line, lane)] = line.values()[lane];
      }
    }
    return tensor;
  }

  /** Returns the place in {@link #elements} of a lane of a line. */
  int position(Annotation line, int lane) {
    int position = 0;
    for (int axis = 0; axis < shape.length; axis++) {
      position = position * shape[axis] + line.indices()[lane * shape.length + axis];
    }
    return position;
  }

  /** Returns the index along each axis of a place in {@link #elements}. */
  public List<Integer> index(int position) {
    Integer[] index = new Integer[shape.length];
    for (int axis = shape.length - 1, rest = position; axis >= 0; rest /= shape[axis--]) {
      index[axis] = rest % shape[axis];
    }
    return List.of(index);
  }
}
