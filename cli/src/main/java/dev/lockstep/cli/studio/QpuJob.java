package dev.lockstep.cli.studio;

import dev.lockstep.cli.Flags;
import dev.lockstep.cli.Values;
import dev.lockstep.cli.vc4.Launch;
import dev.lockstep.cli.vc4.Signals;
import dev.lockstep.core.RawArray;
import dev.lockstep.core.Scalar;
import dev.lockstep.core.Span;
import dev.lockstep.core.Tensor;
import dev.lockstep.studio.debug.Build;
import dev.lockstep.studio.vc4.Vc4Builds;
import dev.lockstep.studio.web.Toolchain;
import dev.lockstep.vc4.asm.Assembler;
import dev.lockstep.vc4.asm.Assembly;
import dev.lockstep.vc4.asm.HexListing;
import dev.lockstep.vc4.asm.Includes;
import dev.lockstep.vc4.fft.GpuFft;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/** Launches a QPU program as {@code run} does, or as {@code fft} does. */
final class QpuJob {
  private static final Option FFT = Flags.valued(null, "fft", "POINTS|FILE.npy", "");
  private static final Option INCLUDE = Flags.valued("I", null, "DIR", "");

  /** The schedule is always timed, so this one is only accepted. */
  private static final Option TIMING = Flags.flag(null, "timing", "");

  static final List<Option> OPTIONS =
      Stream.concat(Launch.OPTIONS.stream(), Stream.of(FFT, INCLUDE, TIMING)).toList();

  private QpuJob() {}

  static Build build(Toolchain.Job job, CommandLine line) {
    List<String> folders =
        Values.all(line, INCLUDE).stream()
            .map(folder -> job.finder().apply(Path.of(folder)).toString())
            .toList();
    Assembly assembly =
        job.source().name().toLowerCase(Locale.ROOT).endsWith(".hex")
            ? Assembly.of(HexListing.read(job.source()))
            : new Assembler(new Includes(folders), false).withStandard(job.source());
    return Vc4Builds.of(
        assembly,
        line.hasOption(FFT)
            ? fft(signal(line.getOptionValue(FFT), job))
            : run(new Launch(line, job.finder())));
  }

  private static Vc4Builds.Host run(Launch launch) {
    return (emulator, program) -> {
      launch.start(emulator, program);
      return launch.results().stream()
          .map(
              saved ->
                  new Vc4Builds.Result(
                      "Result",
                      saved.address(),
                      saved.bytes(),
                      Objects.requireNonNullElse(saved.type(), Scalar.UINT32)))
          .toList();
    };
  }

  private static Vc4Builds.Host fft(RawArray signal) {
    return (emulator, program) -> {
      int output = new GpuFft(emulator, _ -> program, false, Span.ofFile("options")).launch(signal);
      int points = signal.shape()[signal.shape().length - 1];
      return List.of(
          new Vc4Builds.Result(
              "Spectrum, real and imaginary parts,",
              output,
              2 * points * Float.BYTES,
              Scalar.FLOAT32));
    };
  }

  /** Without a file the signal is one period of a cosine, whose spectrum is easy to judge. */
  private static RawArray signal(String given, Toolchain.Job job) {
    if (!given.matches("[0-9]{1,7}")) {
      return Signals.read(job.finder().apply(Path.of(given)));
    }
    int points = Integer.parseInt(given);
    return RawArray.of(
        Tensor.of(
            IntStream.range(0, points)
                .mapToDouble(i -> Math.cos(Math.TAU * i / points))
                .toArray()));
  }
}
