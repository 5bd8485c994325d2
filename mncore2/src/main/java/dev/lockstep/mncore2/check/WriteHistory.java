package dev.lockstep.mncore2.check;

import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** The cells that have been written, in a form that can be wound back statement by statement. */
final class WriteHistory {
  final CellSet cells = new CellSet();

  private final Deque<FirstWrite> firstWrites = new ArrayDeque<>();

  private record FirstWrite(int index, Cells cells) {}

  void add(int index, Cells target) {
    cells.forEachRun(
        target,
        false,
        (start, end) -> {
          firstWrites.push(new FirstWrite(index, target.part(start, end)));
          cells.set(target.part(start, end), true);
        });
  }

  /** Goes back to the time just before a statement. */
  void rewind(int index) {
    while (!firstWrites.isEmpty() && firstWrites.getFirst().index() >= index) {
      cells.set(firstWrites.pop().cells(), false);
    }
  }

  /** Returns the first cell that is surely read and has not been written, if there is one. */
  @Nullable Cells gapIn(Cells read) {
    int gap = cells.find(read, 0, false);
    return (gap < read.length() && (read.exact() || !cells.meets(read)))
        ? read.part(gap, gap + 1)
        : null;
  }
}
