package dev.lockstep.targets.mncore2.chip;

import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Builder;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Range;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Span;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.mncore2.tensor.ElementType;
import dev.lockstep.targets.mncore2.chip.formula.Domain;
import dev.lockstep.targets.mncore2.chip.formula.Formula;
import dev.lockstep.targets.mncore2.chip.formula.Leaf;
import dev.lockstep.targets.mncore2.chip.formula.Table;
import dev.lockstep.targets.mncore2.chip.formula.Tape;
import dev.lockstep.targets.mncore2.chip.move.Digits;
import dev.lockstep.targets.mncore2.chip.move.LocalMemories;
import dev.lockstep.targets.mncore2.chip.move.Padding;
import dev.lockstep.targets.mncore2.chip.move.Planner;
import dev.lockstep.targets.mncore2.chip.move.Spread;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** What a kernel stores to one tensor, as stages over one {@link Domain}. */
final class Output {
  /** The most values of a function of the index that are made as constants if it has a formula. */
  private static final int MOST_CONSTANTS = 2;

  /** Says that a tensor in DRAM is accessed in a way that needs it in local memory. */
  static final class Unaligned extends RuntimeException {
    private static final long serialVersionUID = 1;

    final transient Access access;

    Unaligned(Access access) {
      super(null, null, false, false);
      this.access = access;
    }
  }

  final Formula formula;
  final Domain domain;
  final Piece target;
  final Planner planner;
  final Span span;

  /** The stages, each after those that it uses; the last is the output's own. */
  final List<Stage> stages = new ArrayList<>();

  /** What must be written around the inputs before they are read. */
  final List<Overhang.Fill> fills = new ArrayList<>();

  private final LocalMemories memories;
  private final Builder out;
  private final Function<Access, Home> homes;
  private final Map<Value, Origin> origins = new HashMap<>();
  private final Map<Value, Value> prepared = new HashMap<>();
  private final Map<Domain.Limit, Value> limits = new HashMap<>();
  private final Map<Value, Integer> operations = new HashMap<>();
  private final Sensitivity sensitivity;

  Output(
      Formula formula,
      Formula.Store store,
      Function<Access, Home> homes,
      Sensitivity sensitivity,
      LocalMemories memories,
      boolean contest) {
    this.memories = memories;
    this.formula = formula;
    this.homes = homes;
    this.sensitivity = sensitivity;
    out = formula.builder();
    span = store.place().span();
    domain = Axes.cut(formula, store, homes);
    target = target(store);
    planner = new Planner(contest ? Padding.CARRIED : new Padding(true, domain.padded()));
    Value value = store.value();
    Home home = target.home();
    long digits = target.place().digits();
    boolean isNarrow = home.placement().type().bits() < Integer.SIZE;
    Value term = isNarrow ? narrow(value, home.placement().type()) : prepare(value);
    // A transfer to DRAM makes no copies, so there every element is computed.
    digits = home.memory() == Memory.DRAM ? digits : digitsOf(term);
    if (!(origins.get(term) instanceof Origin.Computed last && last.digits() == digits)) {
      stages.add(
          new Stage(
              this,
              term,
              digits,
              0,
              null,
              span,
              formula.leaf(value) instanceof Leaf.Reduce ? 0 : sensitivity.allowed(value)));
    }
    if (target.place() instanceof Spread spread && spread.over(digits).repeatsDigit()) {
      throw irregular(store.place());
    }
  }

  Origin origin(Value leaf) {
    return requireNonNull(origins.get(leaf));
  }

  /** Returns about how many instructions an expression takes. */
  int operations(Value value) {
    return operations.computeIfAbsent(
        value,
        _ ->
            Formula.parts(value).stream()
                .filter(part -> !part.isLeaf())
                .mapToInt(
                    part ->
                        part.op().cost()
                            * ((part.type() == Type.F64 && part.op() == Op.MUL) ? 2 : 1))
                .sum());
  }

  long digitsOf(Value value) {
    long digits = 0;
    for (Value leaf : formula.leavesOf(value)) {
      digits |= origin(leaf).digits();
    }
    return digits;
  }

  /** Lanes of under 32 bits can only be moved, or filled with constants. */
  private Value narrow(Value value, ElementType type) {
    if (formula.isIndex(value) && type.kind() != ElementType.Kind.FLOAT) {
      return known(value.type(), tabulate(value), null, type.bits());
    }
    if (formula.leaf(value) instanceof Leaf.Read read
        && homes.apply(read.place()).placement().type() == type) {
      origins.put(value, stored(read, false));
      return value;
    }
    throw tooNarrow(span);
  }

  private static InputException tooNarrow(Span span) {
    return Formula.refusal(
        span, "numbers of under 32 bits can be moved between layouts, but not also computed with");
  }

