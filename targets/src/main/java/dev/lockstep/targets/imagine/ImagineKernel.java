package dev.lockstep.targets.imagine;

import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.Program;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Memory;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Parameter;
import dev.lockstep.compiler.ir.Region;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.compiler.pass.Twins;
import dev.lockstep.compiler.run.Arguments;
import dev.lockstep.compiler.run.Buffers;
import dev.lockstep.compiler.run.Grid;
import dev.lockstep.imagine.isa.Description;
import dev.lockstep.targets.CompiledKernel;
import dev.lockstep.targets.Foreknown;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * A kernel for Imagine. It is compiled for each launch that differs in its sizes or its numbers.
 */
public final class ImagineKernel implements CompiledKernel {
  private static final int MOST_IMAGES = 16;

  /** The size in each dimension that a listing is made for when none is given. */
  private static final int USUAL_SIZE = 64;

  private final Kernel kernel;
  private final ImagineDevice device;
  private final SequencedMap<List<Object>, Image> images = new LinkedHashMap<>();

  ImagineKernel(Kernel lowered, ImagineDevice device) {
    this.device = device;
    kernel = Program.deeply(() -> Preparation.OPTIMIZER.simplify(lowered));
    Refusals.check(kernel);
  }

  @Override
  public Kernel.Signature signature() {
    return kernel.signature();
  }

  @Override
  public void launch(Grid grid, Object... objects) {
    Arguments arguments = bind(objects);
    if (grid.requiredBy(signature()).items() == 0) {
      return;
    }
    Map<Memory, MemorySegment> buffers = new LinkedHashMap<>();
    for (int i = 0; i < objects.length; i++) {
      Parameter parameter = signature().parameters().get(i);
      Memory memory = parameter.memory();
      if (memory != null && parameter.kind() != Parameter.Kind.LOCAL) {
        buffers.put(memory, Buffers.segment(arguments.objects()[i]));
      }
    }
    List<Integer> twins = Twins.of(signature(), arguments);
    Map<Memory, Long> sizes = new HashMap<>();
    buffers.forEach((memory, segment) -> sizes.put(memory, segment.byteSize()));
    Image image = image(Foreknown.of(signature(), grid, arguments), twins, sizes);
    Function<Memory, MemorySegment> memories =
        memory ->
            buffers.computeIfAbsent(
                memory, _ -> MemorySegment.ofArray(requireNonNull(memory.contents())));
    for (long first = 0; first < image.work.items().iterations(); first += Host.batch(image)) {
      device.count(new Host(image, memories, first).run(device.listener()), image.pipeline);
    }
  }

  /** Compiles for a launch whose arrays are not known, and are taken to be different ones. */
  private Image image(Foreknown launch) {
    return image(
        launch, IntStream.range(0, signature().parameters().size()).boxed().toList(), Map.of());
  }

  private Image image(Foreknown launch, List<Integer> twins, Map<Memory, Long> sizes) {
    Grid given = launch.grid();
    Grid grid =
        (given == null || given.items() == 0 ? usualGrid() : given)
            .requiredBy(signature())
            .withDefaultLocal();
    List<Object> key =
        List.of(
            Arrays.deepToString(new int[][] {grid.global(), grid.local(), grid.offset()}),
            grid.dimensions(),
            launch.numbers(),
            twins,
            sizes);
    Image image = images.remove(key);
    if (image == null) {
      image =
          Program.deeply(
              () -> {
                Description machine = device.machine();
                Survey survey = new Survey(new Items(grid, machine.clusters(), false));
                Kernel prepared =
                    Preparation.run(kernel, new Foreknown(grid, launch.numbers()), twins, survey);
                Work work =
                    Selection.run(
                        prepared,
                        survey,
                        machine,
                        memory -> sizes.getOrDefault(memory, memory.bytes()));
                return new Image(signature(), work, machine, device.budget());
              });
    }
    images.put(key, image);
    if (images.size() > MOST_IMAGES) {
      images.pollFirstEntry();
    }
    return image;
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
    return images.isEmpty()
        ? listing(Foreknown.NOTHING)
        : images.lastEntry().getValue().listing.text();
  }

  @Override
  public String listing(Foreknown launch) {
    return image(launch).listing.text();
  }

  /** Tells how the loop of the latest launch or listing came out. */
  public Pipeline pipeline() {
    return (images.isEmpty() ? image(Foreknown.NOTHING) : images.lastEntry().getValue()).pipeline;
  }
}
