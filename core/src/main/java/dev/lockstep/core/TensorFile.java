package dev.lockstep.core;

import java.nio.file.Path;
import java.util.Locale;

/** Reads and writes tensors as NumPy's {@code .npy} or as {@code .csv}, by the file's extension. */
public final class TensorFile {
  private TensorFile() {}

  /**
   * Reads a tensor.
   *
   * @throws InputException if the file is missing or malformed
   */
  public static Tensor read(Path file) {
    return isText(file)
        ? Csv.read(Source.read(file))
        : readNpy(file).toTensor(Span.ofFile(file.toString()));
  }

  /** Reads NumPy's format, with complex numbers too, whatever the file's name. */
  public static RawArray readNpy(Path file) {
    return Npy.read(file.toString(), Source.bytes(file));
  }

  public static void writeNpy(Path file, RawArray array) {
    OutputFile.writeBytes(file, stream -> Npy.write(array, stream));
  }

  /** Writes a tensor, whole or not at all. A CSV file has a line for each run of the last axis. */
  public static void write(Path file, Tensor tensor) {
    if (isText(file)) {
      OutputFile.write(file, writer -> Csv.write(tensor, writer));
    } else {
      writeNpy(file, RawArray.of(tensor));
    }
  }

  /**
   * Tells whether a file's name says CSV, which does not record the kind of its numbers.
   *
   * @throws InputException if it says neither that nor NumPy
   */
  public static boolean isText(Path file) {
    String name = file.toString().toLowerCase(Locale.ROOT);
    if (!name.endsWith(".npy") && !name.endsWith(".csv")) {
      throw new InputException(
          Diagnostic.error(
              Span.ofFile(file.toString()),
              "file",
              "the name of an array's file must end in .npy or .csv"));
    }
    return name.endsWith(".csv");
  }
}
