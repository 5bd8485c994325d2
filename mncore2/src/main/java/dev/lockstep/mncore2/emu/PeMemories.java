package dev.lockstep.mncore2.emu;

import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.mncore2.isa.Step;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The register files, T and the local memories of the PEs in one L2B. */
final class PeMemories {
  private static final List<Memory> KEPT =
      List.of(
          Memory.GRF0,
          Memory.GRF1,
          Memory.T,
          Memory.LM0,
          Memory.LM1,
          Memory.LM0_BASE,
          Memory.LM1_BASE);

  private final Rows rows;
  private final int firstPe;
  private final @Nullable Tracer tracer;
  private final Cells[] memories = new Cells[Memory.LM1_BASE.ordinal() + 1];

  PeMemories(Rows rows, int l2b, @Nullable Noise noise, @Nullable Tracer tracer) {
    this.rows = rows;
    this.firstPe = l2b * Chip.PES_PER_L2B;
    this.tracer = tracer;
    for (Memory memory : KEPT) {
      boolean base = memory.host() != memory;
      memories[memory.ordinal()] =
          new Cells(rows, base ? null : Noise.derive(noise, memory.ordinal()));
    }
  }

  void copyFrom(PeMemories other, UnaryOperator<Row> take) {
    for (Memory memory : KEPT) {
      cells(memory).copyFrom(other.cells(memory), take);
    }
  }

  void discard() {
    KEPT.forEach(memory -> cells(memory).discard());
  }

  long bytes() {
    return KEPT.stream().mapToLong(memory -> cells(memory).bytes()).sum();
  }

  /** Returns the first address that one PE's access touches in a cycle. */
  int address(Step.Access access, int cycle, int pe) {
    Row addresses = addresses(access, cycle);
    return addresses == null ? commonAddress(access, cycle, null) : addresses.valueIn(pe);
  }

  Cells cells(Memory memory) {
    return memories[memory.ordinal()];
  }

  Bus read(Step.Access access) {
    Cells cells = cells(access.memory());
    Row[] words = Bus.filled(rows.zero());
    for (int cycle = 0; cycle < Chip.CYCLES; cycle++) {
      Row addresses = addresses(access, cycle);
      for (int word = 0; word < access.words(); word++) {
        words[Bus.index(cycle, word)] =
            (addresses == null || addresses.shape == Shape.UNIFORM)
                ? cells.get(commonAddress(access, cycle, addresses) + word)
                : gather(cells, addresses, word);
      }
    }
    return new Bus(words);
  }

  /** Writes the bits of a bus that {@code enables} has set, or all of them without it. */
  void write(Step.Access access, Bus value, Row @Nullable [] enables) {
    Memory memory = access.memory();
    Cells cells = cells(memory);
    // A base register keeps the last word of its operand.
    boolean base = memory.host() != memory;
    int first = base ? access.words() - 1 : 0;
    for (int cycle = 0; cycle < Chip.CYCLES; cycle++) {
      Row addresses = addresses(access, cycle);
      for (int word = first; word < access.words(); word++) {
        int index = Bus.index(cycle, word);
        Row enable = enables == null ? rows.ones() : enables[index];
        if (enable == rows.zero()) {
          continue;
        }
        if (value.fault != null && overlap(value.fault.lanes()[index], enable)) {
          value.defined();
        }
        if (addresses == null || addresses.shape == Shape.UNIFORM) {
          int address = base ? 0 : commonAddress(access, cycle, addresses) + word;
          Row row = value.words[index];
          cells.set(address, enable == rows.ones() ? row : blend(row, cells.get(address), enable));
        } else {
          scatter(cells, addresses, word, value.words[index], enable);
        }
        if (tracer != null && !base) {
          trace(tracer, access, cycle, addresses, word, enable);
        }
      }
    }
  }

  private static int commonAddress(Step.Access access, int cycle, @Nullable Row addresses) {
    return addresses == null ? access.addresses()[cycle] & -access.words() : addresses.lanes[0];
  }

