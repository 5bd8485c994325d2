package dev.lockstep.mncore2.check;

import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** A set of cells. It is kept in pages, because DRAM is large and mostly untouched. */
final class CellSet {
  private static final int PAGE = 4096;

  private final @Nullable BitSet[] @Nullable [] pages = new BitSet[Space.ALL.size()][];

  void set(Cells cells, boolean member) {
    for (int done = 0, count; done < cells.length(); done += count) {
      int address = (cells.address() + done) & (cells.space().size() - 1);
      count = inPage(cells, address, done);
      page(cells.space(), address).set(address % PAGE, address % PAGE + count, member);
    }
  }

  /**
   * Returns the first place from {@code from} that is, or is not, a member; or the run's length.
   */
  int find(Cells cells, int from, boolean member) {
    for (int done = from, count; done < cells.length(); done += count) {
      int address = (cells.address() + done) & (cells.space().size() - 1);
      count = inPage(cells, address, done);
      BitSet page = page(cells.space(), address);
      int found =
          (member ? page.nextSetBit(address % PAGE) : page.nextClearBit(address % PAGE))
              - address % PAGE;
      if (found >= 0 && found < count) {
        return done + found;
      }
    }
    return cells.length();
  }

  /** Is told of the places from {@code start} to before {@code end}. */
  interface RunVisitor {
    void visit(int start, int end);
  }

  void forEachRun(Cells cells, boolean member, RunVisitor visitor) {
    for (int start = find(cells, 0, member), end;
        start < cells.length();
        start = find(cells, end, member)) {
      end = find(cells, start, !member);
      visitor.visit(start, end);
    }
  }

  boolean meets(Cells cells) {
    return find(cells, 0, true) < cells.length();
  }

  private static int inPage(Cells cells, int address, int done) {
    return Math.min(cells.length() - done, Math.min(PAGE, cells.space().size()) - address % PAGE);
  }

  private BitSet page(Space space, int address) {
    @Nullable BitSet[] table = pages[space.ordinal()];
    if (table == null) {
      table = new BitSet[Math.ceilDiv(space.size(), PAGE)];
      pages[space.ordinal()] = table;
    }
    BitSet page = table[address / PAGE];
    if (page == null) {
      page = new BitSet();
      table[address / PAGE] = page;
    }
    return page;
  }
}
