package dev.lockstep.mncore2.judge;

import dev.lockstep.core.FloatText;
import dev.lockstep.mncore2.tensor.ElementType;
import dev.lockstep.mncore2.tensor.TypedTensor;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Prints a tensor as the contest site's transcripts do: NumPy's layout, with lines not indented.
 */
final class TensorText {
  private static final int LINE_WIDTH = 75;
  private static final int MAX_CHARACTERS = 100;

  /** Of a tensor with more elements than this, only the ends of each axis are shown. */
  private static final int SUMMARY_THRESHOLD = 1000;

  private static final int EDGE = 3;
  private static final int GAP = -1;

  private final TypedTensor tensor;
  private final StringBuilder out = new StringBuilder();
  private int integerWidth;

  private TensorText(TypedTensor tensor) {
    this.tensor = tensor;
  }

  static String of(TypedTensor tensor) {
    if (tensor.type().kind() == ElementType.Kind.TEXT) {
      StringBuilder text = new StringBuilder();
      Arrays.stream(tensor.elements()).limit(MAX_CHARACTERS).forEach(c -> text.append((char) c));
      return text + (tensor.elements().length > MAX_CHARACTERS ? "..." : "");
    }
    TensorText printer = new TensorText(tensor);
    // The first pass finds the width of the integers that are shown.
    printer.axis(0, 0);
    printer.out.setLength(0);
    printer.axis(0, 0);
    return printer.out.toString();
  }

  private void axis(int axis, int prefix) {
    int length = tensor.shape()[axis];
    int axesBelow = tensor.shape().length - 1 - axis;
    int depth = axis + 1;
    int[] shown =
        (tensor.elements().length > SUMMARY_THRESHOLD && length > 2 * EDGE)
            ? new int[] {0, 1, 2, GAP, length - 3, length - 2, length - 1}
            : IntStream.range(0, length).toArray();
    out.append('[');
    int column = depth;
    for (int i : shown) {
      if (axesBelow > 0) {
        out.append(i == 0 ? "" : "," + "\n".repeat(axesBelow)).append(i == GAP ? "..." : "");
        if (i != GAP) {
          axis(axis + 1, prefix * length + i);
        }
        continue;
      }
      String word = i == GAP ? "..." : element(prefix * length + i);
      if (i != 0) {
        boolean wraps = column + 2 + word.length() > LINE_WIDTH - depth;
        out.append(wraps ? ",\n" : ", ");
        column = wraps ? depth : column + 2;
      }
      out.append(word);
      column += word.length();
    }
    out.append(']');
  }

  private String element(int position) {
    long element = tensor.elements()[position];
    if (tensor.type().kind() == ElementType.Kind.FLOAT) {
      return FloatText.general(Double.longBitsToDouble(element));
    }
    String digits = tensor.type().show(element);
    integerWidth = Math.max(integerWidth, digits.length());
    return " ".repeat(integerWidth - digits.length()) + digits;
  }
}
