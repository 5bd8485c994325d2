package dev.lockstep.cli.vc4;

import dev.lockstep.cli.Command;
import dev.lockstep.cli.Flags;
import dev.lockstep.cli.Target;
import dev.lockstep.cli.Terminal;
import dev.lockstep.cli.UsageException;
import dev.lockstep.cli.Values;
import dev.lockstep.core.RawArray;
import dev.lockstep.core.Span;
import dev.lockstep.vc4.VideoCore4;
import dev.lockstep.vc4.fft.GpuFft;
import dev.lockstep.vc4.isa.Program;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/** {@code lockstep fft}. */
final class FftCommand implements Command {
  private static final Option OUTPUT =
      Flags.valued(
          "o",
          "output",
          "OUT",
          "write the result, not scaled, as .npy or .csv; - is standard output");
  private static final Option INVERSE = Flags.flag(null, "inverse", "transform backward");
  private static final Option PLANE =
      Flags.flag(null, "2d", "transform a matrix along both axes, not each row");

  @Override
  public Syntax syntax() {
    return new Syntax(
        Target.VC4,
        "fft",
        List.of("SHADERS", "ARRAY"),
        "Transform an array with GPU_FFT: one of its shaders, or the folder of its hex files.",
        "hello_fft/hex signal.npy -o spectrum.npy --timing",
        Emulation.optionsWith(OUTPUT, INVERSE, PLANE));
  }

  @Override
  public boolean run(CommandLine line, Terminal terminal) {
    Path given = Path.of(line.getArgList().getFirst());
    String input = line.getArgList().getLast();
    boolean isFolder = Files.isDirectory(given);
    if (line.hasOption(PLANE) && !isFolder) {
      throw new UsageException("--2d needs several shaders, so name the folder of the hex files");
    }
    Emulation emulation = new Emulation(line, terminal);
    String output = Values.last(line, OUTPUT);
    if (output != null) {
      emulation.report.reserveArray(output);
    }
    Function<String, Program> shaders =
        shader ->
            isFolder
                ? VideoCore4.read(given.resolve("shader_" + shader + ".hex"))
                : emulation.checked(Vc4Commands.read(line, terminal));
    GpuFft fft =
        new GpuFft(emulation.emulator, shaders, line.hasOption(INVERSE), Span.ofFile(input));
    RawArray array = Signals.read(Path.of(input));
    RawArray result = line.hasOption(PLANE) ? fft.transform2d(array) : fft.transform(array);
    if (output != null) {
      Signals.write(result, output, emulation.report);
    }
    emulation.summarise();
    return true;
  }
}
