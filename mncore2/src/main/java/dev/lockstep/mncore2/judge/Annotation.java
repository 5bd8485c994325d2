package dev.lockstep.mncore2.judge;

import dev.lockstep.core.Cursor;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Source;
import dev.lockstep.core.Tensor;
import dev.lockstep.mncore2.asm.Assembler;
import dev.lockstep.mncore2.tensor.ElementType;
import dev.lockstep.mncore2.tensor.TypedTensor;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The comment of a testcase line, which says what its long word holds: {@code # expect=[1.5, 2] /
 * Float @[0,0],[4,0] atol=0.0001}.
 *
 * @param values one for each lane that has an index
 * @param indices the tensor indices of those lanes, one after another
 */
record Annotation(
    int line, ElementType type, long[] values, int[] indices, int rank, Tolerance tolerance) {

  private static final Tolerance EXACT = new Tolerance(0, 0);

  /** Parses a line's comment, or returns null if it does not begin with {@code key}. */
  static @Nullable Annotation parse(Source source, int line, String key) {
    String text = source.line(line);
    Cursor in = new Cursor(source, line, Assembler.codeEnd(text), text.length());
    in.accept('#');
    in.skipBlanks();
    if (!in.accept(key)) {
      return null;
    }
    int valuesStart = in.position();
    // The type comes after the values, but is needed to read them.
    int slash = text.lastIndexOf('/');
    if (slash < valuesStart) {
      throw in.error(valuesStart, "testcase", "expected the values, then ` / ` and their type");
    }
    Cursor rest = new Cursor(source, line, slash + 1, text.length());
    ElementType type = ElementType.parse(rest);
    long[] values = Literals.values(new Cursor(source, line, valuesStart, slash), type);
    rest.skipBlanks();
    rest.expect('@');
    int indicesStart = rest.position();
    int[] indices = new int[2 * values.length];
    int length = 0;
    int count = 0;
    int rank = 0;
    do {
      rest.expect('[');
      do {
        indices = length < indices.length ? indices : Arrays.copyOf(indices, 2 * length + 1);
        indices[length++] = rest.number(10, "an index", Tensor.MAX_ELEMENTS);
      } while (rest.accept(','));
      rest.expect(']');
      rank = count++ == 0 ? length : rank;
    } while (rest.accept(','));
    if (length != rank * count || rank > Tensor.MAX_RANK) {
      throw rest.error(
          indicesStart,
          "testcase",
          "the indices need one number of axes, at most " + Tensor.MAX_RANK);
    }
    if (count > values.length) {
      throw rest.error(indicesStart, "testcase", "there are more indices than values");
    }
    return new Annotation(line, type, Arrays.copyOf(values, count), indices, rank, tolerance(rest));
  }

  /** Builds the tensor that lines describe, each axis as long as its highest index needs. */
  static TypedTensor tensor(Source source, List<Annotation> lines) {
    Annotation first = lines.getFirst();
    int[] shape = new int[first.rank];
    for (Annotation line : lines) {
      if (line.type != first.type || line.rank != first.rank) {
        throw new InputException(
            Diagnostic.error(
                    source.at(line.line),
                    "testcase",
                    "a tensor has one type and one number of axes")
                .withNote(source.at(first.line), "this is its first line"));
      }
      for (int i = 0; i < line.values.length * shape.length; i++) {
        shape[i % shape.length] = Math.max(shape[i % shape.length], line.indices[i] + 1);
      }
    }
    long[] elements = new long[Tensor.size(shape, source.at(first.line))];
    for (Annotation line : lines) {
      for (int lane = 0; lane < line.values.length; lane++) {
        elements[line.position(shape, lane)] = line.values[lane];
      }
    }
    return new TypedTensor(first.type, shape, elements);
  }

  /** Returns the row-major place of one of the line's lanes. */
  int position(int[] shape, int lane) {
    int position = 0;
    for (int axis = 0; axis < shape.length; axis++) {
      position = position * shape[axis] + indices[lane * shape.length + axis];
    }
    return position;
  }

  private static Tolerance tolerance(Cursor in) {
    if (!in.skipBlanks()) {
      return EXACT;
    }
    double absolute = in.accept("atol=") ? Literals.real(in) : 0;
    in.skipBlanks();
    double relative = in.accept("rtol=") ? Literals.real(in) : 0;
    in.expectEnd("the indices and tolerances");
    return new Tolerance(absolute, relative);
  }
}