  /** Returns each PE's address in a cycle, or null if nothing is added to the word's own. */
  private @Nullable Row addresses(Step.Access access, int cycle) {
    Memory memory = access.memory();
    if (!memory.isLocal()) {
      return null;
    }
    Row base = cells(memory.base()).get(0);
    if (base == rows.zero() && !access.indirect() && access.adjustedPes() == 0) {
      return null;
    }
    Row index = access.indirect() ? cells(Memory.T).get(Bus.index(cycle, 1)) : rows.zero();
    int shape = base.shape | index.shape | (access.adjustedPes() == 0 ? Shape.UNIFORM : Shape.PE);
    Row addresses = rows.make(shape);
    int[] bases = rows.lanes(base, shape);
    int[] indices = rows.lanes(index, shape);
    int adjustedLanes = access.adjustedPes() * bases.length / Chip.PES_PER_MAB;
    for (int lane = 0; lane < bases.length; lane++) {
      int address = access.addresses()[cycle] + (lane < adjustedLanes ? access.words() : 0);
      addresses.lanes[lane] =
          (address + bases[lane] + indices[lane]) & (memory.size() - access.words());
    }
    return addresses;
  }

  private Row gather(Cells cells, Row addresses, int word) {
    int shape = addresses.shape;
    for (int lane = 0; lane < addresses.lanes.length && shape != Shape.FULL; lane++) {
      shape |= cells.get(addresses.lanes[lane] + word).shape;
    }
    Row result = rows.make(shape);
    int[] where = rows.lanes(addresses, shape);
    for (int lane = 0; lane < where.length; lane++) {
      Row row = cells.get(where[lane] + word);
      result.lanes[lane] =
          row.lanes[row.shape == shape ? lane : Shape.projection(row.shape, shape)[lane]];
    }
    return result;
  }

  private void scatter(Cells cells, Row addresses, int word, Row value, Row enable) {
    int shape = addresses.shape | value.shape | enable.shape;
    for (int lane = 0; lane < addresses.lanes.length && shape != Shape.FULL; lane++) {
      shape |= cells.get(addresses.lanes[lane] + word).shape;
    }
    int[] where = rows.lanes(addresses, shape);
    int[] values = rows.lanes(value, shape);
    int[] enables = rows.lanes(enable, shape);
    for (int lane = 0; lane < where.length; lane++) {
      int[] target = cells.own(where[lane] + word, shape).lanes;
      target[lane] ^= (target[lane] ^ values[lane]) & enables[lane];
    }
  }

  private Row blend(Row value, Row old, Row enable) {
    int shape = value.shape | old.shape | enable.shape;
    Row result = rows.make(shape);
    blend(
        rows.lanes(value, shape), rows.lanes(old, shape), rows.lanes(enable, shape), result.lanes);
    return result;
  }

  private static void blend(int[] value, int[] old, int[] enable, int[] result) {
    for (int i = 0; i < result.length; i++) {
      result[i] = old[i] ^ ((old[i] ^ value[i]) & enable[i]);
    }
  }

  private boolean overlap(Row x, Row y) {
    int[] left = rows.lanes(x, y.shape);
    int[] right = rows.lanes(y, x.shape);
    for (int i = 0; i < left.length; i++) {
      if ((left[i] & right[i]) != 0) {
        return true;
      }
    }
    return false;
  }

  private void trace(
      Tracer to, Step.Access access, int cycle, @Nullable Row addresses, int word, Row enable) {
    int common = commonAddress(access, cycle, addresses) + word;
    if (addresses == null && !to.watches(access.memory(), common)) {
      return;
    }
    for (int pe = 0; pe < Chip.PES_PER_L2B; pe++) {
      if (enable.valueIn(pe) != 0) {
        int address = addresses == null ? common : addresses.valueIn(pe) + word;
        to.wrote(access.memory(), firstPe + pe, address, 1);
      }
    }
  }
}
