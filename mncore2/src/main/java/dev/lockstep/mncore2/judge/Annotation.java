package dev.lockstep.mncore2.judge;

import dev.lockstep.core.Source;
import dev.lockstep.mncore2.asm.Assembler;
import dev.lockstep.mncore2.asm.Cursor;
import java.util.Arrays;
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
  /** The most elements, and so the longest axis, of a tensor. */
  static final int MAX_ELEMENTS = 1 << 24;

  private static final int MAX_RANK = 16;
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
    ElementType type = type(rest);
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
        indices[length++] = rest.number(10, "an index", MAX_ELEMENTS);
      } while (rest.accept(','));
      rest.expect(']');
      rank = count++ == 0 ? length : rank;
    } while (rest.accept(','));
    if (length != rank * count || rank > MAX_RANK) {
      throw rest.error(
          indicesStart, "testcase", "the indices need one number of axes, at most " + MAX_RANK);
    }
    if (count > values.length) {
      throw rest.error(indicesStart, "testcase", "there are more indices than values");
    }
    return new Annotation(line, type, Arrays.copyOf(values, count), indices, rank, tolerance(rest));
  }

  private static ElementType type(Cursor in) {
    in.skipBlanks();
    int start = in.position();
    String name = in.name();
    for (int i = 0; i < ElementType.ALL.size(); i++) {
      if (ElementType.ALL.get(i).spelling().equals(name)) {
        return ElementType.ALL.get(i);
      }
    }
    throw in.error(start, "testcase", "`" + name + "` is not an element type");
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
