package dev.lockstep.targets.language;

import dev.lockstep.targets.Device;
import dev.lockstep.targets.ReferenceDevice;
import dev.lockstep.targets.cpu.CpuDevice;
import dev.lockstep.targets.cpu.CpuDevice.Mode;
import dev.lockstep.targets.cpu.CpuDevice.Options;
import dev.lockstep.targets.opencl.Installed;
import dev.lockstep.targets.opencl.OpenClDevice;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** All the ways to run a kernel, which must agree. */
final class Engines {
  static final Device REFERENCE = new ReferenceDevice(_ -> {});

  /** The outside oracle, where one is installed. */
  static final Optional<Device> DRIVER =
      Installed.all().isEmpty() ? Optional.empty() : Optional.of(new OpenClDevice(null));

  private static final int TINY_METHOD = 20;
  private static final Map<String, Device> CPUS =
      new TreeMap<>(
          Map.of(
              "cpu-scalar", cpu(Options.of(1).with(Mode.SCALAR)),
              "cpu-vector", cpu(Options.of(2).with(Mode.VECTOR)),
              "cpu-scalar-split", cpu(new Options(2, Mode.SCALAR, TINY_METHOD)),
              "cpu-vector-split", cpu(new Options(1, Mode.VECTOR, TINY_METHOD))));

  private Engines() {}

  private static Device cpu(Options options) {
    return new CpuDevice(options, _ -> {});
  }

  /** Returns everything of ours, by name, from the plainest on. */
  static Map<String, Device> ours() {
    Map<String, Device> all = new LinkedHashMap<>(Map.of("reference", REFERENCE));
    for (Stage stage : Stage.values()) {
      all.put(stage.name(), stage);
    }
    all.putAll(CPUS);
    return all;
  }
}
