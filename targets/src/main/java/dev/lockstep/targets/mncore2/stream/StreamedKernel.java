package dev.lockstep.targets.mncore2.stream;

import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.Program;
import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Memory;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.compiler.run.Grid;
import dev.lockstep.core.InputException;
import dev.lockstep.targets.Foreknown;
import dev.lockstep.targets.HostMemory;
import dev.lockstep.targets.Particulars;
import dev.lockstep.targets.SpecializedKernel;
import dev.lockstep.targets.mncore2.effect.Effects;
import dev.lockstep.targets.mncore2.effect.Preparation;
import java.util.HashMap;
import java.util.Map;
import java.util.function.ToLongFunction;

/** A kernel for {@link MnCore2Device}. It chooses a {@link Plan} for each launch. */
final class StreamedKernel extends SpecializedKernel<Plan> {
  /**
   * The elements that a listing takes an array to have, if it is read at an index from the data.
   */
  private static final long USUAL_TABLE = 256;

  private final MnCore2Device device;

  StreamedKernel(Kernel lowered, MnCore2Device device) {
    super(Program.deeply(() -> Preparation.simplified(lowered)));
    this.device = device;
  }

  /**
   * Streams serve nearly every kernel. But one that only rearranges would leave all its work to the
   * host, and a long sum has too many operands, so those go to the chip whole where they can.
   */
  @Override
  protected Plan compile(Particulars launch) {
    Kernel special = Preparation.specialised(launch.appliedTo(kernel, device.arithmetic()));
    boolean triedWhole = false;
    try {
      Effects effects = Effects.of(special);
      triedWhole = onlyRearranges(effects);
      Plan whole = triedWhole ? WholeArrays.of(special, launch, device.budget()) : null;
      if (whole != null) {
        return whole;
      }
      long items = launch.grid().items();
      Streams streams = new Streams(effects, items, launch::bytes, false, device.budget());
      return Batches.needsToWatchReads(streams, launch)
          ? new Streams(effects, items, launch::bytes, true, device.budget())
          : streams;
    } catch (InputException refusal) {
      Plan whole = triedWhole ? null : WholeArrays.of(special, launch, device.budget());
      if (whole == null) {
        throw refusal;
      }
      return whole;
    }
  }

  @Override
  protected void run(Plan plan, Grid grid, HostMemory arrays) {
    plan.run(grid, arrays, new Host(device));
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
              Effects.of(
                  Preparation.specialised(
                      new Foreknown(grid, launch.numbers())
                          .appliedTo(kernel, device.arithmetic())));
          return new Streams(
                  effects, grid == null ? 1 : grid.items(), sizes, false, device.budget())
              .program()
              .text();
        });
  }
}