  private Piece target(Formula.Store store) {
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

  private RuntimeException irregular(Access place) {
    return homes.apply(place).memory() == Memory.DRAM
        ? new Unaligned(place)
        : Formula.refusal(
            place.span(),
            "the transfers of this chip cannot follow this index into '"
                + place.memory().name()
                + "': it must be a transposition, a slice, a broadcast, a reversal or, in a load, a shift");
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
            Formula.conjuncts(guard).stream()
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

  private Table positions(Leaf.Read read) {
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

  private Table tabulate(Value function) {
    for (Value leaf : formula.leavesOf(function)) {
      if (formula.leaf(leaf) instanceof Leaf.Read read) {
        positions(read);
      }
    }
    return domain
        .tabulate(function, out.truth(true), formula.variablesOf(function), span)
        .reduced();
  }

  private Value known(Type type, Table table, Table.@Nullable Linear linear, int bits) {
    Value leaf = formula.variable(type);
    if (type.isInteger()) {
      LongSummaryStatistics values = table.stream().summaryStatistics();
      leaf.narrow(Range.between(values.getMin(), values.getMax()));
    }
    origins.put(leaf, new Origin.Known(table, linear, bits));
    return leaf;
  }

  /** Returns an expression whose leaves all have an {@link Origin}. */
  private Value prepare(Value value) {
    return formula.replace(
        value,
        part -> {
          Value done = prepared.containsKey(part) ? prepared.get(part) : prepareLeaf(part);
          if (done != null) {
            prepared.put(part, done);
          }
          return done;
        });
  }

  private @Nullable Value prepareLeaf(Value value) {
    if (!value.isConstant()
        && formula.isIndex(value)
        && (value.isLeaf() || domain.canTabulate(value))) {
      return index(value, tabulate(value));
    }
    switch (formula.leaf(value)) {
      case Leaf.Read read -> {
        if (homes.apply(read.place()).placement().type().bits() < Integer.SIZE) {
          throw tooNarrow(read.place().span());
        }
        origins.put(value, stored(read, false));
      }
      case Leaf.Reduce reduce -> {
        Value identity = reduce.combine().identity(out, value.type());
        Overhang overhang = Overhang.of(this, reduce, memories);
        if (overhang != null) {
          origins.put(overhang.read(), overhang.origin());
          fills.add(overhang.fill());
        }
        Value term =
            prepare(
                overhang != null
                    ? overhang.term()
                    : guarded(reduce.guard(), reduce.term(), identity));
        long reduced = domain.digits(reduce.axes());
        stages.add(
            new Stage(
                this,
                term,
                digitsOf(term) | reduced,
                reduced,
                reduce.combine(),
                reduce.span(),
                sensitivity.allowed(value)));
        origins.put(value, new Origin.Computed(stages.getLast()));
      }
      case null, default -> {
        return null;
      }
    }
    return value;
  }

  /**
   * Returns a leaf for a function of the index, or null if it is better computed from its parts.
   */
  private @Nullable Value index(Value function, Table table) {
    Type type = function.type();
    if (table.digits() == 0) {
      return out.constant(type, table.any());
    }
    Table.Linear linear = type.isInteger() ? table.linear().orElse(null) : null;
    if (linear != null && table.stream().allMatch(value -> value == (int) value)) {
      return out.convert(type, known(Type.I32, table, linear, Integer.SIZE));
    }
    boolean small = type != Type.BOOL && table.values().length <= MOST_CONSTANTS;
    return (function.isLeaf() || small) ? known(type, table, null, type.bits()) : null;
  }

  /**
   * Returns a term that is the identity of its stage's reduction in the padding, except where only
   * some digits decide that: their loops leave padding out.
   */
  Value masked(Stage stage, Value term, long looped) {
    Value inside = out.truth(true);
    for (Domain.Limit limit : domain.limits()) {
      if ((limit.digits() & stage.reduced & ~looped) != 0) {
        inside = out.apply(Op.AND, inside, limits.computeIfAbsent(limit, this::within));
      }
    }
    return stage.combine == null
        ? term
        : guarded(inside, term, stage.combine.identity(out, term.type()));
  }

  /** Returns a term that is an identity unless a guard holds, as a single selection. */
  private Value guarded(Value guard, Value term, Value identity) {
    return (term.op() == Op.SELECT && term.operand(2) == identity)
        ? out.select(out.apply(Op.AND, guard, term.operand(0)), term.operand(1), identity)
        : out.select(guard, term, identity);
  }

  private Value within(Domain.Limit limit) {
    Table sums = Table.of(limit.digits(), _ -> true, limit::sum);
    return out.apply(
        Op.LT, known(Type.I32, sums, sums.linear().orElseThrow(), Integer.SIZE), limit.bound());
  }
}
