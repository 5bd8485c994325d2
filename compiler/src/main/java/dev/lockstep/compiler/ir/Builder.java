package dev.lockstep.compiler.ir;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Span;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes IR. As each operation is asked for, it is folded, found among those already made, and
 * placed outside every loop that it does not depend on. Every pass rebuilds through it, so these
 * three need no passes of their own.
 */
public final class Builder {
  /** The most values in a kernel. */
  public static final int MAX_VALUES = 1 << 19;

  /** Ids and sizes of work-items are below this. */
  public static final int MAX_EXTENT = 1 << 30;

  private static final int NEAR_FACTS = 64;

  private final Arithmetic arithmetic;
  private final Span origin;
  private final Algebra algebra = new Algebra(this);
  private final List<Memory> memories;
  private final List<Scope> scopes = new ArrayList<>(List.of(new Scope(false)));
  private final Map<Key, Value> made = new HashMap<>();

  /** The conditions of the branches that are open. */
  private final Map<Value, Boolean> known = new HashMap<>();

  private int values;
  private Span source;

  private record Scope(boolean isLoop, List<Node> nodes, List<Key> keys) {
    Scope(boolean isLoop) {
      this(isLoop, new ArrayList<>(), new ArrayList<>());
    }
  }

  /** It has its own methods because those that records get are slow to link. */
  private record Key(Op op, Type type, long bits, List<Value> operands) {
    @Override
    public boolean equals(Object other) {
      return other instanceof Key key
          && op == key.op
          && type == key.type
          && bits == key.bits
          && operands.equals(key.operands);
    }

    @Override
    public int hashCode() {
      int hash = Long.hashCode(bits) * 509 + op.ordinal() * 5 + type.ordinal();
      for (int i = 0; i < operands.size(); i++) {
        hash = hash * 0x9e37_79b1 + operands.get(i).id();
      }
      return hash;
    }
  }

  /** How a turn of a loop ends. */
  public record Turn(Value again, List<Value> next, List<Value> yields) {}

  /** Starts a kernel, with errors at {@code origin} if it grows too large. */
  public Builder(Arithmetic arithmetic, List<Memory> memories, Span origin) {
    this.arithmetic = arithmetic;
    this.memories = new ArrayList<>(memories);
    this.origin = origin;
    source = origin;
  }

  public Kernel finish(Kernel.Signature signature) {
    return new Kernel(
        signature,
        List.copyOf(memories),
        new Region(scopes.getFirst().nodes(), List.of(), 0),
        values);
  }

  /** Returns the place of the kernel's name. */
  public Span origin() {
    return origin;
  }

  /** Says where in the source the values that follow come from. */
  public void at(Span span) {
    source = span;
  }

  public Arithmetic arithmetic() {
    return arithmetic;
  }

  /** Returns how many branches and loops are open. */
  public int depth() {
    return scopes.size() - 1;
  }

  public Memory memory(
      String name, Space space, long bytes, Cell element, byte @Nullable [] contents) {
    memories.add(new Memory(memories.size(), name, space, bytes, element, contents));
    return memories.getLast();
  }

  public Value constant(Type type, long bits) {
    return leaf(Op.CONSTANT, type, type.wrap(bits));
  }

  /** Returns a constant that is equal to a number, in an integer or a float type. */
  public Value number(Type type, double number) {
    return constant(type, type.isFloat() ? type.encode(number) : (long) number);
  }

  public Value truth(boolean holds) {
    return constant(Type.BOOL, holds ? 1 : 0);
  }

  public Value address(Memory memory) {
    return leaf(Op.ADDRESS, Type.I64, memory.id());
  }

  public Value leaf(Op op, Type type, long bits) {
    Key key = new Key(op, type, bits, List.of());
    Value value = made.get(key);
    if (value == null) {
      Range range =
          switch (op) {
            case CONSTANT -> Range.exactly(bits);
            case ARGUMENT, ADDRESS -> Range.of(type);
            default -> Range.between(0, MAX_EXTENT - 1);
          };
      value = new Value(nextId(), op, type, List.of(), bits, 0, range, origin);
      made.put(key, value);
    }
    return value;
  }

