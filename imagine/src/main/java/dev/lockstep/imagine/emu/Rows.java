package dev.lockstep.imagine.emu;

import dev.lockstep.imagine.isa.Description;
import dev.lockstep.imagine.isa.Opcode;
import dev.lockstep.imagine.isa.RegisterFile;
import dev.lockstep.imagine.isa.Setting;
import dev.lockstep.imagine.isa.Unit;
import java.util.stream.Stream;

/**
 * Where the clusters' state lies in one array. A row is one word in each cluster. Each output of a
 * unit is a ring of rows, in which a result waits at the cycle that it is due.
 */
final class Rows {
  final int clusters;

  /** One less than the rows in a ring, which are a power of two. */
  final int ringMask;

  final int scratchpad;
  final int size;

  private final int[] files;
  private final int[] outputs;

  Rows(Description machine) {
    clusters = machine.clusters();
    int longest = Stream.of(Opcode.values()).mapToInt(machine::latency).max().orElseThrow();
    ringMask = 2 * Integer.highestOneBit(longest) - 1;
    int next = 0;
    files = new int[machine.files().size()];
    for (RegisterFile file : machine.files()) {
      files[file.number()] = next;
      next += file.size() * clusters;
    }
    outputs = new int[machine.units().size()];
    for (Unit unit : machine.units()) {
      outputs[unit.id()] = next;
      next += unit.buses().size() * ringSize();
    }
    scratchpad = next;
    size = next + machine.get(Setting.SCRATCHPAD) * clusters;
  }

  int ringSize() {
    return (ringMask + 1) * clusters;
  }

  int register(RegisterFile file, int index) {
    return files[file.number()] + index * clusters;
  }

  int ring(Unit unit, int port) {
    return outputs[unit.id()] + port * ringSize();
  }

  /** Returns the distance from the start of a ring to its row for a cycle. */
  int turn(long cycle) {
    return ((int) cycle & ringMask) * clusters;
  }
}
