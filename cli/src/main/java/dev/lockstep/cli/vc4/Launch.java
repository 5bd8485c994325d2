package dev.lockstep.cli.vc4;

import dev.lockstep.cli.Flags;
import dev.lockstep.cli.UsageException;
import dev.lockstep.cli.Values;
import dev.lockstep.core.Scalar;
import dev.lockstep.vc4.emu.Emulator;
import dev.lockstep.vc4.isa.Chip;
import dev.lockstep.vc4.isa.Program;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;
import org.jspecify.annotations.Nullable;

/** The memory and the uniforms that the options of {@code run} give a program. */
public final class Launch {
  static final Option LOAD =
      Flags.valued(null, "load", MemoryFile.LOAD_FORM, "put raw bytes, .npy or .csv in memory");
  static final Option UNIFORMS =
      Flags.valued(null, "uniforms", "A,B,C", "start one more QPU, with these uniforms");
  static final Option SAVE =
      Flags.valued(null, "save", MemoryFile.SAVE_FORM, "write memory to a file after the run");

  public static final List<Option> OPTIONS = List.of(LOAD, UNIFORMS, SAVE);

  private final List<int[]> uniforms;
  private final List<MemoryFile> loads;
  final List<MemoryFile> saves;

  /** Memory that is tied to a file, and what it holds if the user has said. */
  public record Range(int address, int bytes, @Nullable Scalar type) {}

  /** Reads the options. The files to load are where {@code finder} says. */
  public Launch(CommandLine line, UnaryOperator<Path> finder) {
    uniforms = Values.all(line, UNIFORMS).stream().map(Launch::uniforms).toList();
    if (uniforms.size() > Chip.QPUS) {
      throw new UsageException("there are only " + Chip.QPUS + " QPUs, one for each --uniforms");
    }
    loads =
        Values.bindings(line, LOAD).stream()
            .map(
                load ->
                    MemoryFile.parse(
                        new Values.Binding(load.place(), finder.apply(load.file())), false))
            .toList();
    saves = Values.bindings(line, SAVE).stream().map(save -> MemoryFile.parse(save, true)).toList();
  }

  /** Fills memory and readies the QPUs. */
  public void start(Emulator emulator, Program program) {
    loads.forEach(load -> load.load(emulator.memory()));
    saves.forEach(save -> save.reserve(emulator.memory()));
    emulator.launch(emulator.place(program), uniforms.isEmpty() ? List.of(new int[0]) : uniforms);
  }

  /** Returns what is to be saved after the run. */
  public List<Range> results() {
    return saves.stream()
        .map(save -> new Range(save.address(), save.bytes(), save.type()))
        .toList();
  }

  private static int[] uniforms(String list) {
    return list.isBlank()
        ? new int[0]
        : Stream.of(list.split(",", -1)).map(String::strip).mapToInt(Launch::uniform).toArray();
  }

  /** A number with a point is a float. */
  private static int uniform(String text) {
    if (text.matches("-?[0-9]+\\.[0-9]*([eE][-+]?[0-9]+)?")) {
      return Float.floatToRawIntBits(Float.parseFloat(text));
    }
    return text.startsWith("-")
        ? (int) -Values.whole("a negative uniform", text.substring(1), 0, 1L << 31)
        : (int) Values.whole("a uniform", text, 0, MemoryFile.WORD_MAX);
  }
}