  /** Returns a leaf of 32 bits that has a range, or the constant if the range holds only one. */
  public Value bounded(Op op, int number, long low, long high) {
    Value value = low >= high ? constant(Type.I32, low) : leaf(op, Type.I32, number);
    value.narrow(Range.between(low, high));
    return value;
  }

  private int nextId() {
    spend(1);
    return values - 1;
  }

  /** Returns how much of {@link #MAX_VALUES} is spent. */
  public int size() {
    return values;
  }

  /** Counts work toward the limit on a kernel's size. */
  public void spend(int amount) {
    values += amount;
    if (values > MAX_VALUES) {
      throw new InputException(
          Diagnostic.error(
              origin,
              "limit",
              "with its calls inlined, the kernel has more than " + MAX_VALUES + " operations"));
    }
  }

  /** Applies any operation but a conversion. */
  public Value apply(Op op, Value... operands) {
    return make(
        op,
        op.kind() == Op.Kind.COMPARISON ? Type.BOOL : operands[operands.length - 1].type(),
        operands);
  }

  /** Applies an operation to a value and a constant with the given bits. */
  public Value apply(Op op, Value operand, long constant) {
    return apply(op, operand, constant(operand.type(), constant));
  }

  public Value select(Value condition, Value then, Value otherwise) {
    return apply(Op.SELECT, condition, then, otherwise);
  }

  /** Selects between two lists, value by value. */
  public List<Value> select(Value condition, List<Value> then, List<Value> otherwise) {
    List<Value> chosen = new ArrayList<>();
    for (int i = 0; i < then.size(); i++) {
      chosen.add(select(condition, then.get(i), otherwise.get(i)));
    }
    return chosen;
  }

  /** Returns a zero of the type of each of some values. */
  public List<Value> zeros(List<Value> like) {
    return like.stream().map(value -> constant(value.type(), 0)).toList();
  }

  public Value convert(Type to, Value value) {
    return make(Op.CONVERT, to, value);
  }

  public Value bitcast(Type to, Value value) {
    return make(Op.BITCAST, to, value);
  }

  /** Returns what a value would be after a store to a cell and a load. */
  public Value wrap(Cell cell, Value value) {
    if (!cell.isNarrow() || value.range().isWithin(Range.of(cell))) {
      return value;
    }
    int spare = Integer.SIZE - cell.bytes() * Byte.SIZE;
    return cell.isUnsigned()
        ? apply(Op.AND, value, Range.of(cell).high())
        : apply(Op.SAR, apply(Op.SHL, value, spare), spare);
  }

  /** Applies an operation that gives a value of a type. */
  public Value make(Op op, Type type, Value... given) {
    Value[] operands = given.clone();
    long[] bits = new long[3];
    boolean constant = true;
    for (int i = 0; i < operands.length; i++) {
      operands[i] = settled(operands[i]);
      constant &= operands[i].isConstant();
      bits[i] = operands[i].bits();
    }
    if (constant && op != Op.OFFSET) {
      return constant(
          type,
          arithmetic.apply(
              op, type, operands[operands.length - 1].type(), bits[0], bits[1], bits[2]));
    }
    if (op.isCommutative()
        && !operands[1].isConstant()
        && (operands[0].isConstant() || operands[0].id() > operands[1].id())) {
      operands = new Value[] {operands[1], operands[0]};
    }
    Value simpler = algebra.simplify(op, type, operands);
    if (simpler != null) {
      return simpler;
    }
    Range range = type.isInteger() ? Range.of(op, type, operands) : Range.of(type);
    return range.low() == range.high()
        ? constant(type, range.low())
        : settled(place(new Key(op, type, 0, List.of(operands)), range));
  }

