package dev.lockstep.targets.mncore2.chip;

import static java.util.Objects.requireNonNull;

import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.targets.mncore2.chip.formula.Table;
import dev.lockstep.targets.mncore2.chip.move.Digits;
import dev.lockstep.targets.mncore2.chip.move.Listing;
import dev.lockstep.targets.mncore2.chip.move.Operand;
import dev.lockstep.targets.mncore2.chip.move.Slot;
import dev.lockstep.targets.mncore2.chip.move.Spread;
import dev.lockstep.targets.mncore2.chip.move.Tile;
import dev.lockstep.targets.mncore2.chip.move.Tiles;
import dev.lockstep.targets.mncore2.chip.move.UnitNumbers;
import dev.lockstep.targets.mncore2.chip.move.Word;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Makes the values of functions of the index, in a given layout. */
final class IndexValues {
  /** The most immediates for one table. */
  private static final int MOST_IMMEDIATES = 4096;

  private final Listing listing;
  private final UnitNumbers numbers;
  private final Tiles tiles;

  IndexValues(Listing listing, Tiles tiles) {
    this.listing = listing;
    this.numbers = listing.numbers();
    this.tiles = tiles;
  }

  /** Returns about how many lines {@link #make} takes. */
  static double cost(Origin.Known known, Spread spread) {
    if (known.linear() == null) {
      long lanes = Digits.of(Arrays.copyOf(spread.slots(), Slot.WORD));
      double count = Digits.count(spread.digits() & ~lanes);
      return count > MOST_IMMEDIATES
          ? Double.POSITIVE_INFINITY
          : count
              + 2
                  * (Digits.count(
                          Digits.of(Arrays.copyOfRange(spread.slots(), Slot.PE, Slot.COUNT)))
                      - 1);
    }
    int[] weights = weights(known.linear(), spread);
    double fields =
        IntStream.range(Slot.WORD, Slot.COUNT)
            .filter(
                slot ->
                    weights[slot] != 0
                        && (slot == Slot.L1B
                            || slot == Slot.SIDE
                            || weights[slot] != 2 * weights[slot - 1]))
            .count();
    return 3 * fields + 2 * Math.min(2, Long.bitCount(spread.local())) + 2 * spread.steps() - 2;
  }

  private static int[] weights(Table.Linear linear, Spread spread) {
    return IntStream.of(spread.slots())
        .map(content -> content < 0 ? 0 : (int) linear.weights()[content])
        .toArray();
  }

  /** Makes a function at the points where the digits that are not in the layout are as given. */
  Tile make(Origin.Known known, Spread wanted, long point) {
    Table.Linear linear = known.linear();
    return linear == null
        ? constants(known, wanted, point)
        : linear(linear, wanted.copied().paired(Spread.FREE), point);
  }

  private Tile linear(Table.Linear linear, Spread spread, long fixed) {
    Tile tile = tiles.fresh(spread);
    int[] weights = weights(linear, spread);
    for (long[] group : Tiles.groups(tile.points())) {
      int[] values = new int[Chip.CYCLES];
      Arrays.setAll(values, cycle -> (int) linear.at(fixed | group[cycle % group.length]));
      String total =
          IntStream.of(weights).allMatch(weight -> weight == 0) ? null : numbers.sum(weights);
      int[] steps = {
        values[1] - values[0], values[2] - values[0], values[3] - values[2] - values[1] + values[0]
      };
      List<String> cycles = List.of("0101", "0011", "0001");
      for (int i = 0; i < steps.length; i++) {
        total =
            steps[i] == 0
                ? total
                : numbers.add(total, UnitNumbers.immediate("imm/" + cycles.get(i), steps[i]));
      }
      if (total == null || values[0] != 0) {
        total =
            (total != null && values[0] == 1)
                ? "iinc " + numbers.value(total)
                : numbers.add(total, UnitNumbers.immediate("imm", values[0]));
      }
      listing.add(total, tile.operand(group));
    }
    return tile;
  }

  /** Writes the table of the last unit everywhere, and then what differs in each other unit. */
  private Tile constants(Origin.Known known, Spread wanted, long fixed) {
    Spread spread =
        wanted
            .with(0, wanted.at(0), wanted.at(1), Math.max(Slot.COPY, wanted.at(Slot.WORD)))
            .paired(Spread.FREE);
    Tile tile = tiles.fresh(spread);
    long units = Digits.of(Arrays.copyOfRange(spread.slots(), Slot.PE, Slot.COUNT));
    long[] all = tiles.valid(Digits.points(units));
    long last = all[all.length - 1];
    for (long unit : LongStream.of(all).boxed().toList().reversed()) {
      Map<Integer, List<Word>> words = new LinkedHashMap<>();
      Map<Integer, List<Word>> longWords = new LinkedHashMap<>();
      for (long point : tile.points()) {
        long bits = longWord(known, spread, fixed | unit | point);
        Word cell = requireNonNull(tile.at(point));
        if (unit != last && bits == longWord(known, spread, fixed | last | point)) {
          continue;
        }
        int high = (int) (bits >> Integer.SIZE);
        if (high == (int) bits) {
          longWords.computeIfAbsent(high, _ -> new ArrayList<>()).add(cell);
        } else {
          words.computeIfAbsent(high, _ -> new ArrayList<>()).add(cell);
          words.computeIfAbsent((int) bits, _ -> new ArrayList<>()).add(cell.plus(1));
        }
      }
      String mask =
          (unit == last || (words.isEmpty() && longWords.isEmpty()))
              ? ""
              : tiles.mask(wanted, units, unit);
      write(longWords, 2, mask);
      write(words, 1, mask);
    }
    return tile;
  }

  private void write(Map<Integer, List<Word>> cells, int width, String mask) {
    cells.forEach(
        (bits, all) -> {
          for (int i = 0; i < all.size(); i += Chip.CYCLES) {
            Word[] group =
                all.subList(i, Math.min(i + Chip.CYCLES, all.size())).toArray(Word[]::new);
            listing.add(
                UnitNumbers.immediate("imm", bits), Operand.of(group, width, null).with(mask));
          }
        });
  }

  private static long longWord(Origin.Known known, Spread spread, long point) {
    int lanes = Long.SIZE / known.bits();
    int[] laneDigits =
        Arrays.copyOfRange(spread.slots(), Slot.PE - Integer.numberOfTrailingZeros(lanes), Slot.PE);
    long word = 0;
    for (int lane = 0; lane < lanes; lane++) {
      long value = known.table().at(point | Digits.spell(laneDigits, lane));
      word |= (value << -known.bits()) >>> (lane * known.bits());
    }
    return word;
  }
}
