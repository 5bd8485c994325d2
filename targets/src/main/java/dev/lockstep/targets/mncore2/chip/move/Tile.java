package dev.lockstep.targets.mncore2.chip.move;

import static java.util.Objects.requireNonNull;

import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A tensor in the PEs.
 *
 * @param cells by the values of the local digits; null for padding
 * @param shift as for an {@link Operand}
 */
public record Tile(Spread spread, @Nullable Word[] cells, int @Nullable [] shift) {
  /** Makes a tile whose cell at each local point is given by a function. */
  public static Tile of(Spread spread, LongFunction<@Nullable Word> cell, int @Nullable [] shift) {
    long[] points = Digits.points(spread.local());
    @Nullable Word[] cells = new Word[points.length];
    for (int i = 0; i < cells.length; i++) {
      cells[i] = cell.apply(points[i]);
    }
    return new Tile(spread, cells, shift);
  }

  /** Returns the cell at a point, whose other digits do not matter. */
  public @Nullable Word at(long point) {
    return cells[(int) Long.compress(point, spread.local())];
  }

  public @Nullable Word[] at(long[] points) {
    @Nullable Word[] found = new Word[points.length];
    for (int i = 0; i < found.length; i++) {
      found[i] = at(points[i]);
    }
    return found;
  }

  /** Names the cells at up to four points. */
  public Operand operand(long[] points) {
    return Operand.of(at(points), spread.width(), shift);
  }

  /** Lists the local points that are not padding. */
  public long[] points() {
    return LongStream.of(Digits.points(spread.local())).filter(p -> at(p) != null).toArray();
  }

  /** Returns the part at which some digits have the values of a point. */
  public Tile fix(long digits, long point) {
    return of(spread.fix(digits, point), local -> at(local | (point & digits)), shift);
  }

  /** Tries to put the cells that differ in one digit side by side. */
  public boolean joins(int digit) {
    for (long point : points()) {
      Word second = at(point | Digits.of(digit));
      if (!Digits.has(point, digit)
          && (second == null || !Word.join(requireNonNull(at(point)), second, spread.width()))) {
        return false;
      }
    }
    return shift == null || IntStream.of(shift).allMatch(by -> by % (2 * spread.width()) == 0);
  }
}
