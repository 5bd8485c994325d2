package dev.lockstep.targets.mncore2.chip;

import static java.util.Objects.requireNonNull;

import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.targets.mncore2.chip.formula.Table;
import dev.lockstep.targets.mncore2.chip.move.Digits;
import dev.lockstep.targets.mncore2.chip.move.Dram;
import dev.lockstep.targets.mncore2.chip.move.Place;
import dev.lockstep.targets.mncore2.chip.move.Slot;
import dev.lockstep.targets.mncore2.chip.move.Spread;
import dev.lockstep.targets.mncore2.chip.move.Tile;
import dev.lockstep.targets.mncore2.chip.move.Word;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The part of an access at which some digits are fixed, and which is a plain layout there: each
 * slot follows one digit or none. A shifted read has a piece for each length of the carry.
 *
 * @param flipped the digits whose slots are set where the digit is clear
 * @param addresses in local memory, by the local digits; null in DRAM
 */
record Piece(
    long fixed, long point, Place place, long flipped, Home home, @Nullable Table addresses) {
  private static final int MOST = 128;

  /**
   * Cuts an access into pieces.
   *
   * @param positions the element that it reaches at each point
   * @param padded the digits that may not be flipped
   * @param isStore whether a digit may be in several slots, of which the others are not needed
   * @return null if it takes too many, or one in DRAM is not aligned
   */
  static @Nullable List<Piece> cut(Table positions, Home home, long padded, boolean isStore) {
    List<Piece> pieces = new ArrayList<>();
    Cutter cutter =
        new Cutter(
            home,
            home.memory() == Memory.DRAM ? -1 : padded,
            isStore && home.memory() != Memory.DRAM,
            pieces);
    return cutter.cut(positions.map(home::locate), 0, 0) ? pieces : null;
  }

  private record Cutter(Home home, long unflippable, boolean repeats, List<Piece> pieces) {
    boolean cut(Table given, long fixed, long point) {
      if (given.present().isEmpty()) {
        return true;
      }
      Table locations = given.reduced();
      Table units = locations.map(Home::unit);
      Table offsets = locations.map(Home::offset);
      int[] digits = Digits.list(locations.digits());
      int odd =
          IntStream.of(digits)
              .filter(digit -> !isPlain(digit, units, offsets))
              .findFirst()
              .orElse(-1);
      Piece piece = odd < 0 ? piece(units, offsets, fixed, point) : null;
      if (piece != null) {
        pieces.add(piece);
        return pieces.size() <= MOST && !(piece.place instanceof Dram dram && !dram.isAligned());
      }
      long bit = Digits.of(odd < 0 ? digits[0] : odd);
      return cut(locations.fix(bit, 0), fixed | bit, point)
          && cut(locations.fix(bit, bit), fixed | bit, point | bit);
    }

    private boolean isPlain(int digit, Table units, Table offsets) {
      long step = units.step(digit).orElse(-3);
      if (step == 0) {
        return home.memory() != Memory.DRAM || offsets.step(digit).isPresent();
      }
      return (Long.bitCount(Math.abs(step)) == 1 || (repeats && step > 0))
          && (step > 0 || !Digits.has(unflippable, digit))
          && offsets.step(digit).orElse(1) == 0;
    }

    private @Nullable Piece piece(Table units, Table offsets, long fixed, long point) {
      Table.Linear unit = units.linear().orElse(null);
      if (unit == null) {
        return null;
      }
      int[] slots = home.idle().clone();
      Arrays.setAll(slots, slot -> ((unit.base() >> slot) & 1) == 0 ? slots[slot] : Slot.ONE);
      long flipped = 0;
      for (int digit : Digits.list(units.digits())) {
        long weight = unit.weights()[digit];
        for (int slot : Digits.list(Math.abs(weight))) {
          if (slots[slot] >= 0 || (slots[slot] == Slot.ONE) != (weight < 0)) {
            return null;
          }
          slots[slot] = digit;
        }
        flipped |= weight < 0 ? Digits.of(digit) : 0;
      }
      if (home.memory() == Memory.DRAM) {
        return offsets
            .linear()
            .map(
                linear ->
                    new Dram(
                        slots,
                        home.base() + (int) linear.base(),
                        LongStream.of(linear.weights()).mapToInt(w -> (int) w).toArray()))
            .map(dram -> new Piece(fixed, point, dram, 0, home, null))
            .orElse(null);
      }
      Table addresses = offsets.without(Digits.of(slots));
      if (addresses == null) {
        return null;
      }
      Table words = addresses.map(offset -> home.base() + 2 * offset);
      return new Piece(
          fixed, point, new Spread(slots, words.digits(), pair(words)), flipped, home, words);
    }

    private static int pair(Table words) {
      for (int digit : Digits.list(words.digits())) {
        if (words.step(digit).orElse(0) == 2
            && words.fix(Digits.of(digit), 0).map(at -> at % Chip.BUS_WORDS).stream()
                .allMatch(at -> at == 0)) {
          return digit;
        }
      }
      return Spread.UNPAIRED;
    }
  }

  /** Tells whether it has any of the points at which some digits have the given values. */
  boolean meets(long digits, long values) {
    return ((point ^ values) & fixed & digits) == 0;
  }

  /**
   * Returns its cells in local memory where some digits have given values. An element that is never
   * needed stands for any other.
   */
  Tile tile(LongPredicate valid, long digits, long values) {
    Table words = requireNonNull(addresses).fix(digits, values);
    return Tile.of(
        (Spread) place.fix(digits, values),
        at ->
            valid.test(at | (values & digits))
                ? Word.at(
                    home.memory(),
                    (int) (words.has(at) ? words.at(at) : requireNonNull(addresses).any()))
                : null,
        null);
  }
}
