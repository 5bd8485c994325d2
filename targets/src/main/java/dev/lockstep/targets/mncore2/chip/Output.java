package dev.lockstep.targets.mncore2.chip;

import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Builder;
import dev.lockstep.compiler.ir.Dependencies;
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
import dev.lockstep.targets.mncore2.chip.move.LocalMemories;
import dev.lockstep.targets.mncore2.chip.move.Padding;
import dev.lockstep.targets.mncore2.chip.move.Planner;
import dev.lockstep.targets.mncore2.chip.move.Spread;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a kernel stores to one tensor, as stages over one {@link Domain}. */
final class Output {
  /** The most values of a function of the index that are made as constants if it has a formula. */
  private static final int MOST_CONSTANTS = 2;

  final Formula formula;
  final Domain domain;
  final Accesses accesses;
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
    accesses = new Accesses(formula, domain, homes);
    target = accesses.target(store);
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
      throw accesses.irregular(store.place());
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
            Dependencies.of(List.of(value)).stream()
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
      origins.put(value, accesses.stored(read, false));
      return value;
    }
    throw tooNarrow(span);
  }

  private static InputException tooNarrow(Span span) {
    return Formula.refusal(
        span, "numbers of under 32 bits can be moved between layouts, but not also computed with");
  }

  private Table tabulate(Value function) {
    for (Value leaf : formula.leavesOf(function)) {
      if (formula.leaf(leaf) instanceof Leaf.Read read) {
        accesses.positions(read);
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
        origins.put(value, accesses.stored(read, false));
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
