package dev.lockstep.mncore2.judge;

import dev.lockstep.mncore2.emu.WriteObserver;
import dev.lockstep.mncore2.isa.Level;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.mncore2.isa.Program;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Watches the cells of wrong elements, and remembers what wrote each last. */
final class LastWriters implements WriteObserver {
  private static final int UNIT_BITS = 12;

  private final Set<Long> addresses = new HashSet<>();

  /** The element that each watched cell belongs to; a 64-bit element has two cells in a PE. */
  private final Map<Long, Long> elements = new HashMap<>();

  private final Map<Long, Program.Entry> writers = new HashMap<>();

  LastWriters(List<Mismatch> mismatches) {
    for (Mismatch mismatch : mismatches) {
      Memory memory = mismatch.dump().memory();
      int cells =
          memory.level() == Level.PE ? Math.ceilDiv(mismatch.type().bits(), Integer.SIZE) : 1;
      for (int address = mismatch.address(); address < mismatch.address() + cells; address++) {
        addresses.add(key(memory, 0, address));
        elements.put(key(memory, mismatch.dump().unit(), address), key(mismatch));
      }
    }
  }

  private static long key(Memory memory, int unit, int address) {
    return ((((long) memory.ordinal() << Integer.SIZE) | address) << UNIT_BITS) | unit;
  }

  private static long key(Mismatch mismatch) {
    return key(mismatch.dump().memory(), mismatch.dump().unit(), mismatch.address());
  }

  Program.@Nullable Entry of(Mismatch mismatch) {
    return writers.get(key(mismatch));
  }

  @Override
  public boolean watches(Memory memory, int address) {
    return addresses.contains(key(memory, 0, address));
  }

  @Override
  public void wrote(Memory memory, int unit, int address, Program.Entry by) {
    Long element = elements.get(key(memory, unit, address));
    if (element != null) {
      writers.put(element, by);
    }
  }
}
