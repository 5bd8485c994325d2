package dev.lockstep.cli.kernel;

import dev.lockstep.cli.Terminal;
import dev.lockstep.compiler.ir.Parameter;
import dev.lockstep.compiler.run.Arguments;
import dev.lockstep.compiler.run.Buffers;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.RawArray;
import dev.lockstep.core.Scalar;
import dev.lockstep.core.Span;
import dev.lockstep.core.Tensor;
import dev.lockstep.core.TensorFile;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** A Java array for a kernel, with the shape that it is saved in. */
record ArrayArgument(Object array, Scalar scalar, boolean isComplex, int[] shape) {
  /** Makes zeros of a shape that counts whole vectors or structs. */
  static ArrayArgument zeros(Parameter parameter, Layout layout, int[] counts) {
    int[] shape =
        IntStream.concat(IntStream.of(counts), IntStream.of(layout.width()).filter(n -> n > 1))
            .toArray();
    int length = Tensor.size(shape, Arguments.MAX_ELEMENTS, parameter.span());
    return new ArrayArgument(allocate(parameter, layout, length), layout.scalar(), false, shape);
  }

  private static Object allocate(Parameter parameter, Layout layout, int length) {
    try {
      return Buffers.allocate(Buffers.element(layout.scalar()), length);
    } catch (OutOfMemoryError _) {
      long mebibytes = Math.ceilDiv((long) length * layout.scalar().bytes(), 1 << 20);
      Diagnostic error =
          Arguments.mistake(parameter, "takes " + mebibytes + " MiB, which do not fit in memory")
              .diagnostics()
              .getFirst();
      throw new InputException(error.withFix("allow more, as with LOCKSTEP_JAVA_OPTIONS=-Xmx16g"));
    }
  }

  /** Reads a file, and converts its numbers to the parameter's kind. */
  static ArrayArgument read(Parameter parameter, Layout layout, Path file) {
    try (Arena mapping = Arena.ofConfined()) {
      return of(parameter, layout, file, TensorFile.map(file, mapping));
    }
  }

  private static ArrayArgument of(Parameter parameter, Layout layout, Path file, RawArray given) {
    boolean isText = TensorFile.isText(file);
    int length = given.size() * (given.isComplex() ? 2 : 1);
    checkForm(parameter, layout, file, given, length);
    Object array = allocate(parameter, layout, length);
    int misfit = given.copyTo(layout.scalar(), Buffers.segment(array));
    if (misfit >= 0) {
      int columns = isText ? given.shape()[1] : 1;
      String place =
          isText
              ? "row " + (misfit / columns + 1) + ", column " + (misfit % columns + 1)
              : "index " + misfit;
      String number = given.scalar().show(given.get(misfit));
      throw Arguments.mistake(parameter, "cannot hold " + number + ", at " + place + " of " + file);
    }
    int[] shape = (isText && given.shape()[1] == 1) ? new int[] {length} : given.shape();
    return new ArrayArgument(array, layout.scalar(), given.isComplex(), shape);
  }

  /** Refuses the files that would load, but not mean what their author meant. */
  private static void checkForm(
      Parameter parameter, Layout layout, Path file, RawArray given, int length) {
    int width = layout.width();
    int[] shape = given.shape();
    String complaint = null;
    if (layout.isOpaque() && given.scalar() != Scalar.UINT8) {
      complaint = "has no one kind of number, so " + file + " must be its bytes: a .npy of uint8";
    } else if (given.isComplex() && (width % 2 != 0 || !layout.scalar().isFloat())) {
      complaint = "takes real numbers, and those of " + file + " are complex";
    } else if (layout.scalar() == Scalar.FLOAT16 && given.scalar() == Scalar.UINT16) {
      complaint =
          "takes floats, and " + file + " has uint16; if those are bits, view them as float16";
    } else if (!layout.isOpaque()
        && layout.slots().size() < width
        && shape.length > 1
        && shape[shape.length - 1] == layout.slots().size()
        && layout.slots().size() > 1) {
      complaint = "is padded to " + width + " numbers an element; pad the last axis of " + file;
    } else if (length % width != 0) {
      complaint = "takes " + width + " numbers an element, and " + file + " has " + length;
    }
    if (complaint != null) {
      throw Arguments.mistake(parameter, complaint);
    }
  }

  /**
   * Tells of a file's name or an array's size that would lose the results of a long run.
   *
   * @throws InputException if {@link #save} cannot write to a file of this name
   */
  void checkSaving(String file) {
    if (isText(file)) {
      Tensor.size(textShape(), Span.ofFile(file));
    }
  }

  /** Writes NumPy's format or CSV, by the name. Standard output gets CSV. */
  void save(String file, Terminal terminal) {
    if (isText(file)) {
      terminal.write(file, List.of(), writer -> TensorFile.writeCsv(toTensor(), writer));
    } else {
      TensorFile.writeNpy(Path.of(file), scalar, isComplex, shape, Buffers.segment(array));
    }
  }

  private static boolean isText(String file) {
    return file.equals(Terminal.STANDARD_STREAM) || TensorFile.isText(Path.of(file));
  }

  private int[] textShape() {
    return isComplex ? new int[] {Buffers.length(array) / 2, 2} : shape;
  }

  private Tensor toTensor() {
    ByteBuffer bytes = ByteBuffer.wrap(Buffers.segment(array).toArray(ValueLayout.JAVA_BYTE));
    return new RawArray(scalar, false, textShape(), bytes).toTensor(Span.ofFile("<array>"));
  }
}
