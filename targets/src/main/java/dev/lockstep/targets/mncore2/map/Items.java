package dev.lockstep.targets.mncore2.map;

import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Dependencies;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Range;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.compiler.run.Faults;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Scalar;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.mncore2.tensor.ElementType;
import dev.lockstep.mncore2.tensor.Layout;
import dev.lockstep.mncore2.tensor.Placement;
import dev.lockstep.targets.Refusals;
import dev.lockstep.targets.mncore2.Extents;
import dev.lockstep.targets.mncore2.Problem;
import dev.lockstep.targets.mncore2.effect.Decisions;
import dev.lockstep.targets.mncore2.effect.Effects;
import dev.lockstep.targets.mncore2.effect.Indices;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Finds where each work-item's operands lie. All PEs run the same words, so a kernel is
 * element-wise if every work-item finds its operands in the PE of its results, and the work-items
 * that write one address of their PEs also read the same addresses.
 */
final class Items {
  private static final int MOST_ITEMS = 1 << 26;

  private static final List<Layout.Coordinate> LEVELS =
      List.of(
          Layout.Coordinate.PE,
          Layout.Coordinate.MAB,
          Layout.Coordinate.L1B,
          Layout.Coordinate.L2B);

  /**
   * A value that is written or read.
   *
   * @param base the part of its index that the ids give
   * @param index the part that the data gives, if any
   */
  record Port(Value value, Access place, Placement tensor, Value base, @Nullable Value index) {
    int bits() {
      return tensor.type().bits();
    }

    boolean isHalf() {
      return tensor.type() == ElementType.HALF;
    }
  }

  /** The results, then the operands. */
  final List<Port> ports = new ArrayList<>();

  final int results;

  /** For each kind of work-item, the spot of each port. */
  final SortedMap<Spot, List<Spot>> spots = new TreeMap<>();

  /** The values in the results that follow from the ids alone. */
  final List<Value> numbers = new ArrayList<>();

  /** For each kind of work-item, what those are. They too must be the same in all PEs. */
  final Map<Spot, List<Long>> numbersAt = new HashMap<>();

  /** For a port with an index, how many words lie between its elements. */
  final Map<Port, Integer> strides = new HashMap<>();

  private final Problem problem;
  private final Effects effects;
  private final Map<List<Object>, Spot> windows = new HashMap<>();

  Items(Problem problem, Effects effects) {
    this.problem = problem;
    this.effects = effects;
    if (problem.grid().items() > MOST_ITEMS) {
      throw Refusals.at(
          problem.kernel().signature().span(),
          "a testcase takes at most " + MOST_ITEMS + " work-items",
          "give a smaller --global");
    }
    Value active = activeItems();
    Decisions decisions = new Decisions(effects);
    Map<Value, Value> whenActive = new HashMap<>(Map.of(active, effects.out().truth(true)));
    for (Effects.Write write : effects.writes()) {
      Value value = write.value();
      if (write.guard() != active) {
        value = effects.out().select(write.guard(), value, effects.read(write.place(), active));
      }
      value = active.isConstant() ? value : effects.substitution().of(value, whenActive);
      ports.add(port(decisions.withoutShortcut(decisions.shortened(value)), write.place()));
    }
    results = ports.size();
    addOperands();
    locate(active);
  }

  /** Returns a condition on the ids that all stores share, as after {@code if (i >= n) return}. */
  private Value activeItems() {
    List<Value> guards = effects.writes().stream().map(Effects.Write::guard).distinct().toList();
    return (guards.size() == 1 && !effects.isData(guards.getFirst()))
        ? guards.getFirst()
        : effects.out().truth(true);
  }

  private void addOperands() {
    Map<Value, Effects.Read> reads = new HashMap<>();
    effects.reads().forEach(read -> reads.put(read.value(), read));
    Function<Value, List<Value>> operands =
        value -> {
          Effects.Read read = reads.get(value);
          Value index = read == null ? null : port(value, read.place()).index();
          return index != null
              ? List.of(index)
              : effects.isData(value) ? value.inputs() : List.of();
        };
    for (Value value : Dependencies.of(ports.stream().map(Port::value).toList(), operands)) {
      Effects.Read read = reads.get(value);
      if (read != null) {
        ports.add(port(value, read.place()));
      } else if (!effects.isData(value) && !value.isConstant()) {
        numbers.add(value);
      }
    }
  }

  private Port port(Value value, Access place) {
    Placement tensor = problem.placement(place.memory());
    if (tensor == null || !tensor.isInPes()) {
      throw new NotElementWise(
          place.span(), "'" + place.memory().name() + "' is not in the memory of the PEs");
    }
    Scalar scalar = tensor.type().scalar();
    if (place.unit() != place.cell().bytes()
        || place.unit() * Byte.SIZE != scalar.bits()
        || (scalar.isFloat() && tensor.type().bits() == Byte.SIZE)) {
      throw new NotElementWise(
          place.span(), "this access is not to one whole element that a PE can compute with");
    }
    Value zero = effects.out().constant(Type.I32, 0);
    Value[] parts = {zero, zero};
    split(place.offset(), parts, new HashSet<>());
    return new Port(value, place, tensor, parts[0], parts[1] == zero ? null : parts[1]);
  }

