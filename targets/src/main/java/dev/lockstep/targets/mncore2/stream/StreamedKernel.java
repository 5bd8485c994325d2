package dev.lockstep.targets.mncore2.stream;

import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.Program;
import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Memory;
import dev.lockstep.compiler.ir.Parameter;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.compiler.pass.Twins;
import dev.lockstep.compiler.run.Arguments;
import dev.lockstep.compiler.run.Buffers;
import dev.lockstep.compiler.run.Grid;
import dev.lockstep.core.InputException;
import dev.lockstep.targets.CompiledKernel;
import dev.lockstep.targets.Foreknown;
import dev.lockstep.targets.mncore2.effect.Effects;
import dev.lockstep.targets.mncore2.effect.Preparation;
import dev.lockstep.targets.mncore2.select.MnCore2Arithmetic;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedMap;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A kernel for {@link MnCore2Device}. It is compiled for each launch that differs from the last
 * few.
 */
final class StreamedKernel implements CompiledKernel {
  private static final int MOST_KEPT = 8;

  /**
   * The elements that a listing takes an array to have, if it is read at an index from the data.
   */
  private static final long USUAL_TABLE = 256;

  private final Kernel kernel;
  private final MnCore2Device device;
  private final SequencedMap<List<Object>, Plan> kept = new LinkedHashMap<>();

  StreamedKernel(Kernel lowered, MnCore2Device device) {
    kernel = Program.deeply(() -> Preparation.simplified(lowered));
    this.device = device;
  }

  @Override
  public Kernel.Signature signature() {
    return kernel.signature();
  }

  private Grid completed(Grid given) {
    return given.requiredBy(signature()).withDefaultLocal();
  }

  @Override
  public void launch(Grid given, Object... objects) {
    Arguments arguments = bind(objects);
    Grid grid = completed(given);
    if (grid.items() == 0) {
      return;
    }
    MemorySegment[] segments = new MemorySegment[kernel.memories().size()];
    for (Memory memory : kernel.memories()) {
      segments[memory.id()] =
          MemorySegment.ofArray(Objects.requireNonNullElse(memory.contents(), new byte[0]));
    }
    List<Integer> twins = Twins.of(signature(), arguments);
    for (int i = 0; i < objects.length; i++) {
      Parameter parameter = signature().parameters().get(i);
      Memory memory = parameter.memory();
      if (memory != null && parameter.kind() != Parameter.Kind.LOCAL) {
        segments[memory.id()] = Buffers.segment(arguments.objects()[i]);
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
    Function<Memory, MemorySegment> arrays = memory -> segments[memory.id()];
    Plan earlier = kept.remove(key);
    Plan plan =
        earlier != null
            ? earlier
            : Program.deeply(
                () ->
                    plan(
                        Preparation.specialised(merged(twins), known),
                        grid,
                        arrays,
                        Set.copyOf(twins).size() == twins.size()));
    kept.put(key, plan);
    if (kept.size() > MOST_KEPT) {
      kept.pollFirstEntry();
    }
    Dram dram = new Dram(device.machine());
    long steps = Program.deeply(() -> plan.run(grid, arrays, dram, device.listener()));
    device.charge(steps, dram.bytes());
  }

  private Kernel merged(List<Integer> twins) {
    return new Twins(kernel, MnCore2Arithmetic.INSTANCE, twins) {}.run();
  }

  /**
   * Streams serve nearly every kernel. But one that only rearranges would leave all its work to the
   * host, and a long sum has too many operands, so those go to the chip whole where they can.
   */
  private Plan plan(
      Kernel special, Grid grid, Function<Memory, MemorySegment> arrays, boolean areApart) {
    ToLongFunction<Memory> bytes = memory -> arrays.apply(memory).byteSize();
    Supplier<@Nullable Plan> whole =
        () -> areApart ? WholeArrays.of(special, grid, bytes, device.budget()) : null;
    try {
      Effects effects = Effects.of(special);
      Plan plan = onlyRearranges(effects) ? whole.get() : null;
      if (plan != null) {
        return plan;
      }

      Streams streams = new Streams(effects, grid.items(), bytes, false, device.budget());
      return new Batches(streams, grid, arrays).needsToWatchReads()
          ? new Streams(effects, grid.items(), bytes, true, device.budget())
          : streams;
    } catch (InputException refusal) {
      Plan plan = whole.get();
      if (plan == null) {
        throw refusal;
      }
      return plan;
    }
  }

  private static boolean onlyRearranges(Effects effects) {
    Map<Value, Access> sources = new HashMap<>();
    effects.reads().forEach(read -> sources.put(read.value(), read.place()));
    return effects.writes().stream()
            .allMatch(write -> write.guard().is(1) && sources.containsKey(write.value()))
        && effects.writes().stream()
            .anyMatch(
                write ->
                    requireNonNull(sources.get(write.value())).offset() != write.place().offset());
  }

  @Override
  public String listing() {
    return listing(Foreknown.NOTHING);
  }

  @Override
  public String listing(Foreknown launch) {
    Grid grid = launch.grid() == null ? null : completed(launch.grid());
    ToLongFunction<Memory> sizes =
        memory ->
            memory.bytes() == Memory.AT_LAUNCH
                ? USUAL_TABLE * memory.element().bytes()
                : memory.bytes();
    return Program.deeply(
        () -> {
          Effects effects =
              Effects.of(Preparation.specialised(kernel, new Foreknown(grid, launch.numbers())));
          return new Streams(
                  effects, grid == null ? 1 : grid.items(), sizes, false, device.budget())
              .program()
              .text();
        });
  }
}