  /** Replaces a condition that an open branch has decided. */
  public Value settled(Value value) {
    Boolean truth = value.type() == Type.BOOL ? known.get(value) : null;
    return truth == null ? value : truth(truth);
  }

  private Value place(Key key, Range range) {
    Value value = made.get(key);
    if (value != null) {
      return value;
    }
    int depth = 0;
    for (Value operand : key.operands()) {
      depth = Math.max(depth, operand.depth());
    }
    while (depth < depth() && !scopes.get(depth + 1).isLoop()) {
      depth++;
    }
    value = new Value(nextId(), key.op(), key.type(), key.operands(), 0, depth, range, source);
    made.put(key, value);
    scopes.get(depth).keys().add(key);
    scopes.get(depth).nodes().add(value);
    return value;
  }

  private Value result(Type type, Range range, int depth) {
    return new Value(nextId(), Op.RESULT, type, List.of(), 0, depth, range, source);
  }

  /** Adds a statement that has no result and no region. */
  public void add(Node statement) {
    if (!(statement instanceof Node.Check check && settled(check.holds()).is(1))) {
      spend(1);
      scopes.getLast().nodes().add(statement);
    }
  }

  /** Names the memory of an access through a pointer, if the pointer plainly shows it. */
  private Access located(Access place) {
    Value pointer = place.offset();
    boolean moved = pointer.op() == Op.OFFSET;
    Value base = moved ? pointer.operand(0) : pointer;
    if (place.memory().space() != Space.ANY || base.op() != Op.ADDRESS) {
      return place;
    }
    return place.at(
        memories.get(base.number()), moved ? pointer.operand(1) : constant(Type.I64, 0));
  }

  public Value load(Access given) {
    Access place = located(given);
    byte[] contents = place.memory().contents();
    if (contents != null && place.offset().isConstant() && place.isSurelyInside()) {
      return constant(
          place.cell().type(),
          place.cell().read(MemorySegment.ofArray(contents), place.offset().bits() * place.unit()));
    }
    Value result = result(place.cell().type(), Range.of(place.cell()), depth());
    add(new Node.Load(result, place));
    return result;
  }

  public void store(Access place, Value value) {
    add(new Node.Store(located(place), value));
  }

  public Value atomic(Access place, AtomicOp op, Value operand, Value expected) {
    Value result = result(operand.type(), Range.of(operand.type()), depth());
    add(new Node.Atomic(result, located(place), op, operand, expected));
    return result;
  }

  public Value shuffle(Value value, Value lane, Span span) {
    Value result = result(Type.I32, Range.of(Type.I32), depth());
    add(new Node.Shuffle(result, value, lane, span));
    return result;
  }

  /** Runs one of two bodies, and returns what it yields. A body that cannot run is not built. */
  public List<Value> branch(
      Value given, Supplier<List<Value>> then, Supplier<List<Value>> otherwise) {
    Value condition = settled(given);
    if (condition.isConstant()) {
      return condition.is(1) ? then.get() : otherwise.get();
    }
    return join(condition, side(condition, true, then), side(condition, false, otherwise));
  }

  /** Runs a body if a condition holds. */
  public void when(Value condition, Runnable body) {
    branch(
        condition,
        () -> {
          body.run();
          return List.of();
        },
        List::of);
  }

  /** Builds one side of a branch, for {@link #join}. */
  public Region side(Value condition, boolean truth, Supplier<List<Value>> body) {
    Map<Value, Boolean> facts = nearFacts(condition, truth);
    facts.keySet().removeIf(known::containsKey);
    known.putAll(facts);
    scopes.add(new Scope(false));
    Region region = close(body.get());
    facts.keySet().forEach(known::remove);
    return region;
  }

  /** Returns the conditions that follow from one. */
  public static Map<Value, Boolean> facts(Value condition, boolean truth) {
    return facts(condition, truth, Integer.MAX_VALUE);
  }