  /**
   * Adds a sum's terms to the part from the ids or that from the data. One that recurs stays whole.
   */
  private void split(Value sum, Value[] parts, Set<Value> seen) {
    if (sum.op() == Op.ADD && effects.isData(sum) && seen.add(sum)) {
      sum.inputs().forEach(term -> split(term, parts, seen));
    } else {
      int part = effects.isData(sum) ? 1 : 0;
      parts[part] = effects.out().apply(Op.ADD, parts[part], sum);
    }
  }

  private void locate(Value active) {
    List<Value> wanted = new ArrayList<>(List.of(active));
    ports.forEach(port -> wanted.add(port.base()));
    wanted.addAll(numbers);
    Indices indices = new Indices(problem.grid(), wanted);
    IdentityHashMap<Placement, BitSet> written = new IdentityHashMap<>();
    problem.outputs().forEach(tensor -> written.put(tensor, new BitSet()));
    for (long item = 0; item < problem.grid().items() && results > 0; item++) {
      indices.moveTo(item);
      if (indices.of(active) == 0) {
        continue;
      }
      List<Spot> found = spots(indices);
      List<Long> known = numbers.stream().map(indices::of).toList();
      if (!spots.computeIfAbsent(found.getFirst(), _ -> found).equals(found)
          || !numbersAt.computeIfAbsent(found.getFirst(), _ -> known).equals(known)) {
        throw new NotElementWise(
            ports.getFirst().place().span(),
            "the PEs would need different addresses or constants here");
      }
      for (Port port : ports.subList(0, results)) {
        BitSet elements = requireNonNull(written.get(port.tensor()));
        if (elements.get((int) indices.of(port.base()))) {
          throw new NotElementWise(port.place().span(), "an element is written more than once");
        }
        elements.set((int) indices.of(port.base()));
      }
    }
    for (Placement tensor : problem.outputs()) {
      if (requireNonNull(written.get(tensor)).cardinality() != Extents.elements(tensor)) {
        throw new NotElementWise(
            tensor.span(), "the kernel does not write every element of this output");
      }
    }
  }

  private List<Spot> spots(Indices indices) {
    List<Spot> found = new ArrayList<>();
    int[] home = null;
    for (Port port : ports) {
      long base = indices.of(port.base());
      if (port.index() == null && (base < 0 || base >= Extents.elements(port.tensor()))) {
        long bytes = (long) Extents.elements(port.tensor()) * port.place().unit();
        InputException fault =
            Faults.outOfBounds(
                port.place(),
                port.place().memory(),
                base * port.place().unit(),
                bytes,
                indices.describe());
        throw new InputException(
            fault
                .diagnostics()
                .getFirst()
                .withFix(
                    "if the kernel is for fewer than "
                        + problem.grid().items()
                        + " work-items, give --global"));
      }
      int[] pe = home == null ? port.tensor().layout().locate((int) base, 0) : home;
      home = pe;
      found.add(
          port.index() == null
              ? spot(port, (int) base, pe, found.size() < results)
              : windows.computeIfAbsent(
                  List.of(port, base, LEVELS.stream().map(level -> pe[level.ordinal()]).toList()),
                  _ -> window(port, base, pe)));
    }
    return found;
  }

  /** An input is in all units of the levels that its layout does not name. */
  private static Spot spot(Port port, int element, int[] pe, boolean isResult) {
    Layout layout = port.tensor().layout();
    int[] at = layout.locate(element, 0);
    for (Layout.Coordinate level : LEVELS) {
      if (at[level.ordinal()] != pe[level.ordinal()] && (isResult || layout.uses(level))) {
        throw new NotElementWise(
            port.place().span(),
            "this element lies in another PE than the work-item's first result");
      }
    }
    int word = port.tensor().address() + 2 * at[Layout.Coordinate.OFFSET.ordinal()];
    return new Spot(
        port.tensor().memory(),
        word * Integer.SIZE + at[Layout.Coordinate.W.ordinal()] * port.bits());
  }

  /** Checks that all that an index can reach lies evenly in LM0, and returns where index 0 is. */
  private Spot window(Port port, long base, int[] pe) {
    Range range = requireNonNull(port.index()).range();
    long first = Math.max(0, base + range.low());
    long last = Math.min(Extents.elements(port.tensor()) - 1, base + range.high());
    if (first >= last || port.bits() < Integer.SIZE || port.tensor().memory() != Memory.LM0) {
      throw unreachable(port);
    }
    Spot start = reached(port, first, pe);
    int step = reached(port, first + 1, pe).word() - start.word();
    int stride = strides.computeIfAbsent(port, _ -> step);
    for (long element = first; element <= last; element++) {
      if (reached(port, element, pe).word() != start.word() + (element - first) * stride) {
        throw unreachable(port);
      }
    }
    int word = Math.floorMod(start.word() - (first - base) * stride, start.memory().size());
    return new Spot(start.memory(), word * Integer.SIZE);
  }

  private static Spot reached(Port port, long element, int[] pe) {
    try {
      return spot(port, (int) element, pe, false);
    } catch (NotElementWise _) {
      throw unreachable(port);
    }
  }

  private static NotElementWise unreachable(Port port) {
    return new NotElementWise(
        port.place().span(),
        "an index from the data can reach only elements of 32 or 64 bits that lie evenly in the LM0 of the PE that needs them",
        "if the index stays within those, say so, as in __builtin_assume(index < 1024)");
  }
}
