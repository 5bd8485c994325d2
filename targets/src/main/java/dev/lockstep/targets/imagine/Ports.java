package dev.lockstep.targets.imagine;

import dev.lockstep.imagine.isa.Description;
import dev.lockstep.imagine.isa.Opcode;
import dev.lockstep.imagine.isa.Unit;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Shares the stream ports between inputs and outputs, in proportion to their words. */
final class Ports {
  private final List<Unit> inputs;
  private final List<Unit> outputs;
  private final List<Task> reads;
  private final List<Task> writes;

  Ports(List<Block> blocks, Description machine) {
    List<Task> all = blocks.stream().flatMap(block -> block.tasks().stream()).toList();
    reads = all.stream().filter(task -> task.opcode == Opcode.DATA_IN && !task.isResident).toList();
    writes = all.stream().filter(task -> task.opcode == Opcode.DATA_OUT).toList();
    List<Unit> units = machine.units(Unit.Kind.STREAM);
    int split =
        IntStream.range(1, units.size())
            .boxed()
            .min(
                Comparator.comparingInt(
                    count ->
                        Math.max(
                            Math.ceilDiv(reads.size(), count),
                            Math.ceilDiv(writes.size(), units.size() - count))))
            .orElseThrow();
    inputs = units.subList(0, split);
    outputs = units.subList(split, units.size());
  }

  /** Where there are enough, each has a port of its own, so that its stream is one plain array. */
  List<Unit> of(Task task) {
    List<Task> peers = task.hasEffect() ? writes : reads;
    List<Unit> units = task.hasEffect() ? outputs : inputs;
    return peers.size() <= units.size() ? List.of(units.get(peers.indexOf(task))) : units;
  }
}
