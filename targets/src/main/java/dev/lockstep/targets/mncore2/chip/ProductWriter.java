package dev.lockstep.targets.mncore2.chip;

import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.targets.mncore2.chip.move.Digits;
import dev.lockstep.targets.mncore2.chip.move.Listing;
import dev.lockstep.targets.mncore2.chip.move.Operand;
import dev.lockstep.targets.mncore2.chip.move.Slot;
import dev.lockstep.targets.mncore2.chip.move.Spread;
import dev.lockstep.targets.mncore2.chip.move.Tile;
import dev.lockstep.targets.mncore2.chip.move.Tiles;
import dev.lockstep.targets.mncore2.chip.move.Word;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Writes the instructions of a {@link Product} for one tile. */
final class ProductWriter {
  private final Listing listing;
  private final Tiles tiles;
  private final Product product;
  private final BlockFormat format;
  private final boolean startsClean;

  /**
   * A factor as block floats, with the summed digits across a MAB.
   *
   * @param order the local digits as they were made, fastest first
   */
  record Blocks(Tile tile, int[] order) {}

  ProductWriter(Listing listing, Tiles tiles, Product product, boolean startsClean) {
    this.listing = listing;
    this.tiles = tiles;
    this.product = product;
    this.startsClean = startsClean;
    format = product.format();
  }

  /**
   * Multiplies two factors.
   *
   * @param summed the local digits to sum over, beside those in the lanes
   * @param before what to add the products to, if anything
   */
  Tile multiply(Blocks rows, Blocks columns, Spread results, long summed, @Nullable Tile before) {
    long pair = Digits.of(results.pair());
    long streamed = results.local() & ~pair & ~rows.tile.spread().local();
    int[] order =
        IntStream.concat(IntStream.of(columns.order), IntStream.of(Digits.list(streamed)))
            .filter(d -> Digits.has(streamed, d))
            .distinct()
            .toArray();
    int width = pair == 0 ? 2 : Chip.BUS_WORDS;
    Tile result = tiles.fresh(results);
    long[] terms = tiles.valid(Digits.points(summed));
    for (long outer : tiles.valid(Digits.points(results.local() & ~pair & ~streamed))) {
      List<long[]> groups = Tiles.groups(tiles.valid(inOrder(order, outer)));
      @Nullable Operand[] totals = new Operand[groups.size()];
      for (long term : terms) {
        String plane = "$l" + writeMatrix(rows.tile, outer | term);
        for (int i = 0; i < totals.length; i++) {
          long[] group = groups.get(i);
          Operand total =
              (term == terms[0] && before != null)
                  ? Operand.of(before.at(group), width, null)
                  : totals[i];
          Operand next =
              term == terms[terms.length - 1]
                  ? Operand.of(result.at(group), width, null)
                  : Operand.fresh(width);
          accumulate(
              plane,
              columns.tile.operand(LongStream.of(group).map(p -> p | term).toArray()),
              total,
              next);
          totals[i] = next;
        }
      }
    }
    return result;
  }

  private static long[] inOrder(int[] digits, long others) {
    return IntStream.range(0, 1 << digits.length)
        .mapToLong(i -> others | Digits.spell(digits, i))
        .toArray();
  }

  private void accumulate(String plane, Operand vectors, @Nullable Operand total, Operand next) {
    // Doubles have multipliers for half of the rows.
    boolean halves = format == BlockFormat.DOUBLE;
    Operand first = halves ? Operand.fresh(2) : next;
    String suffix = halves ? "u" : "";
    if (total == null) {
      listing.add(format.letter + "mmul" + suffix, plane, vectors, first);
    } else {
      listing.add(format.letter + "mfma" + suffix, plane, vectors, total, first);
    }
    if (halves) {
      listing.add("dmfmad", plane, vectors, first, next);
    }
  }

  /** Every row must be a block float, so one that is not needed repeats another. */
  private char writeMatrix(Tile rows, long point) {
    char plane = listing.plane();
    boolean twice =
        format == BlockFormat.HALF
            && product.rows()[0] >= 0
            && rows.spread().pair() == product.rows()[0];
    int step = twice ? 2 : 1;
    for (int first = 0; first < format.size(); first += step * Chip.CYCLES) {
      @Nullable Word[] cells = new Word[Chip.CYCLES];
      for (int cycle = 0; cycle < cells.length; cycle++) {
        Word cell = rows.at(point | Digits.spell(product.rows(), first + step * cycle));
        cells[cycle] = cell == null ? rows.at(point) : cell;
      }
      listing.add(
          format.letter + "mwrite",
          Operand.of(cells, step * rows.spread().width(), null),
          (twice ? "$ll" : "$l") + plane + first);
    }
    return plane;
  }

