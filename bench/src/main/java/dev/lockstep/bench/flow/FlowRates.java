package dev.lockstep.bench.flow;

import dev.lockstep.bench.Stopwatch;
import dev.lockstep.flow.Collision;
import dev.lockstep.flow.Flow;
import dev.lockstep.flow.Precision;
import dev.lockstep.flow.Size;
import dev.lockstep.flow.cases.Case;
import dev.lockstep.measure.sweep.Bandwidth;
import dev.lockstep.measure.sweep.Subject;
import dev.lockstep.targets.Device;
import dev.lockstep.targets.cpu.CpuDevice;
import dev.lockstep.targets.opencl.Installed;
import dev.lockstep.targets.opencl.OpenClDevice;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Times the cavity beside lbmpy and beside kernels on the first OpenCL driver, where those are at
 * hand. All take turns, with a probe of the memory's bandwidth among them.
 */
public final class FlowRates {
  private static final int ROUNDS = 5;
  private static final double TURN_SECONDS = 0.15;
  private static final double WARMING_SECONDS = 2;
  private static final int CORES = Runtime.getRuntime().availableProcessors();

  /** The variable FLOW_SIZES may name others; a 3 after an x makes a cube. */
  private static final String SIZES =
      System.getenv()
          .getOrDefault("FLOW_SIZES", "32,64,128,256,512,1024,2048,4096,32x3,64x3,128x3,256x3");

  private FlowRates() {}

  public static void measure() {
    boolean hasDriver = !Installed.all().isEmpty();
    System.out.printf(
        "MLUPS, with %d cores and vectors of %d bits%s.%n%n",
        CORES,
        CpuDevice.vectorBits(),
        hasDriver ? ", beside " + Installed.choose(null).driver() : "");
    boolean first = true;
    for (Precision precision : Precision.values()) {
      for (String name : SIZES.split(",", -1)) {
        int side = Integer.parseInt(name.replace("x3", ""));
        Size size = new Size(side, side, name.endsWith("x3") ? side : 1);
        Map<String, Rival> rivals = rivals(size, precision, hasDriver);
        if (first) {
          System.out.println(
              "| Lattice | "
                  + String.join(" | ", rivals.keySet())
                  + " |\n|---|"
                  + "--:|".repeat(rivals.size()));
          first = false;
        }
        System.out.println(
            "| " + size + ", " + precision + " | " + race(List.copyOf(rivals.values())) + " |");
      }
    }
  }

  private static Map<String, Rival> rivals(Size size, Precision precision, boolean hasDriver) {
    Map<String, Rival> rivals = new LinkedHashMap<>();
    rivals.put("`cpu`", ours(new CpuDevice(), size, precision));
    if (Lbmpy.PYTHON != null) {
      rivals.put("lbmpy, two grids", Lbmpy.start(size, precision, "pull", CORES));
      rivals.put("lbmpy, in place", Lbmpy.start(size, precision, "aa", CORES));
    }
    if (hasDriver) {
      rivals.put("driver, two grids", TwoGrids.start(new OpenClDevice(null), size, precision));
      rivals.put("`opencl`", ours(new OpenClDevice(null), size, precision));
    }
    rivals.put("`cpu`, 1 thread", ours(new CpuDevice(1, _ -> {}), size, precision));
    if (Lbmpy.PYTHON != null) {
      rivals.put("lbmpy, in place, 1 thread", Lbmpy.start(size, precision, "aa", 1));
    }
    Device device = new CpuDevice();
    Subject.Prepared probe = Bandwidth.prepare(device);
    rivals.put(
        "Memory (GB/s)",
        Rival.of(device, 1e6 * probe.work().gigabytes(), () -> probe.runTimes().accept(1)));
    return rivals;
  }

  private static Rival ours(Device device, Size size, Precision precision) {
    Flow flow =
        Flow.start(
            Case.CAVITY.setUp(Case.CAVITY.usual(size).with(Collision.BGK, precision), null),
            device);
    int steps = flow.stride() * Math.clamp(1_000_000 / size.cells() / flow.stride(), 1, 100);
    return Rival.of(device, (double) size.cells() * steps, () -> flow.advance(steps));
  }

  private static String race(List<Rival> rivals) {
    rivals.forEach(rival -> rival.mlups(rival.needsWarming() ? WARMING_SECONDS : TURN_SECONDS));
    double[][] rates = new double[rivals.size()][ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
      for (int i = 0; i < rivals.size(); i++) {
        rates[i][round] = rivals.get(i).mlups(TURN_SECONDS);
      }
    }
    rivals.forEach(Rival::close);
    return Stream.of(rates)
        .map(all -> "%,.0f".formatted(Stopwatch.median(all)))
        .collect(Collectors.joining(" | "));
  }
}
