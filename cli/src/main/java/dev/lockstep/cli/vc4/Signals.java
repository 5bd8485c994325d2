package dev.lockstep.cli.vc4;

import dev.lockstep.cli.machine.RunReport;
import dev.lockstep.core.RawArray;
import dev.lockstep.core.Span;
import dev.lockstep.core.Tensor;
import dev.lockstep.core.TensorFile;
import java.nio.file.Path;

/**
 * The arrays of {@code fft}. CSV has no complex numbers, so a table of two columns holds the real
 * and imaginary parts of one signal. No transform is that short.
 */
public final class Signals {
  private static final int PARTS = 2;

  private Signals() {}

  /** Reads NumPy's format, or a table: one signal in one or two columns, or a real one a row. */
  public static RawArray read(Path file) {
    RawArray array = TensorFile.map(file);
    int[] shape = array.shape();
    Tensor.size(shape, Span.ofFile(file.toString()));
    return TensorFile.isText(file) && shape[1] <= PARTS
        ? new RawArray(array.scalar(), shape[1] == PARTS, new int[] {shape[0]}, array.data())
        : array;
  }

  static void write(RawArray points, String file, RunReport report) {
    if (RunReport.isText(file)) {
      int[] table = {points.size(), PARTS};
      Tensor.size(table, Span.ofFile(file));
      report.save(
          file,
          new RawArray(points.scalar(), false, table, points.data()).toTensor(Span.ofFile(file)));
    } else {
      TensorFile.writeNpy(Path.of(file), points);
    }
  }
}
