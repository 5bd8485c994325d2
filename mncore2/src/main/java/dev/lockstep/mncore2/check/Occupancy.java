package dev.lockstep.mncore2.check;

import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.mncore2.isa.PeWord;
import dev.lockstep.mncore2.isa.Program;
import dev.lockstep.mncore2.isa.Step;
import dev.lockstep.mncore2.isa.Unit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How much a program asks of something that serves one instruction a step.
 *
 * @param steps in how many steps it is busy
 * @param least how few it could be busy in, if instructions that read the same cells were put
 *     together
 */
public record Occupancy(String unit, int steps, int least) {
  private record Demand(String unit, Function<Step, @Nullable Object> user) {}

  private static final List<Demand> UNITS =
      List.of(
          new Demand("ALU", Step::alu),
          new Demand("MAU", Step::mau),
          new Demand("matrix write", Step::matrixWrite),
          new Demand(
              "matrix read", step -> step.storesFrom(Unit.MATRIX_READ) ? step.matrixRead() : null),
          new Demand(
              "L1BM transfer",
              step -> (step.l1() == null || step.l1().onlyReceives()) ? null : step.l1()),
          new Demand("L2BM transfer", step -> step.l2() == null ? step.darSend() : step.l2()));

  /** Returns the units, then the ports of the PE's memories. */
  static List<Occupancy> of(List<Program.Entry> entries) {
    int[] busy = new int[UNITS.size()];
    List<Port> ports = new ArrayList<>();
    for (Memory memory : Memory.DATA) {
      if (!memory.isLocal()) {
        ports.add(new Port(memory + " read", memory, true, false));
      }
      ports.add(
          new Port(memory + (memory.isLocal() ? "" : " write"), memory, memory.isLocal(), true));
    }
    for (Program.Entry entry : entries) {
      if (entry.statement() instanceof PeWord word) {
        Step step = word.decode();
        for (int i = 0; i < busy.length; i++) {
          busy[i] += UNITS.get(i).user().apply(step) == null ? 0 : 1;
        }
        ports.forEach(port -> port.count(step));
      }
    }
    return Stream.concat(
            IntStream.range(0, busy.length)
                .mapToObj(i -> new Occupancy(UNITS.get(i).unit(), busy[i], busy[i])),
            ports.stream()
                .map(
                    port ->
                        new Occupancy(
                            port.name, port.steps, Math.max(port.stores, port.patterns.size()))))
        .toList();
  }

  /** A port takes one pattern of addresses and one value a step. A local memory has just one. */
  private static final class Port {
    final String name;
    final Memory memory;
    final boolean reads;
    final boolean writes;
    final Set<Long> patterns = new HashSet<>();
    int steps;
    int stores;

    Port(String name, Memory memory, boolean reads, boolean writes) {
      this.name = name;
      this.memory = memory;
      this.reads = reads;
      this.writes = writes;
    }

    void count(Step step) {
      Step.Access used = null;
      for (Step.Access read : step.reads()) {
        used = (reads && read.memory() == memory) ? read : used;
      }
      for (Step.Store store : step.stores()) {
        if (writes && store.access().memory().host() == memory) {
          used = store.access();
          stores++;
        }
      }
      if (used != null) {
        steps++;
        long pattern = used.words();
        for (int address : used.addresses()) {
          pattern = pattern * memory.size() + address;
        }
        patterns.add(pattern);
      }
    }
  }
}
