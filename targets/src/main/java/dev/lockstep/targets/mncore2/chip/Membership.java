package dev.lockstep.targets.mncore2.chip;

import dev.lockstep.compiler.ir.Builder;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Range;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.targets.mncore2.chip.formula.Combine;
import dev.lockstep.targets.mncore2.chip.move.Listing;
import dev.lockstep.targets.mncore2.chip.move.Operand;
import dev.lockstep.targets.mncore2.chip.move.Slot;
import dev.lockstep.targets.mncore2.chip.move.Spread;
import dev.lockstep.targets.mncore2.chip.move.Tile;
import dev.lockstep.targets.mncore2.chip.move.Tiles;
import dev.lockstep.targets.mncore2.chip.move.Word;
import dev.lockstep.targets.mncore2.select.MnCore2Arithmetic;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A search for a small whole number among many: whether any {@code member} equals the {@code
 * probe}. Each PE marks its members in a table in LM0 and looks its probes up there, which takes
 * the sum of their counts, where comparing takes the product.
 *
 * @param found the bits of the term where the two are equal; elsewhere it is 0
 * @param entries a power of two above all their values
 */
record Membership(Value probe, Value member, long found, int entries) {
  private static final int MOST_ENTRIES = 1024;

  /** Returns null if a stage is not such a search. */
  static @Nullable Membership of(Stage stage) {
    Value term = stage.term;
    boolean isAny = stage.combine == Combine.OR || stage.combine == Combine.UNSIGNED_MAX;
    if (!isAny
        || term.op() != Op.SELECT
        || term.operand(0).op() != Op.EQ
        || !term.operand(1).isConstant()
        || !term.operand(2).is(0)) {
      return null;
    }
    List<Value> sides = term.operand(0).inputs();
    sides =
        (stage.output.digitsOf(sides.getFirst()) & stage.reduced) == 0 ? sides : sides.reversed();
    Range range = sides.get(0).range();
    boolean apart =
        (stage.output.digitsOf(sides.get(0)) & stage.reduced) == 0
            && stage.output.digitsOf(sides.get(1)) == stage.reduced;
    if (!apart || !sides.get(0).type().isInteger() || !range.isWithin(0, MOST_ENTRIES - 2)) {
      return null;
    }
    long found = MnCore2Arithmetic.inAllLanes(term.type(), term.operand(1).bits());
    Value member = sides.get(1);
    if (!member.range().isWithin(0, MOST_ENTRIES - 1)) {
      // All members that no probe can equal share one entry.
      Builder out = stage.output.formula.builder();
      member =
          Combine.UNSIGNED_MIN.apply(out, member, out.constant(member.type(), range.high() + 1));
    }
    long most =
        Math.max(range.high(), member == sides.get(1) ? member.range().high() : range.high() + 1);
    return new Membership(sides.get(0), member, found, 2 * Integer.highestOneBit((int) most | 1));
  }

  /** Returns the probes and the members, each with its layout. */
  List<Map.Entry<Value, Spread>> parts(Stage stage, Spread layout) {
    return Stream.of(probe, member)
        .map(side -> Map.entry(side, layout.over(stage.output.digitsOf(side))))
        .toList();
  }

  /** T can take a new index every second step. */
  double cost(Stage stage, Spread layout) {
    return 2
            * (layout.over(layout.digits() & stage.kept()).steps()
                + layout.over(layout.digits() & stage.reduced).steps())
        + 3;
  }

  /** Writes the search of one tile. */
  Tile write(
      Listing listing,
      Tiles tiles,
      Tile probes,
      Tile members,
      Spread results,
      boolean startsClean) {
    boolean isClean = startsClean && !listing.hasLent();
    Word table = Word.at(Memory.LM0, listing.lend(2 * entries));
    String entry = "$lmt" + table.address();
    Tile result = tiles.fresh(results);
    List<long[]> probed = Tiles.groups(result.points());
    for (int i = 0; !isClean && i < probed.size(); i++) {
      index(listing, probes, probed.get(i), results.width());
      listing.add("lpassa", listing.numbers().constant(0), entry);
    }
    String mark = listing.numbers().longConstant(found);
    for (long[] group : Tiles.groups(members.points())) {
      index(listing, members, group, results.width());
      listing.add("lpassa", mark, entry);
    }
    for (long[] group : probed) {
      index(listing, probes, group, results.width());
      listing.copy(entry, result.operand(group));
    }
    return result;
  }

  /** A unit that has no data must not write outside the table either. */
  private void index(Listing listing, Tile numbers, long[] group, int width) {
    Operand number = Operand.of(numbers.at(group), width, null);
    if (IntStream.range(Slot.PE, Slot.COUNT)
        .anyMatch(slot -> numbers.spread().at(slot) < Slot.COPY)) {
      Operand inside = Operand.fresh(width);
      listing.add("iand", number, listing.numbers().constant(entries - 1), inside);
      number = inside;
    }
    // An entry is two words, and the index is the lower word of T.
    if (width == 1) {
      listing.add("ullsr", number, listing.numbers().constant(Integer.SIZE - 1), "$t");
    } else {
      listing.add("iadd", number, number, "$t");
    }
    listing.forgetT();
  }
}