  /** Returns only the first few, since a condition grows with every turn of a flattened loop. */
  public static Map<Value, Boolean> nearFacts(Value condition, boolean truth) {
    return facts(condition, truth, NEAR_FACTS);
  }

  private static Map<Value, Boolean> facts(Value condition, boolean truth, int most) {
    Map<Value, Boolean> facts = new HashMap<>();
    addFacts(condition, truth, facts, most);
    return facts;
  }

  private static void addFacts(
      Value condition, boolean truth, Map<Value, Boolean> facts, int most) {
    if (condition.isConstant() || facts.size() == most || facts.put(condition, truth) != null) {
      return;
    }
    if (condition.op() == Op.NOT) {
      addFacts(condition.operand(0), !truth, facts, most);
    } else if (condition.op() == (truth ? Op.AND : Op.OR)) {
      addFacts(condition.operand(0), truth, facts, most);
      addFacts(condition.operand(1), truth, facts, most);
    }
  }

  private Region close(List<Value> yields) {
    Scope scope = scopes.removeLast();
    scope.keys().forEach(made::remove);
    return new Region(scope.nodes(), yields, scopes.size());
  }

  /** Ends a branch. A choice between two values from before it needs no branch. */
  public List<Value> join(Value condition, Region then, Region otherwise) {
    List<Value> all = new ArrayList<>();
    Map<List<Value>, Value> results = new LinkedHashMap<>();
    for (int i = 0; i < then.yields().size(); i++) {
      Value a = then.yields().get(i);
      Value b = otherwise.yields().get(i);
      boolean outside = Math.max(a.depth(), b.depth()) <= depth();
      all.add(
          outside
              ? select(condition, a, b)
              : results.computeIfAbsent(
                  List.of(a, b), _ -> result(a.type(), a.range().union(b.range()), depth())));
    }
    if (!then.nodes().isEmpty() || !otherwise.nodes().isEmpty()) {
      List<Value> thens = new ArrayList<>();
      List<Value> others = new ArrayList<>();
      for (List<Value> pair : results.keySet()) {
        thens.add(pair.getFirst());
        others.add(pair.getLast());
      }
      add(
          new Node.If(
              condition,
              then.yielding(thens),
              otherwise.yielding(others),
              List.copyOf(results.values())));
    }
    return all;
  }

  /**
   * Builds a loop whose body makes a turn from the carried values, and returns what the last turn
   * yields.
   */
  public List<Value> loop(List<Value> first, int unroll, Function<List<Value>, Turn> body) {
    return loop(first, unroll, origin, body);
  }

  /** Builds a loop that has a place in the source. */
  public List<Value> loop(
      List<Value> first, int unroll, Span span, Function<List<Value>, Turn> body) {
    scopes.add(new Scope(true));
    List<Value> carried = new ArrayList<>();
    for (Value value : first) {
      carried.add(result(value.type(), Range.of(value.type()), depth()));
    }
    Turn turn = body.apply(carried);
    List<Value> next = new ArrayList<>();
    Map<Value, Boolean> facts = facts(turn.again(), true);
    for (Value value : turn.next()) {
      // What a lane that leaves would have carried does not matter, and would make a counter differ
      // between lanes.
      while (value.op() == Op.SELECT && facts.containsKey(value.operand(0))) {
        value = value.operand(facts.getOrDefault(value.operand(0), true) ? 1 : 2);
      }
      next.add(value);
    }
    Region region = close(List.of());
    Map<Value, Value> results = new LinkedHashMap<>();
    List<Value> all = new ArrayList<>();
    for (Value value : turn.yields()) {
      all.add(
          value.depth() <= depth()
              ? value
              : results.computeIfAbsent(value, _ -> result(value.type(), value.range(), depth())));
    }
    Node.Loop loop =
        new Node.Loop(
            first,
            carried,
            region.yielding(List.copyOf(results.keySet())),
            turn.again(),
            next,
            List.copyOf(results.values()),
            unroll,
            span);
    Induction.bound(loop, facts);
    add(loop);
    return all;
  }
}