  private String conversion() {
    return format == BlockFormat.HALF ? "hbfn/9" : format.letter + "bfn";
  }

  /** Returns what reads a factor's numbers for one row or vector: for halves, four singles. */
  private Operand numbers(Tile tile, long[] points) {
    return format != BlockFormat.HALF
        ? tile.operand(points)
        : Operand.of(tile.at(points), Chip.BUS_WORDS, tile.shift()).with("r");
  }

  /** Converts a fetched factor. */
  Blocks blocks(Tile fetched, boolean isMatrix) {
    Product.Factor factor = isMatrix ? product.matrix() : product.vectors();
    int[] first = isMatrix ? product.rows() : new int[0];
    int pair = format == BlockFormat.HALF ? factor.lanes()[1] : Slot.COPY;
    Tile tile = format == BlockFormat.HALF ? tiles.doubled(fetched, pair) : fetched;
    long local = fetched.spread().local() & ~Digits.of(pair);
    if (factor.isTransposed()) {
      return transposed(tile, factor.lanes(), local);
    }
    int[] order =
        IntStream.concat(IntStream.of(first), IntStream.of(Digits.list(local)))
            .filter(d -> Digits.has(local, d))
            .distinct()
            .toArray();
    Tile blocks = tiles.fresh(new Spread(tile.spread().slots(), local, Spread.FREE));
    for (long[] group : Tiles.groups(tiles.valid(inOrder(order, 0)))) {
      listing.add(conversion(), numbers(tile, group), blocks.operand(group));
    }
    return new Blocks(blocks, order);
  }

  private Blocks transposed(Tile tile, int[] columns, long local) {
    long others = local & ~Digits.of(product.summed());
    boolean twice = format == BlockFormat.HALF;
    int pair = (twice && columns[0] >= 0) ? columns[0] : Spread.FREE;
    Tile blocks =
        tiles.fresh(new Spread(Spread.everywhere(0).slots(), others | Digits.of(columns), pair));
    int[] cycles = twice ? Arrays.copyOfRange(columns, 1, columns.length) : columns;
    for (long outside : tiles.valid(Digits.points(others))) {
      char plane = listing.plane();
      writeRows(tile, outside, plane);
      for (int first = 0; first < 1 << cycles.length; first += Chip.CYCLES) {
        @Nullable Word[] cells = new Word[Chip.CYCLES];
        for (int cycle = 0; cycle < cells.length; cycle++) {
          cells[cycle] = blocks.at(outside | Digits.spell(cycles, first + cycle));
        }
        if (cells[0] != null && (first == 0 || cycles[2] >= 0)) {
          Operand read = Operand.fresh(twice ? Chip.BUS_WORDS : 2);
          listing.add(
              format.letter + "mread",
              (twice ? "$ll" + plane + 2 * first : "$l" + plane + first),
              read);
          listing.add(conversion(), read, Operand.masked(cells, pair >= 0 ? Chip.BUS_WORDS : 2));
        }
      }
    }
    int[] order = {cycles[0], cycles[1], columns[0], cycles[2]};
    return new Blocks(blocks, order);
  }

  /** Writes a row for each value of the summed digits, and zeros in the rest. */
  private void writeRows(Tile tile, long outside, char plane) {
    int[] summed = product.summed();
    int data = 1 << Long.bitCount(Digits.of(summed));
    int[] digits = IntStream.of(summed).filter(content -> content >= 0).toArray();
    for (int first = 0; first < format.size(); first += Chip.CYCLES) {
      int row = first;
      if (row < data) {
        long[] points =
            IntStream.range(row, row + Chip.CYCLES)
                .mapToLong(i -> outside | Digits.spell(digits, i))
                .toArray();
        listing.add(format.letter + "mwrite", numbers(tile, points), "$l" + plane + row);
      } else if (!startsClean || !listing.planeIsUntouched()) {
        listing.add(format.letter + "mwrite", listing.numbers().constant(0), "$l" + plane + row);
      }
    }
  }
}
