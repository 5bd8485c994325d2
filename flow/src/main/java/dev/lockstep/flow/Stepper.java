package dev.lockstep.flow;

import dev.lockstep.compiler.Program;
import dev.lockstep.compiler.run.Grid;
import dev.lockstep.core.Source;
import dev.lockstep.targets.Buffer;
import dev.lockstep.targets.CompiledKernel;
import dev.lockstep.targets.Device;
import dev.lockstep.targets.EmulatedDevice;
import dev.lockstep.targets.cpu.CpuDevice;
import dev.lockstep.targets.opencl.OpenClDevice;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Has a device take steps. */
final class Stepper implements AutoCloseable {
  /** The widest vectors that target cpu uses. */
  private static final int VECTOR_BYTES = 64;

  /** A GPU wants at least a warp, and gains nothing past this. */
  private static final int LEAST_GROUP = 32;

  private static final int LARGEST_GROUP = 256;
  private static final double MOST_IDLE = 1.06;

  final Populations populations;
  final String source;

  private final Device device;
  private final CompiledKernel kernel;
  private final List<Buffer> buffers = new ArrayList<>();
  private final Grid grid;
  private final @Nullable Blocking blocking;

  private boolean isWarm;

  /** For even steps and for odd ones. */
  private final Object[][] arguments = new Object[2][];

  Stepper(Setup setup, Device device, Tuning tuning, Hardware hardware) {
    this.device = device;
    Size group = groupFor(setup, tuning);
    Layout layout = Layout.of(setup, group, tuning.padding(), hardware.arrayBytes());
    if (device instanceof OpenClDevice driver) {
      Footprint.checkDevice(setup, layout.stored().cells(), driver.memoryBytes());
    }
    if (device instanceof CpuDevice cpu) {
      cpu.expectLongWork();
    }
    KernelSource generated =
        new KernelSource(setup, layout, tuning.sharesTerms(), device instanceof EmulatedDevice);
    source = generated.text();
    kernel =
        device.build(
            Program.compile(Source.of("<flow kernel>", source), Program.Options.NONE), null);
    Box box = layout.launched();
    int dimensions = layout.lattice().dimensions();
    Grid all =
        Grid.of(Arrays.copyOf(new int[] {box.width(), box.height(), box.depth()}, dimensions));
    grid =
        device instanceof OpenClDevice
            ? all.withLocal(Arrays.copyOf(new int[] {group.x(), group.y(), group.z()}, dimensions))
            : all;
    blocking =
        (device instanceof CpuDevice cpu && tuning.blocks())
            ? Blocking.of(layout, setup.precision(), lanes(setup), cpu.threads(), hardware)
            : null;
    populations = new Populations(layout, setup.precision());
    Stream.of(populations.arrays).map(device::buffer).forEach(buffers::add);
    buffers.add(device.buffer(materials(setup.geometry(), layout.stored())));
    if (generated.hasTable()) {
      buffers.add(device.buffer(generated.table()));
    }
    Arrays.setAll(
        arguments, step -> Stream.concat(buffers.stream(), Stream.of(layout.own(step))).toArray());
  }

  private static int lanes(Setup setup) {
    return VECTOR_BYTES / setup.precision().bytes();
  }

  private Size groupFor(Setup setup, Tuning tuning) {
    Size chosen = tuning.group();
    if (chosen != null && chosen.z() > 1 && setup.size().z() == 1) {
      throw Refusal.of("size", "a work-group of " + chosen + " does not fit a 2-D flow");
    }
    if (device instanceof CpuDevice) {
      // The end of a row that fills no vector would go to scalar code.
      return new Size(lanes(setup), 1);
    }
    if (chosen != null || !(device instanceof OpenClDevice)) {
      return chosen != null ? chosen : new Size(1, 1);
    }
    int width = setup.geometry().active().width();
    int group = LARGEST_GROUP;
    while (group > LEAST_GROUP && Math.ceilDiv(width, group) * group > MOST_IDLE * width) {
      group /= 2;
    }
    return new Size(group, 1);
  }

  private static short[] materials(Geometry geometry, Box stored) {
    short[] numbers = new short[(int) stored.cells()];
    Arrays.fill(numbers, (short) Geometry.WALL);
    Box active = geometry.active();
    active.forEachRow(
        (y, z) ->
            MemorySegment.ofArray(numbers)
                .asSlice((long) Short.BYTES * stored.index(active.x(), y, z))
                .copyFrom(geometry.row(y, z)));
    return numbers;
  }

  int stride() {
    return blocking == null ? 1 : blocking.depth();
  }

  /** Takes steps, and waits for them. */
  void advance(long count) {
    for (long end = populations.steps + count; populations.steps < end; ) {
      if (blocking != null && device instanceof CpuDevice cpu) {
        isWarm = isWarm || cpu.isWarm();
        pass(cpu, isWarm ? blocking : blocking.gentle(cpu.threads()), end - populations.steps);
      } else {
        kernel.launch(grid, arguments[(int) (populations.steps++ % 2)]);
      }
    }
    device.finish();
  }

  /** Takes one of the passes, all about as deep, that the steps left need. */
  private void pass(CpuDevice cpu, Blocking blocks, long left) {
    int steps = (int) Math.ceilDiv(left, Math.ceilDiv(left, blocks.depth()));
    int parity = (int) (populations.steps % 2);
    Blocking.Launcher launcher =
        (step, part) -> kernel.launch(part, arguments[(parity + step) % 2]);
    cpu.sideBySide(blocks.slabs(steps, launcher));
    cpu.sideBySide(blocks.wedges(steps, launcher));
    populations.steps += steps;
  }

  void download() {
    buffers.subList(0, populations.arrays.length).forEach(Buffer::download);
  }

  void upload() {
    buffers.subList(0, populations.arrays.length).forEach(Buffer::upload);
  }

  @Override
  public void close() {
    buffers.forEach(Buffer::close);
  }
}
