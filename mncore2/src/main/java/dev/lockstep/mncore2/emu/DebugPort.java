package dev.lockstep.mncore2.emu;

import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.DebugGet;
import dev.lockstep.mncore2.isa.DebugRange;
import dev.lockstep.mncore2.isa.Level;
import dev.lockstep.mncore2.isa.Memory;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Carries out {@code d set} and {@code d get}. */
final class DebugPort {
  private final ChipState chip;
  private final @Nullable Tracer tracer;

  DebugPort(ChipState chip, @Nullable Tracer tracer) {
    this.chip = chip;
    this.tracer = tracer;
  }

  void set(DebugRange range, long[] payload) {
    if (range.memory().level() == Level.GROUP) {
      for (int group : range.units(Level.GROUP)) {
        chip.paged(range.memory(), group).write(range.address(), payload, 0, range.count());
      }
      return;
    }
    if (range.selector(Level.GROUP) != DebugRange.EVERY
        || range.selector(Level.L2B) != DebugRange.EVERY) {
      chip.separate();
    }
    int longWords = Math.max(1, range.words() / 2);
    boolean inPes = range.memory().level() == Level.PE;
    int[] l2bs = chip.isSeparate() ? range.units(Level.L2B) : new int[] {0};
    for (int index = 0; index < range.count(); index++) {
      for (int word = 0; word < range.words(); word += inPes ? 1 : 2) {
        long value = payload[index * longWords + word / 2];
        int address = range.cell(index, word);
        for (int l2b : l2bs) {
          Block block = chip.block(l2b);
          if (inPes) {
            setInPes(block, range, address, (int) (value >>> (word % 2 == 0 ? Integer.SIZE : 0)));
          } else if (range.memory() == Memory.L1BM) {
            setInL1bs(block.l1Memory, range.selector(Level.L1B), address, value);
          } else {
            block.l2Memory.write(address, new long[] {value}, 0, 1);
          }
        }
        if (tracer != null && tracer.watches(range.memory(), address)) {
          for (int unit : range.units(range.memory().level())) {
            tracer.wrote(range.memory(), unit, address, 1);
          }
        }
      }
    }
  }

  private static void setInPes(Block block, DebugRange range, int address, int value) {
    int l1b = range.selector(Level.L1B);
    int mab = range.selector(Level.MAB);
    int pe = range.selector(Level.PE);
    int levels = (l1b < 0 ? 0 : Shape.L1B) | (mab < 0 ? 0 : Shape.MAB) | (pe < 0 ? 0 : Shape.PE);
    Cells cells = block.memories.cells(range.memory());
    if (levels == Shape.UNIFORM) {
      cells.set(address, block.rows.constant(value));
    } else {
      Row row = cells.own(address, levels);
      // The lanes that agree with the selectors, along the levels that have none.
      int first = Shape.lane(row.shape, Math.max(0, l1b), Math.max(0, mab), Math.max(0, pe));
      for (int offset : Shape.projection(row.shape, row.shape & ~levels)) {
        row.lanes[first + offset] = value;
      }
    }
    block.rows.sweep();
  }

  private static void setInL1bs(L1Memory memory, int selector, int address, long value) {
    if (selector != DebugRange.EVERY) {
      memory.separate();
    }
    for (int l1b = 0; l1b < Chip.L1BS_PER_L2B; l1b++) {
      if (selector == DebugRange.EVERY || selector == l1b) {
        memory.set(address, l1b, value);
      }
    }
  }

  void get(DebugGet get, Consumer<DumpLine> dump) {
    DebugRange range = get.range();
    // The vendor's emulator shows DRAM when asked for PDM.
    Memory memory = range.memory() == Memory.PDM ? Memory.DRAM : range.memory();
    for (int unit : range.units(memory.level())) {
      if (memory == Memory.MASK_REGISTER) {
        getMasks(get, unit, dump);
        continue;
      }
      for (int index = 0; index < range.count(); index++) {
        long upper = longWord(memory, unit, range.cell(index, 0), range.words() > 1);
        long lower = range.words() > 2 ? longWord(memory, unit, range.cell(index, 2), true) : 0;
        dump.accept(new DumpLine(get, memory, unit, range.shownAddress(index), upper, lower));
      }
    }
  }

  private void getMasks(DebugGet get, int unit, Consumer<DumpLine> dump) {
    MaskRegister masks = chip.block(unit / Chip.PES_PER_L2B).masks;
    for (int cycle = 0; cycle < Chip.CYCLES; cycle++) {
      for (int index = 0; index < get.range().count(); index++) {
        int entry = get.range().shownAddress(index);
        int flags = masks.flagsIn(unit, entry, cycle);
        dump.accept(new DumpLine(get, Memory.MASK_REGISTER, unit, entry, flags, 0));
      }
    }
  }

  /** Reads a long word or, in a PE memory and if not {@code whole}, just its upper half. */
  long longWord(Memory memory, int unit, int address, boolean whole) {
    if (memory == Memory.L1BM) {
      return chip.block(unit / Chip.L1BS_PER_L2B).l1Memory.get(address, unit);
    }
    if (memory.level() != Level.PE) {
      return chip.paged(memory, unit).get(address);
    }
    Cells cells = chip.block(unit / Chip.PES_PER_L2B).memories.cells(memory);
    int low = whole ? cells.get(address + 1).valueIn(unit) : 0;
    return Kernel.join(cells.get(address).valueIn(unit), low);
  }
}
