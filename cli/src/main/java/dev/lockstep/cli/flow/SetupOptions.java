package dev.lockstep.cli.flow;

import dev.lockstep.cli.Flags;
import dev.lockstep.cli.UsageException;
import dev.lockstep.cli.Values;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Span;
import dev.lockstep.flow.Collision;
import dev.lockstep.flow.Precision;
import dev.lockstep.flow.Setup;
import dev.lockstep.flow.Size;
import dev.lockstep.flow.cases.Case;
import dev.lockstep.flow.cases.Mask;
import dev.lockstep.flow.cases.Parameters;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;
import org.jspecify.annotations.Nullable;

/** The options that say what flow it is. */
final class SetupOptions {
  static final Option SIZE =
      Flags.valued(
          null, "size", "N[,N[,N]]", "the fluid's cells along x, y and z; three make it 3-D");
  static final Option RE = Flags.valued(null, "re", "RE", "the Reynolds number, not 100");
  static final Option SPEED =
      Flags.valued(
          null, "speed", "U", "in cells a step: the lid's, not 0.1, or the inlet's mean, not 0.05");
  static final Option PRECISION =
      Flags.valued(null, "precision", "P", "single, the default, or double");
  static final Option COLLISION = Flags.valued(null, "collision", "C", "bgk, the default, or trt");
  static final Option MASK =
      Flags.valued(null, "mask", "FILE.png", "the channel's obstacles, in dark");

  private SetupOptions() {}

  static Case kind(CommandLine line) {
    String given = line.getArgs()[0];
    return Case.named(given)
        .orElseThrow(
            () -> new UsageException("the flows are cavity and channel, not `" + given + "`"));
  }

  static Setup setup(CommandLine line) {
    Case kind = kind(line);
    double reynolds = Values.aboveZero(line, RE, Parameters.USUAL_REYNOLDS);
    double speed = Values.aboveZero(line, SPEED, kind.speedFor(reynolds));
    Collision collision =
        Values.choice(line, COLLISION, List.of(Collision.values()), Collision.BGK);
    Precision precision =
        Values.choice(line, PRECISION, List.of(Precision.values()), Precision.SINGLE);
    Mask mask = mask(line, kind);
    return kind.setUp(
        new Parameters(size(line, kind, mask), reynolds, speed, collision, precision), mask);
  }

  static @Nullable Mask mask(CommandLine line, Case kind) {
    String file = Values.last(line, MASK);
    if (file != null && kind != Case.CHANNEL) {
      throw new UsageException("--mask is for the channel");
    }
    return file == null ? null : Mask.read(Path.of(file));
  }

  private static Size size(CommandLine line, Case kind, @Nullable Mask mask) {
    String given = Values.last(line, SIZE);
    if (given != null) {
      return size(SIZE, given, length -> kind.heightFor(length, mask));
    }
    if (mask == null) {
      throw new UsageException("--size is needed: the number of cells, as " + SIZE.getArgName());
    }
    return mask.size();
  }

  /** Reads one to three numbers; {@code height} gives the second from the first. */
  static Size size(Option option, String given, IntUnaryOperator height) {
    int[] cells =
        Values.lengths(given, 3)
            .filter(lengths -> IntStream.of(lengths).allMatch(length -> length > 0))
            .orElseThrow(() -> Values.misuse(option, option.getArgName(), given));
    return new Size(
        cells[0],
        cells.length > 1 ? cells[1] : height.applyAsInt(cells[0]),
        cells.length > 2 ? cells[2] : 1);
  }

  /** A resumed flow needs none of the options, but refuses those that it would not follow. */
  static void checkAgainst(CommandLine line, Setup saved, String file) {
    Case kind = kind(line);
    Mask mask = mask(line, kind);
    String size = Values.last(line, SIZE);
    Size wanted = size == null ? saved.size() : size(SIZE, size, _ -> saved.size().y());
    same(file, "flow", saved.name(), kind.toString());
    same(file, "size", saved.size(), wanted);
    same(file, "Reynolds number", saved.reynolds(), Values.aboveZero(line, RE, saved.reynolds()));
    same(file, "speed", saved.speed(), Values.aboveZero(line, SPEED, saved.speed()));
    same(
        file,
        "collision",
        saved.collision(),
        Values.choice(line, COLLISION, List.of(Collision.values()), saved.collision()));
    same(
        file,
        "precision",
        saved.precision(),
        Values.choice(line, PRECISION, List.of(Precision.values()), saved.precision()));
    Parameters parameters =
        new Parameters(
            saved.size(), saved.reynolds(), saved.speed(), saved.collision(), saved.precision());
    if (mask != null && !kind.setUp(parameters, mask).geometry().isSameAs(saved.geometry())) {
      throw mismatch(file, "the checkpoint has other obstacles than the mask");
    }
  }

  private static void same(String file, String what, Object saved, Object wanted) {
    if (!saved.equals(wanted)) {
      throw mismatch(file, "the checkpoint's " + what + " is " + saved + ", not " + wanted);
    }
  }

  private static InputException mismatch(String file, String message) {
    return new InputException(
        Diagnostic.error(Span.ofFile(file), "checkpoint", message)
            .withFix("a resumed flow keeps its parameters, and needs none of them given"));
  }
}
