package dev.lockstep.targets.mncore2.chip;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Builder;
import dev.lockstep.compiler.ir.Guards;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.core.Span;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.targets.mncore2.chip.formula.Domain;
import dev.lockstep.targets.mncore2.chip.formula.Formula;
import dev.lockstep.targets.mncore2.chip.formula.Leaf;
import dev.lockstep.targets.mncore2.chip.formula.Table;
import dev.lockstep.targets.mncore2.chip.formula.Tape;
import dev.lockstep.targets.mncore2.chip.move.Digits;
import dev.lockstep.targets.mncore2.chip.move.Dram;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.LongStream;

/** Tries an access at every point of a {@link Domain}, and finds the layouts of what it reaches. */
final class Accesses {
  /** Says that a tensor in DRAM is accessed in a way that needs it in local memory. */
  static final class Unaligned extends RuntimeException {
    private static final long serialVersionUID = 1;

    final transient Access access;

    Unaligned(Access access) {
      super(null, null, false, false);
      this.access = access;
    }
  }

  private final Formula formula;
  private final Builder out;
  private final Domain domain;
  private final Function<Access, Home> homes;

  Accesses(Formula formula, Domain domain, Function<Access, Home> homes) {
    this.formula = formula;
    this.domain = domain;
    this.homes = homes;
    out = formula.builder();
  }

  /** Returns where a store puts its elements. */
  Piece target(Formula.Store store) {
    Span span = store.place().span();
    Home home = homes.apply(store.place());
    if (!formula.isIndex(store.guard()) || !formula.isIndex(store.place().offset())) {
      throw Formula.refusal(span, "the data decides whether or where this stores");
    }
    for (int attempt = 0; attempt < 2; attempt++) {
      Table positions = positions(store.place(), store.guard(), store.axes());
      checkCovers(store.place(), positions, home.elements());
      List<Piece> pieces = Piece.cut(positions, home, domain.padded(), true);
      boolean isFull =
          LongStream.of(Digits.points(positions.digits()))
              .allMatch(p -> positions.has(p) == domain.valid(p));
      if (pieces == null || pieces.size() > 1) {
        break;
      }
      Piece only = pieces.getFirst();
      if (only.flipped() == 0 && only.place().digits() == positions.digits() && isFull) {
        return only;
      }
      domain.flip(only.flipped());
    }
    throw irregular(store.place());
  }

  private void checkCovers(Access place, Table positions, int elements) {
    Span span = place.span();
    BitSet written = new BitSet();
    positions.stream().forEach(position -> written.set((int) position));
    String name = "'" + place.memory().name() + "'";
    if (written.cardinality() < positions.present().cardinality()) {
      throw Formula.refusal(span, "this stores to an element of " + name + " more than once");
    }
    if (written.cardinality() < elements) {
      throw Formula.refusal(
          span,
          "this must store all of " + name + ", and leaves out element " + written.nextClearBit(0));
    }
  }

  /** Returns what to throw for an access that is no layout. */
  RuntimeException irregular(Access place) {
    Home home = homes.apply(place);
    if (home.memory() == Memory.DRAM) {
      return new Unaligned(place);
    }
    String rows =
        home.staging() == null
            ? ""
            : ", and in a large tensor in DRAM the rows of all operands must be a power of two long, or a multiple of "
                + Dram.ALIGNMENT
                + " long words";
    return Formula.refusal(
        place.span(),
        "the transfers of this chip cannot follow this index into '"
            + place.memory().name()
            + "': it must be a transposition, a slice, a broadcast, a reversal or, in a load, a shift"
            + rows);
  }

  /** Returns the element that an access reaches at each point where it is made. */
  private Table positions(Access place, Value guard, Collection<Value> axes) {
    boolean isTable = place.memory().contents() != null;
    int bytes = place.cell().bytes();
    long elements = isTable ? place.memory().bytes() / bytes : homes.apply(place).elements();
    if (!isTable
        && Math.max(bytes, Integer.BYTES)
            != Math.max(homes.apply(place).placement().type().bits() / Byte.SIZE, Integer.BYTES)) {
      throw Formula.refusal(place.span(), "this accesses a tensor as numbers of another size");
    }
    Value offset = out.apply(Op.MUL, out.convert(Type.I64, place.offset()), place.unit());
    Value position = out.apply(Op.SAR, offset, Integer.numberOfTrailingZeros(bytes));
    Value own =
        formula.all(
            Guards.conjuncts(guard).stream()
                .filter(c -> formula.isIndex(c) && axes.containsAll(formula.variablesOf(c)))
                .toList());
    Table offsets = domain.tabulate(offset, own, axes, place.span());
    if (offsets.stream().anyMatch(at -> at % bytes != 0)) {
      throw Formula.refusal(place.span(), "this access is not aligned to its elements");
    }
    Table all = offsets.map(at -> at / bytes);
    OptionalLong outside = all.stream().filter(at -> at < 0 || at >= elements).findFirst();
    if (outside.isEmpty()) {
      return all;
    }
    Value inside = out.apply(Op.ULT, position, elements);
    if (formula.isIndex(guard)
        && !Tape.always(
            formula, out.apply(Op.OR, out.apply(Op.NOT, guard), inside), place.span())) {
      throw Formula.refusal(
          place.span(),
          "this reaches element "
              + outside.getAsLong()
              + " of '"
              + place.memory().name()
              + "', which has "
              + elements);
    }
    return domain.tabulate(position, out.apply(Op.AND, own, inside), axes, place.span());
  }

  Table positions(Leaf.Read read) {
    Access place = read.place();
    if (!formula.isIndex(place.offset())) {
      throw Formula.refusal(
          place.span(),
          "an index that depends on data must stay within the PE of its result, in a kernel without reductions");
    }
    return positions(place, read.guard(), formula.variablesOf(place.offset()));
  }

  /**
   * Returns where a read finds its elements.
   *
   * @param onlyGuarded whether it must be left undefined where its guard fails
   */
  Origin.Stored stored(Leaf.Read read, boolean onlyGuarded) {
    Table positions = positions(read);
    Home home = homes.apply(read.place());
    Table.Linear linear =
        (onlyGuarded || read.guard().is(1)) ? null : positions.linear().orElse(null);
    if (linear != null) {
      // Holes would only make a plain layout look irregular.
      Table whole = Table.of(positions.digits(), domain::valid, linear::at);
      boolean inside = whole.stream().allMatch(at -> at >= 0 && at < home.elements());
      positions = inside ? whole : positions;
    }
    positions = onlyGuarded ? positions : positions.reduced();
    List<Piece> pieces = Piece.cut(positions, home, domain.padded(), false);
    if (pieces == null) {
      throw irregular(read.place());
    }
    return new Origin.Stored(pieces, positions.digits(), read.place().span());
  }
}
