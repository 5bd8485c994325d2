package dev.lockstep.targets.mncore2.stream;

import dev.lockstep.compiler.Program;
import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Memory;
import dev.lockstep.compiler.ir.Parameter;
import dev.lockstep.compiler.pass.Rewriter;
import dev.lockstep.compiler.run.Arguments;
import dev.lockstep.compiler.run.Buffers;
import dev.lockstep.compiler.run.Grid;
import dev.lockstep.mncore2.MnCore2;
import dev.lockstep.targets.CompiledKernel;
import dev.lockstep.targets.Foreknown;
import dev.lockstep.targets.mncore2.effect.Effects;
import dev.lockstep.targets.mncore2.effect.Preparation;
import dev.lockstep.targets.mncore2.select.MnCore2Arithmetic;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * A kernel for {@link MnCore2Device}. It is compiled for each launch that differs from the last
 * few.
 */
final class StreamedKernel implements CompiledKernel {
  private static final int MOST_KEPT = 8;
  private static final long USUAL_TABLE = 256;

  private final Kernel kernel;
  private final MnCore2Device device;
  private final SequencedMap<List<Object>, Streams> kept = new LinkedHashMap<>();

  StreamedKernel(Kernel lowered, MnCore2Device device) {
    kernel = Program.deeply(() -> Preparation.simplified(lowered));
    this.device = device;
  }

  @Override
  public Kernel.Signature signature() {
    return kernel.signature();
  }

  @Override
  public void launch(Grid given, Object... objects) {
    Arguments arguments = bind(objects);
    Grid grid = given.requiredBy(signature()).withDefaultLocal();
    if (grid.items() == 0) {
      return;
    }
    MemorySegment[] segments = new MemorySegment[kernel.memories().size()];
    for (Memory memory : kernel.memories()) {
      segments[memory.id()] =
          MemorySegment.ofArray(Objects.requireNonNullElse(memory.contents(), new byte[0]));
    }
    Map<Memory, Memory> twins = new HashMap<>();
    IdentityHashMap<Object, Memory> firsts = new IdentityHashMap<>();
    for (int i = 0; i < objects.length; i++) {
      Parameter parameter = signature().parameters().get(i);
      Memory memory = parameter.memory();
      if (memory != null && parameter.kind() != Parameter.Kind.LOCAL) {
        segments[memory.id()] = Buffers.segment(arguments.objects()[i]);
        twins.put(
            memory,
            parameter.isBuffer()
                ? firsts.computeIfAbsent(arguments.objects()[i], _ -> memory)
                : memory);
      }
    }
    Foreknown known = Foreknown.of(signature(), grid, arguments);
    List<Object> key =
        List.of(
            Stream.of(grid.global(), grid.local(), grid.offset()).map(Arrays::toString).toList(),
            grid.dimensions(),
            known.numbers(),
            twins,
            Stream.of(segments).map(MemorySegment::byteSize).toList());
    Function<Memory, MemorySegment> memories = memory -> segments[memory.id()];
    MnCore2 machine = device.machine();
    Streams streams = kept.remove(key);
    if (streams == null) {
      ToLongFunction<Access> sizes = place -> segments[place.memory().id()].byteSize();
      streams = compile(known, twins, sizes, false);
      if (Program.deeply(needsToWatchReads(streams, grid, memories, machine))) {
        streams = compile(known, twins, sizes, true);
      }
    }
    kept.put(key, streams);
    if (kept.size() > MOST_KEPT) {
      kept.pollFirstEntry();
    }
    Streams chosen = streams;
    Batches batches = Program.deeply(() -> new Batches(chosen, grid, memories, machine));
    long runs = batches.run(device.listener());
    device.charge(runs * streams.program.lines(), batches.hostBytes());
  }

  private static Supplier<Boolean> needsToWatchReads(
      Streams streams, Grid grid, Function<Memory, MemorySegment> memories, MnCore2 machine) {
    return () -> new Batches(streams, grid, memories, machine).needsToWatchReads();
  }

  private Streams compile(
      Foreknown known,
      Map<Memory, Memory> twins,
      ToLongFunction<Access> sizes,
      boolean watchesReads) {
    long items = known.grid() == null ? 1 : known.grid().items();
    return Program.deeply(
        () -> {
          Kernel merged =
              new Rewriter(kernel, MnCore2Arithmetic.INSTANCE) {
                @Override
                protected Memory memory(Memory old) {
                  return twins.getOrDefault(old, old);
                }
              }.run();
          Effects effects = Effects.of(Preparation.specialised(merged, known));
          return new Streams(effects, items, sizes, watchesReads, device.budget());
        });
  }

  @Override
  public String listing() {
    return listing(Foreknown.NOTHING);
  }

  /** An array whose length is not known counts as small enough to be a table. */
  @Override
  public String listing(Foreknown launch) {
    Grid grid =
        launch.grid() == null ? null : launch.grid().requiredBy(signature()).withDefaultLocal();
    ToLongFunction<Access> sizes =
        place ->
            place.memory().bytes() == Memory.AT_LAUNCH
                ? USUAL_TABLE * place.cell().bytes()
                : place.memory().bytes();
    return compile(new Foreknown(grid, launch.numbers()), Map.of(), sizes, false).program.text();
  }
}
