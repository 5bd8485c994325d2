package dev.lockstep.cli.vc4;

import dev.lockstep.cli.Terminal;
import dev.lockstep.cli.UsageException;
import dev.lockstep.cli.Values;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.OutputFile;
import dev.lockstep.core.RawArray;
import dev.lockstep.core.Scalar;
import dev.lockstep.core.Source;
import dev.lockstep.core.Span;
import dev.lockstep.core.Tensor;
import dev.lockstep.core.TensorFile;
import dev.lockstep.vc4.emu.Memory;
import dev.lockstep.vc4.isa.Chip;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A file that is tied to a place in memory: raw bytes, or an array by its extension.
 *
 * @param bytes how many are saved; a load takes the whole file
 * @param type what memory holds, if the user has said
 */
record MemoryFile(int address, int bytes, @Nullable Scalar type, Path file) {
  static final String LOAD_FORM = "ADDRESS[:TYPE]=FILE";
  static final String SAVE_FORM = "ADDRESS:BYTES[:TYPE]=FILE";

  /** The largest address, or unsigned word. */
  static final long WORD_MAX = 0xffff_ffffL;

  static MemoryFile parse(Values.Binding binding, boolean saves) {
    String[] parts = binding.place().split(":", -1);
    int numbers = saves ? 2 : 1;
    if (parts.length < numbers || parts.length > numbers + 1) {
      throw new UsageException(
          "expected " + (saves ? SAVE_FORM : LOAD_FORM) + ", not `" + binding.place() + "=`");
    }
    MemoryFile parsed =
        new MemoryFile(
            (int) Values.whole("an address", parts[0], 0, WORD_MAX),
            saves ? (int) Values.whole("a size", parts[1], 0, Source.MAX_BYTES) : 0,
            parts.length > numbers ? type(parts[numbers]) : null,
            binding.file());
    parsed.validate(saves);
    return parsed;
  }

  private static Scalar type(String name) {
    List<String> names =
        Stream.of(Scalar.values()).map(type -> type.name().toLowerCase(Locale.ROOT)).toList();
    if (!names.contains(name)) {
      throw new UsageException("`" + name + "` is none of the types " + String.join(", ", names));
    }
    return Scalar.values()[names.indexOf(name)];
  }

  private void validate(boolean saves) {
    boolean isNumbers = has(".csv") || has(".npy") || (saves && isStream());
    if (type != null && !isNumbers) {
      throw new UsageException("a TYPE needs a .npy or .csv file, and " + file + " is raw bytes");
    }
    if (!saves && type == null && has(".csv")) {
      throw new UsageException("say what " + file + " holds, as in ADDRESS:float32=" + file);
    }
    if (isNumbers && saves) {
      if (bytes % savedType().bytes() != 0) {
        throw new UsageException(bytes + " bytes for " + file + " are no whole number of elements");
      }
      Tensor.size(new int[] {bytes / savedType().bytes()}, Span.ofFile(file.toString()));
    }
  }

  private boolean has(String extension) {
    return file.toString().toLowerCase(Locale.ROOT).endsWith(extension);
  }

  private boolean isStream() {
    return file.toString().equals(Terminal.STANDARD_STREAM);
  }

  private Scalar savedType() {
    return type == null ? Scalar.UINT32 : type;
  }

  void load(Memory memory) {
    try (Arena mapping = Arena.ofConfined()) {
      ByteBuffer data =
          type != null
              ? converted(TensorFile.map(file, mapping), type)
              : has(".npy") ? TensorFile.readNpy(file).data() : ByteBuffer.wrap(Source.bytes(file));
      map(memory, data.limit());
      memory.write(address, data);
    }
  }

  /** Makes what will be saved exist, as zeros where nothing is loaded. */
  void reserve(Memory memory) {
    map(memory, bytes);
  }

  private void map(Memory memory, int length) {
    if (length > Memory.SIZE - Memory.physical(address)) {
      throw error("its %s bytes at 0x%x run past the 1 GiB of memory".formatted(length, address));
    }
    memory.map(address, length);
  }

  private ByteBuffer converted(RawArray array, Scalar to) {
    Span origin = Span.ofFile(file.toString());
    if (array.isComplex()) {
      throw error("its numbers are complex, so load it without a TYPE");
    }
    byte[] bytes = new byte[Tensor.size(array.shape(), origin) * to.bytes()];
    int misfit = array.copyTo(to, MemorySegment.ofArray(bytes));
    if (misfit >= 0) {
      String number = array.scalar().show(array.get(misfit));
      throw error(
          "element "
              + array.toTensor(origin).index(misfit)
              + " is "
              + number
              + ", which is no "
              + to.name().toLowerCase(Locale.ROOT));
    }
    return ByteBuffer.wrap(bytes);
  }

  private InputException error(String message) {
    return new InputException(Diagnostic.error(Span.ofFile(file.toString()), "memory", message));
  }

  /** Text has a line for each vector of 16 numbers, if they divide evenly. */
  void save(Memory memory, Terminal terminal) {
    byte[] content = memory.bytes(address, bytes);
    int count = bytes / savedType().bytes();
    int width = (has(".npy") || count % Chip.LANES != 0) ? count : Chip.LANES;
    int[] shape =
        width == count || count == 0 ? new int[] {count} : new int[] {count / width, width};
    RawArray array = new RawArray(savedType(), false, shape, ByteBuffer.wrap(content));
    if (isStream()) {
      for (int i = 0; i < count; i++) {
        terminal
            .out()
            .append(savedType().show(array.get(i)))
            .append((i + 1) % width == 0 ? '\n' : ' ');
      }
    } else if (has(".npy")) {
      TensorFile.writeNpy(file, array);
    } else if (has(".csv")) {
      TensorFile.write(file, array.toTensor(Span.ofFile(file.toString())));
    } else {
      OutputFile.writeBytes(file, stream -> stream.write(content));
    }
  }
}
