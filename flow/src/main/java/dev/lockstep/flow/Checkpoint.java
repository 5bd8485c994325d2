package dev.lockstep.flow;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.OutputFile;
import dev.lockstep.core.Span;
import dev.lockstep.targets.Device;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.StreamCorruptedException;
import java.io.UTFDataFormatException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;

/**
 * A file with all that a flow needs to go on, on any target and with any tuning. docs/flow.md has
 * the format.
 */
public final class Checkpoint {
  private static final byte[] MAGIC = "Lockstep flow\n".getBytes(UTF_8);
  private static final int VERSION = 1;
  private static final int BUFFER_BYTES = 1 << 18;

  private final Path file;
  private final byte[] header;
  private final Setup setup;
  private final long steps;

  /** Reads from a checkpoint's stream. */
  private interface Reader<T> {
    T read(DataInputStream in) throws IOException;
  }

  private Checkpoint(Path file, DataInputStream in) throws IOException {
    this.file = file;
    header = in.readNBytes(Math.max(0, in.readInt()));
    setup = SetupFormat.read(new DataInputStream(new ByteArrayInputStream(header)));
    steps = in.readLong();
  }

  /**
   * Writes a flow beside the file and then renames it, so that the earlier one is whole until the
   * new one is.
   *
   * @throws InputException if it cannot be written, or the flow has diverged
   */
  public static void write(Path file, Flow flow) {
    flow.check();
    OutputFile.writeBytes(
        file,
        stream -> {
          CRC32C sum = new CRC32C();
          DataOutputStream out =
              new DataOutputStream(
                  new BufferedOutputStream(new CheckedOutputStream(stream, sum), BUFFER_BYTES));
          out.write(MAGIC);
          out.writeInt(VERSION);
          ByteArrayOutputStream header = new ByteArrayOutputStream();
          SetupFormat.write(flow.setup(), new DataOutputStream(header));
          out.writeInt(header.size());
          header.writeTo(out);
          out.writeLong(flow.steps());
          out.writeDouble(flow.steadiness.change);
          for (double velocity : flow.steadiness.last) {
            out.writeDouble(velocity);
          }
          for (Iterator<MemorySegment> rows = rows(flow).iterator(); rows.hasNext(); ) {
            out.write(rows.next().toArray(ValueLayout.JAVA_BYTE));
          }
          out.flush();
          out.writeInt((int) sum.getValue());
          out.flush();
        });
  }

  /** Returns the rows of all sheets, without what a tuning adds to them. */
  private static Stream<MemorySegment> rows(Flow flow) {
    Populations populations = flow.stepper().populations;
    long bytes = flow.setup().precision().bytes();
    Box box = Layout.linked(flow.setup().geometry().active(), populations.layout.lattice());
    List<MemorySegment> sheets = populations.sheets((int) bytes);
    int count = box.height() * box.depth();
    return LongStream.range(0, (long) count * sheets.size())
        .mapToObj(
            number -> {
              int row = (int) (number % count);
              int cell =
                  populations
                      .layout
                      .stored()
                      .index(box.x(), box.y() + row % box.height(), box.z() + row / box.height());
              return sheets.get((int) (number / count)).asSlice(cell * bytes, box.width() * bytes);
            });
  }

  /**
   * Checks a whole file, and reads its setup.
   *
   * @throws InputException if it is no checkpoint, is damaged, or is from a later Lockstep
   */
  public static Checkpoint open(Path file) {
    read(file, in -> verify(file, in));
    return read(file, in -> new Checkpoint(file, in));
  }

  private static boolean verify(Path file, DataInputStream in) throws IOException {
    CRC32C sum = new CRC32C();
    sum.update(MAGIC);
    sum.update(ByteBuffer.allocate(Integer.BYTES).putInt(VERSION).flip());
    byte[] chunk = new byte[BUFFER_BYTES];
    for (long left = Files.size(file) - MAGIC.length - 2 * Integer.BYTES;
        left > 0;
        left -= chunk.length) {
      int length = (int) Math.min(left, chunk.length);
      in.readFully(chunk, 0, length);
      sum.update(chunk, 0, length);
    }
    if (in.readInt() != (int) sum.getValue()) {
      throw damaged(file);
    }
    return true;
  }

  private static <T> T read(Path file, Reader<T> reader) {
    try (DataInputStream in =
        new DataInputStream(new BufferedInputStream(Files.newInputStream(file), BUFFER_BYTES))) {
      if (!Arrays.equals(in.readNBytes(MAGIC.length), MAGIC)) {
        throw error(file, "this is not a checkpoint of a flow");
      }
      int version = in.readInt();
      if (version != VERSION) {
        throw error(
            file, "its format has version " + version + ", and this Lockstep reads " + VERSION);
      }
      return reader.read(in);
    } catch (EOFException | StreamCorruptedException | UTFDataFormatException _) {
      throw damaged(file);
    } catch (IOException e) {
      throw InputException.ofFile(file.toString(), "read", e);
    }
  }

  private static InputException damaged(Path file) {
    return error(file, "the checkpoint is damaged or cut short");
  }

  private static InputException error(Path file, String message) {
    return new InputException(
        Diagnostic.error(Span.ofFile(file.toString()), "checkpoint", message));
  }

  public Setup setup() {
    return setup;
  }

  public long steps() {
    return steps;
  }

  /**
   * Makes the flow again. On the same kind of target, it goes on to the bits that it would have
   * had.
   */
  public Flow resume(Device device, Tuning tuning) {
    Flow flow = Flow.start(setup, device, tuning);
    return read(
        file,
        in -> {
          if (in.readInt() != header.length
              || !Arrays.equals(in.readNBytes(header.length), header)) {
            throw error(file, "the checkpoint changed while it was being read");
          }
          flow.stepper().populations.steps = in.readLong();
          flow.steadiness.change = in.readDouble();
          for (int i = 0; i < flow.steadiness.last.length; i++) {
            flow.steadiness.last[i] = in.readDouble();
          }
          for (Iterator<MemorySegment> rows = rows(flow).iterator(); rows.hasNext(); ) {
            MemorySegment row = rows.next();
            byte[] bytes = new byte[(int) row.byteSize()];
            in.readFully(bytes);
            row.copyFrom(MemorySegment.ofArray(bytes));
          }
          flow.stepper().upload();
          return flow;
        });
  }
}
