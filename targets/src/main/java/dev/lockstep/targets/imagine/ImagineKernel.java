package dev.lockstep.targets.imagine;

import dev.lockstep.compiler.Program;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Region;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.compiler.pass.Twins;
import dev.lockstep.compiler.run.Grid;
import dev.lockstep.core.Progress;
import dev.lockstep.imagine.isa.Description;
import dev.lockstep.targets.Foreknown;
import dev.lockstep.targets.HostMemory;
import dev.lockstep.targets.Particulars;
import dev.lockstep.targets.SpecializedKernel;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * A kernel for Imagine. It is compiled for each launch that differs in its sizes or its numbers.
 */
public final class ImagineKernel extends SpecializedKernel<Image> {
  /** The size in each dimension that a listing is made for when none is given. */
  private static final int USUAL_SIZE = 64;

  private final ImagineDevice device;

  ImagineKernel(Kernel lowered, ImagineDevice device) {
    super(Program.deeply(() -> Preparation.simplified(lowered)));
    this.device = device;
  }

  @Override
  protected Image compile(Particulars launch) {
    Description machine = device.machine();
    Survey survey = new Survey(new Items(launch.grid(), machine.clusters(), false));
    Work work =
        Selection.run(
            Preparation.run(kernel, launch, survey, machine), survey, machine, launch::bytes);
    return new Image(signature(), work, machine, device.budget());
  }

  @Override
  protected void run(Image image, Grid grid, HostMemory memory) {
    long iterations = image.work.items().iterations();
    try (Progress progress = Progress.of("running")) {
      for (long first = 0; first < iterations; first += Host.batch(image)) {
        progress.at((double) first, (double) iterations);
        device.charge(new Host(image, memory, first).run(device::show));
      }
    }
    device.ran(image.pipeline);
  }

  /** Compiles for a launch whose arrays are not known, and are taken to be different ones. */
  private Image image(Foreknown launch) {
    Grid given = launch.grid();
    Grid grid =
        completed(given == null || given.items() == 0 ? Program.deeply(this::usualGrid) : given);
    return code(new Particulars(grid, launch.numbers(), Twins.none(signature()), Map.of()));
  }

  private Image latestOrUsual() {
    return latest().orElseGet(() -> image(Foreknown.NOTHING));
  }

  private Grid usualGrid() {
    int dimensions =
        1
            + kernel.body().all().stream()
                .flatMap(node -> Region.uses(node).stream())
                .filter(value -> value.op() == Op.GLOBAL_ID || value.op() == Op.GROUP_ID)
                .mapToInt(Value::number)
                .max()
                .orElse(0);
    List<Integer> group = signature().groupSize();
    return Grid.of(
        IntStream.range(0, group.isEmpty() ? dimensions : Grid.DIMENSIONS)
            .map(d -> USUAL_SIZE * (group.isEmpty() ? 1 : group.get(d)))
            .toArray());
  }

  /** Returns the listing of the latest launch, or if there was none, one for a usual size. */
  @Override
  public String listing() {
    return latestOrUsual().listing.text();
  }

  @Override
  public String listing(Foreknown launch) {
    return image(launch).listing.text();
  }

  /** Tells how the loop of the latest launch or listing came out. */
  public Pipeline pipeline() {
    return latestOrUsual().pipeline;
  }
}
