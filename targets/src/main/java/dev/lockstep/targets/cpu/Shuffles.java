package dev.lockstep.targets.cpu;

import dev.lockstep.compiler.ir.Cell;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Turns vectors of records into a vector for each field, and back. Each round deals the cells of
 * all the vectors into the even and the odd ones, or merges them again, and there is a round for
 * each halving of a record.
 */
record Shuffles(Code code, VectorApi api) {
  private static final int EVENS = 0;
  private static final int ODDS = 1;
  private static final int LOW_HALVES = 2;
  private static final int HIGH_HALVES = 3;
  private static final int PATTERNS = 4;

  /**
   * For each number of lanes and each pattern, which cells of two vectors to pick. Generated code
   * reads them.
   */
  static final int[] INTS =
      IntStream.range(0, start(Tile.MOST_LANES + 1, 0)).map(Shuffles::pick).toArray();

  static final long[] LONGS = IntStream.of(INTS).asLongStream().toArray();

  private static int start(int lanes, int pattern) {
    return (lanes * PATTERNS + pattern) * Tile.MOST_LANES;
  }

  private static int pick(int place) {
    int lane = place % Tile.MOST_LANES;
    int pattern = place / Tile.MOST_LANES % PATTERNS;
    int lanes = place / Tile.MOST_LANES / PATTERNS;
    return pattern <= ODDS
        ? 2 * lane + pattern
        : lane / 2 + lane % 2 * lanes + (pattern - LOW_HALVES) * lanes / 2;
  }

  /** Takes and returns the local variables of vectors of an integer. */
  List<Integer> toFields(List<Integer> records, Cell integer) {
    List<Integer> vectors = records;
    for (int size = vectors.size(); size > 1; size /= 2) {
      List<Integer> dealt = new ArrayList<>();
      for (int i = 0; i < 2 * vectors.size(); i += 2) {
        int pair = i % vectors.size();
        dealt.add(
            picked(
                integer,
                i < vectors.size() ? EVENS : ODDS,
                vectors.get(pair),
                vectors.get(pair + 1)));
      }
      vectors = dealt;
    }
    return vectors;
  }

  List<Integer> toRecords(List<Integer> fields, Cell integer) {
    List<Integer> vectors = fields;
    for (int size = vectors.size(); size > 1; size /= 2) {
      List<Integer> merged = new ArrayList<>();
      for (int i = 0; i < vectors.size(); i++) {
        merged.add(
            picked(
                integer,
                i % 2 == 0 ? LOW_HALVES : HIGH_HALVES,
                vectors.get(i / 2),
                vectors.get((i + vectors.size()) / 2)));
      }
      vectors = merged;
    }
    return vectors;
  }

  private int picked(Cell integer, int pattern, int first, int second) {
    ClassDesc owner = ClassDesc.of(Shuffles.class.getName());
    api.load(
        integer,
        () ->
            code.out
                .getstatic(owner, integer == Cell.I32 ? "INTS" : "LONGS", Code.arrayOf(integer))
                .loadConstant(start(code.lanes, pattern)));
    code.out.aload(first).aload(second);
    api.call(integer, "selectFrom", VectorApi.VECTOR, VectorApi.VECTOR);
    return code.keep(TypeKind.REFERENCE);
  }
}
