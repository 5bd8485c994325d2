package dev.lockstep.core;

import java.io.IOException;
import java.io.Writer;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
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
    if (isText(file)) {
      return Csv.read(Source.read(file));
    }
    try (Arena mapping = Arena.ofConfined()) {
      return map(file, mapping).toTensor(Span.ofFile(file.toString()));
    }
  }

  /** Reads NumPy's format, with complex numbers too, whatever the file's name. */
  public static RawArray readNpy(Path file) {
    return Npy.read(file.toString(), ByteBuffer.wrap(Source.bytes(file)), Tensor.MAX_ELEMENTS);
  }

  /** Reads either format. NumPy's may have up to 2 GiB, and is mapped, so that it takes no heap. */
  public static RawArray map(Path file) {
    return map(file, Arena.ofAuto());
  }

  /** Maps a file until an arena is closed. Before that, Windows lets nothing replace it. */
  public static RawArray map(Path file, Arena arena) {
    if (isText(file)) {
      return RawArray.of(read(file));
    }
    if (!Fence.hasFile(file)) {
      return readNpy(file);
    }
    try (FileChannel channel = FileChannel.open(file)) {
      if (channel.size() > Integer.MAX_VALUE) {
        throw new InputException(
            Diagnostic.error(Span.ofFile(file.toString()), "limit", "the file has 2 GiB or more"));
      }
      ByteBuffer bytes =
          channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), arena).asByteBuffer();
      return Npy.read(file.toString(), bytes, Integer.MAX_VALUE - 1);
    } catch (IOException e) {
      throw InputException.ofFile(file.toString(), "read", e);
    }
  }

  public static void writeNpy(Path file, RawArray array) {
    writeNpy(file, array.scalar(), array.isComplex(), array.shape(), array.segment());
  }

  /** Writes little-endian numbers from where they are, such as a Java array. */
  public static void writeNpy(
      Path file, Scalar scalar, boolean isComplex, int[] shape, MemorySegment data) {
    OutputFile.writeBytes(file, stream -> Npy.write(scalar, isComplex, shape, data, stream));
  }

  /** Writes little-endian numbers as they are made. */
  public static void writeNpy(Path file, Scalar scalar, int[] shape, OutputFile.Bytes data) {
    OutputFile.writeBytes(
        file,
        stream -> {
          Npy.writeHeader(scalar, false, shape, stream);
          data.writeTo(stream);
        });
  }

  /** Writes a tensor, whole or not at all. A CSV file has a line for each run of the last axis. */
  public static void write(Path file, Tensor tensor) {
    if (isText(file)) {
      OutputFile.write(file, writer -> Csv.write(tensor, writer));
    } else {
      writeNpy(file, RawArray.of(tensor));
    }
  }

  /** Writes a tensor as CSV. */
  public static void writeCsv(Tensor tensor, Writer out) throws IOException {
    Csv.write(tensor, out);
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
