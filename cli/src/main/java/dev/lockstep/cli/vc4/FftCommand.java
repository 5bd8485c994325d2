package dev.lockstep.cli.vc4;

import dev.lockstep.cli.Command;
import dev.lockstep.cli.Flags;
import dev.lockstep.cli.Outputs;
import dev.lockstep.cli.Target;
import dev.lockstep.cli.Terminal;
import dev.lockstep.cli.UsageException;
import dev.lockstep.core.RawArray;
import dev.lockstep.core.Span;
import dev.lockstep.core.TensorFile;
import dev.lockstep.vc4.asm.Programs;
import dev.lockstep.vc4.fft.GpuFft;
import dev.lockstep.vc4.isa.Program;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/** {@code lockstep fft}. */
final class FftCommand implements Command {
  private static final Option OUTPUT =
      Flags.valued("o", "output", "OUT.npy", "write the result, as complex64 and not scaled");
  private static final Option INVERSE = Flags.flag(null, "inverse", "transform backward");
  private static final Option PLANE =
      Flags.flag(null, "2d", "transform a matrix along both axes, not each row");

  @Override
  public Syntax syntax() {
    return new Syntax(
        Target.VC4,
        "fft",
        List.of("SHADERS", "ARRAY.npy"),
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
    String name = line.getOptionValue(OUTPUT);
    if (name != null && !name.toLowerCase(Locale.ROOT).endsWith(".npy")) {
      throw new UsageException("the output's name must end in .npy");
    }
    Path output = name == null ? null : Outputs.path(name, line.getArgList());
    Emulation emulation = new Emulation(line, terminal);
    Function<String, Program> shaders =
        shader ->
            isFolder
                ? Programs.read(given.resolve("shader_" + shader + ".hex"))
                : emulation.checked(Vc4Commands.read(line, terminal));
    GpuFft fft =
        new GpuFft(emulation.emulator, shaders, line.hasOption(INVERSE), Span.ofFile(input));
    RawArray array = TensorFile.readNpy(Path.of(input));
    RawArray result = line.hasOption(PLANE) ? fft.transform2d(array) : fft.transform(array);
    if (output != null) {
      TensorFile.writeNpy(output, result);
    }
    emulation.report();
    return true;
  }
}
