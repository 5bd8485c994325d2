package dev.lockstep.targets;

import dev.lockstep.compiler.schedule.Budget;
import dev.lockstep.imagine.isa.Description;
import dev.lockstep.targets.cpu.CpuDevice;
import dev.lockstep.targets.imagine.ImagineDevice;
import dev.lockstep.targets.mncore2.stream.MnCore2Device;
import dev.lockstep.targets.opencl.OpenClDevice;
import dev.lockstep.targets.vc4.Vc4Device;
import dev.lockstep.vc4.isa.Chip;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The devices that {@code --target} names. The first is the default. */
public enum Targets {
  CPU,
  OPENCL,
  MNCORE2,
  VC4,
  IMAGINE;

  /**
   * How a device is opened. Each takes what concerns it.
   *
   * @param printed takes the output of {@code printf}, unless a driver prints it itself
   * @param driverDevice a number or a part of a name, or null for the first
   * @param budget for the search for short code, or null to leave that to the target
   */
  public record Settings(
      int threads,
      Consumer<String> printed,
      @Nullable String driverDevice,
      @Nullable Budget budget) {
    public static Settings usual() {
      return new Settings(Runtime.getRuntime().availableProcessors(), _ -> {}, null, null);
    }
  }

  public static List<String> spellings() {
    return Stream.of(values()).map(Targets::spelling).toList();
  }

  /** Returns the target with one of the {@link #spellings}. */
  public static Targets named(String spelling) {
    return valueOf(spelling.toUpperCase(Locale.ROOT));
  }

  public String spelling() {
    return name().toLowerCase(Locale.ROOT);
  }

  public Device open(Settings settings) {
    return switch (this) {
      case CPU -> new CpuDevice(settings.threads(), settings.printed());
      case OPENCL -> new OpenClDevice(settings.driverDevice());
      case MNCORE2 ->
          new MnCore2Device(
              settings.threads(), Objects.requireNonNullElse(settings.budget(), Budget.QUICK));
      case IMAGINE ->
          new ImagineDevice(
              Description.STANDARD, Objects.requireNonNullElse(settings.budget(), Budget.DEFAULT));
      case VC4 ->
          new Vc4Device(
              Chip.QPUS, Objects.requireNonNullElse(settings.budget(), Vc4Device.USUAL_BUDGET));
    };
  }
}
