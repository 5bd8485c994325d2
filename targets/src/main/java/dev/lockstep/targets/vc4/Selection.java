package dev.lockstep.targets.vc4;

import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Region;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.core.Span;
import dev.lockstep.vc4.isa.AddOp;
import dev.lockstep.vc4.isa.AluOp;
import dev.lockstep.vc4.isa.BranchCondition;
import dev.lockstep.vc4.isa.Condition;
import dev.lockstep.vc4.isa.MulOp;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Turns the IR that {@link Masking} leaves into blocks of {@link Step}s. A truth value is -1 or 0
 * in a register, but a comparison is made again wherever flags are wanted. What that leaves unused
 * is for {@link Cleaning} to drop.
 */
final class Selection {
  private static final int TURNS = 8;
  private static final int RARITY = 32;
  private static final int MULTIPLIER_BITS = 24;

  private final Code code = new Code();
  private final Map<Value, Place> places = new HashMap<>();
  private final Map<Value, Integer> uses = new HashMap<>();

  /** The loads from {@link Port#ANY} and {@link Port#SELDOM}, by their results. */
  private final Map<Value, Access> tests = new HashMap<>();

  private final Map<Integer, Place> constants = new HashMap<>();
  private final Map<List<Object>, Place> uniforms = new HashMap<>();
  private final Block entry = code.newBlock(1, false);

  /** By register, the one step of this block that makes it, if that could stand elsewhere. */
  private final Map<Place, Step> movable = new HashMap<>();

  private Block block = entry;
  private Span span;
  private int lookups;
  private @Nullable Value flagged;
  private Condition whenFlagged = Condition.ALWAYS;

  private Selection(Kernel kernel) {
    span = kernel.signature().span();
    for (Uniforms.Word word : Uniforms.of(kernel.signature())) {
      uniforms.put(List.of(word.op(), word.number()), copied(Place.UNIFORM));
    }
    uniforms.put(List.of(Op.LOCAL_ID, 0), copied(Place.LANE));
    for (Node node : kernel.body().all()) {
      if (!(node instanceof Value value && value.op() == Op.BITCAST)) {
        Region.uses(node).forEach(used -> uses.merge(bare(used), 1, Integer::sum));
      }
    }
  }

  /** The first two steps read the QPU's number and the scratch address. */
  static Code run(Kernel kernel) {
    Selection selection = new Selection(kernel);
    selection.continueIn(1, false);
    selection.region(kernel.body());
    selection.span = kernel.signature().span();
    selection.move(Place.NOTHING, Place.STORE_WAIT);
    Place qpu = selection.code.steps(selection.entry).getFirst().target();
    selection.move(Place.LINK, qpu);
    return selection.code;
  }

  private static Value bare(Value value) {
    return value.op() == Op.BITCAST ? value.operand(0) : value;
  }

  private void open(double weight, boolean isSeldom) {
    block = code.newBlock(weight, isSeldom);
    movable.clear();
    flagged = null;
    lookups = 0;
  }

  private void continueIn(double weight, boolean isSeldom) {
    Block before = block;
    open(weight, isSeldom);
    before.next = block;
  }

  private void emit(Step step) {
    code.steps(block).add(step);
  }

  private void move(Place target, Place source) {
    emit(Step.move(target, source, span));
  }

  private Place copied(Place source) {
    Place target = code.newRegister();
    move(target, source);
    return target;
  }

  private Place apply(AluOp op, Place... sources) {
    Step step = Step.operation(op, code.newRegister(), span, sources);
    emit(step);
    movable.put(step.target(), step);
    return step.target();
  }

  private Place constant(int bits) {
    Place small = Place.immediate(bits);
    if (small != null) {
      return small;
    }
    return constants.computeIfAbsent(
        bits,
        _ -> {
          Place register = code.newRegister();
          Span origin = code.steps(entry).getFirst().span();
          code.steps(entry).add(Step.of(Step.Kind.CONSTANT, register, bits, origin));
          return register;
        });
  }

  /** Only five bits of a count matter, and the small immediates are -16 to 15. */
  private static Place count(long bits) {
    return Place.small(Math.floorMod(bits + Short.SIZE, Integer.SIZE) - Short.SIZE);
  }

  private Place place(Value value) {
    if (value.isConstant()) {
      return constant((int) (value.type() == Type.BOOL ? -value.bits() : value.bits()));
    }
    return requireNonNull(
        value.isLeaf() ? uniforms.get(List.of(value.op(), value.number())) : places.get(value));
  }

  /** Puts a value in a place, by its own operation if nothing else needs its register. */
  private void put(Place target, Condition when, Value value) {
    Step own = isUsedOnce(value) ? movable.get(place(value)) : null;
    emit((own != null ? own : Step.move(target, place(value), span)).writing(target, when));
  }

  private boolean isUsedOnce(Value value) {
    return !value.isLeaf() && uses.getOrDefault(bare(value), 0) == 1;
  }

  private void region(Region region) {
    for (Node node : region.nodes()) {
      if (node instanceof Value value) {
        span = value.span();
        if (!tests.containsKey(value.operand(0))) {
          places.put(value, value.type() == Type.BOOL ? truth(value) : operation(value));
        }
      } else if (node instanceof Node.Load load) {
        span = load.place().span();
        places.put(load.result(), read(load));
      } else if (node instanceof Node.Store store) {
        span = store.place().span();
        write(requireNonNull(Port.of(store.place())), store.value());
      } else if (node instanceof Node.If branch) {
        branch(branch);
      } else {
        loop((Node.Loop) node);
      }
    }
  }

  private Place operation(Value value) {
    if (value.op() == Op.SELECT) {
      return select(value.operand(0), value.operand(1), value.operand(2));
    }
    Value last = value.inputs().getLast();
    Place x = place(value.operand(0));
    boolean isFloat = value.type().isFloat();
    return switch (value.op()) {
      case BITCAST -> x;
      case CONVERT -> apply(isFloat ? AddOp.ITOF : AddOp.FTOI, x);
      case NEG -> apply(AddOp.XOR, x, constant(Integer.MIN_VALUE));
      case ABS -> apply(AddOp.FMAXABS, x, x);
      case CLZ -> apply(AddOp.CLZ, x);
      case RECIPROCAL, RSQRT -> {
        put(value.op() == Op.RSQRT ? Place.RSQRT : Place.RECIPROCAL, Condition.ALWAYS, last);
        yield copied(Place.R4);
      }
      case ADD -> isFloat ? sum(value.operand(0), last) : apply(AddOp.ADD, x, place(last));
      case SUB -> apply(isFloat ? AddOp.FSUB : AddOp.SUB, x, place(last));
      case MUL -> isFloat ? apply(MulOp.FMUL, x, place(last)) : product(value.operand(0), last);
      case SHL, SHR, SAR ->
          apply(
              value.op() == Op.SAR ? AddOp.ASR : AddOp.valueOf(value.op().name()),
              x,
              last.isConstant() ? count(last.bits()) : place(last));
      default -> apply(AddOp.valueOf(value.op().name()), x, place(last));
    };
  }

  private Place sum(Value x, Value y) {
    if (y.op() == Op.NEG || x.op() == Op.NEG) {
      boolean isSecond = y.op() == Op.NEG;
      return apply(AddOp.FSUB, place(isSecond ? x : y), place((isSecond ? y : x).operand(0)));
    }
    return apply(AddOp.FADD, place(x), place(y));
  }

  /** The multiplier takes 24 bits, and what the top bytes add lands in the top byte. */
  private Place product(Value x, Value y) {
    if (y.isConstant() && Integer.bitCount((int) y.bits()) == 1) {
      return apply(AddOp.SHL, place(x), count(Long.numberOfTrailingZeros(y.bits())));
    }
    if (y.isConstant() && y.bits() < 0 && y.bits() > -(1 << MULTIPLIER_BITS)) {
      return apply(AddOp.SUB, constant(0), product(x, constant((int) -y.bits()), null));
    }
    boolean isShort = y.range().isWithin(0, (1 << MULTIPLIER_BITS) - 1);
    return product(x, place(y), isShort ? null : y);
  }

  private Place product(Value x, Place y, @Nullable Value longY) {
    Place top = null;
    if (!x.range().isWithin(0, (1 << MULTIPLIER_BITS) - 1)) {
      top = apply(MulOp.MUL24, topByte(x), y);
    }
    if (longY != null) {
      Place other = apply(MulOp.MUL24, place(x), topByte(longY));
      top = top == null ? other : apply(AddOp.ADD, top, other);
    }
    Place low = apply(MulOp.MUL24, place(x), y);
    return top == null ? low : apply(AddOp.ADD, low, apply(AddOp.SHL, top, count(MULTIPLIER_BITS)));
  }

  private Place topByte(Value value) {
    return value.isConstant()
        ? constant((int) value.bits() >> MULTIPLIER_BITS)
        : apply(AddOp.SHR, place(value), count(MULTIPLIER_BITS));
  }

  private Place select(Value condition, Value then, Value otherwise) {
    if (condition.op() == Op.LT
        && then.type().isFloat()
        && condition.inputs().containsAll(List.of(then, otherwise))) {
      AddOp op = condition.operand(0) == then ? AddOp.FMIN : AddOp.FMAX;
      return apply(op, place(condition.operand(1)), place(condition.operand(0)));
    }
    // The first move is free if its value dies here.
    boolean swaps = isUsedOnce(then) && !isUsedOnce(otherwise) && !movable.containsKey(place(then));
    Condition holds = flags(condition);
    Place result = copied(place(swaps ? then : otherwise));
    put(result, swaps ? opposite(holds) : holds, swaps ? otherwise : then);
    return result;
  }

  private Place truth(Value value) {
    Value last = value.inputs().getLast();
    boolean isLogic = value.op() == Op.AND || value.op() == Op.OR;
    if (value.op() == Op.XOR || (isLogic && !isComparison(last))) {
      return apply(AddOp.valueOf(value.op().name()), place(value.operand(0)), place(last));
    }
    if (value.op() == Op.NOT && !isComparison(last)) {
      return apply(AddOp.NOT, place(last));
    }
    Place result = copied(isLogic ? place(value.operand(0)) : constant(0));
    Condition holds = flags(isLogic ? last : value);
    boolean clears = value.op() == Op.AND;
    emit(
        Step.move(result, constant(clears ? 0 : -1), span)
            .writing(result, clears ? opposite(holds) : holds));
    return result;
  }

  private static boolean isComparison(Value value) {
    return value.op() == Op.NOT
        ? isComparison(value.operand(0))
        : value.op().kind() == Op.Kind.COMPARISON;
  }

  private static Condition opposite(Condition condition) {
    return Condition.ALL.get(condition.ordinal() ^ 1);
  }

  /** Sets the flags, and returns the condition that holds where a truth value does. */
  private Condition flags(Value truth) {
    if (truth.op() == Op.NOT) {
      return opposite(flags(truth.operand(0)));
    }
    if (truth != flagged) {
      flagged = truth;
      whenFlagged =
          isComparison(truth)
              ? compare(truth.op(), truth.operand(0), truth.operand(1))
              : set(AddOp.OR, truth, truth, Condition.ZERO_CLEAR);
    }
    return whenFlagged;
  }

  /** A maximum sets the carry if its first operand is the greater, and a difference if not. */
  private Condition compare(Op op, Value x, Value y) {
    AddOp greater = x.type().isFloat() ? AddOp.FMAX : AddOp.MAX;
    return switch (op) {
      case EQ -> set(AddOp.XOR, x, y, Condition.ZERO_SET);
      case NE -> set(AddOp.XOR, x, y, Condition.ZERO_CLEAR);
      case LT -> set(greater, y, x, Condition.CARRY_SET);
      case LE -> set(greater, x, y, Condition.CARRY_CLEAR);
      case ULT -> set(AddOp.SUB, x, y, Condition.CARRY_SET);
      default -> set(AddOp.SUB, y, x, Condition.CARRY_CLEAR);
    };
  }

  private Condition set(AddOp op, Value x, Value y, Condition holds) {
    emit(Step.operation(op, Place.NOTHING, span, place(x), place(y)).settingFlags());
    return holds;
  }

  private Place read(Node.Load load) {
    Value operand = load.place().offset();
    Port port = requireNonNull(Port.of(load.place()));
    switch (port) {
      case ANY, SELDOM -> tests.put(load.result(), load.place());
      case DMA_LOAD -> move(Place.NOTHING, Place.LOAD_WAIT);
      case DMA_STORE -> move(Place.NOTHING, Place.STORE_WAIT);
      case MUTEX -> move(Place.NOTHING, Place.MUTEX);
      case FIRST -> {
        put(Place.BROADCAST, Condition.ALWAYS, operand);
        return copied(Place.R5);
      }
      case NEXT -> {
        Place rotated = code.newRegister();
        emit(Step.of(Step.Kind.ROTATE, rotated, 1, span, copied(place(operand))));
        return rotated;
      }
      case LOOKUP -> {
        lookUp(operand);
        return copied(Place.R4);
      }
      default -> {
        return copied(port == Port.VPM ? Place.VPM : Place.UNIFORM);
      }
    }
    return Place.NOTHING;
  }

  private void lookUp(Value address) {
    int tmu = lookups++ % Place.TMUS.size();
    put(Place.TMUS.get(tmu), Condition.ALWAYS, address);
    emit(Step.of(Step.Kind.RECEIVE, Place.R4, tmu, span));
  }

  private void write(Port port, Value word) {
    if (port == Port.PREFETCH) {
      lookUp(word);
      return;
    }
    Place target =
        switch (port) {
          case STREAM -> Place.UNIFORM_POINTER;
          case READ_SETUP -> Place.READ_SETUP;
          case WRITE_SETUP -> Place.WRITE_SETUP;
          case DMA_LOAD -> Place.LOAD_ADDRESS;
          case DMA_STORE -> Place.STORE_ADDRESS;
          case MUTEX -> Place.MUTEX;
          case CALL -> Place.LINK;
          default -> Place.VPM;
        };
    put(target, Condition.ALWAYS, word);
    if (port == Port.CALL) {
      block.calls = true;
      continueIn(block.weight, block.isSeldom);
    }
  }

  private @Nullable Access test(Value condition) {
    return condition.op() == Op.NE ? tests.get(condition.operand(0)) : null;
  }

  /** Gives the block a branch that is taken if a condition holds in some lane, or in none. */
  private void leaveIf(Value condition, boolean some) {
    Access test = test(condition);
    Condition holds = flags(test != null ? test.offset() : condition);
    int code = (some ? holds : opposite(holds)).ordinal() - Condition.ZERO_SET.ordinal();
    block.test = BranchCondition.SUFFIXES.get(code / 2 * 4 + (some ? 2 : 0) + code % 2);
  }

  private void branch(Node.If branch) {
    List<Place> results = fresh(branch.results());
    Access test = test(branch.condition());
    boolean isSeldom = test != null && Port.of(test) == Port.SELDOM && !block.isSeldom;
    boolean hasElse = isSeldom || !branch.otherwise().nodes().isEmpty();
    if (!hasElse) {
      side(branch.otherwise(), results);
    }
    leaveIf(branch.condition(), isSeldom);
    Block head = block;
    open(head.weight / (isSeldom ? RARITY : 2), head.isSeldom || isSeldom);
    Block then = block;
    side(branch.then(), results);
    Block thenEnd = block;
    open(head.weight / ((hasElse && !isSeldom) ? 2 : 1), head.isSeldom);
    head.next = isSeldom ? block : then;
    head.taken = isSeldom ? then : block;
    if (hasElse) {
      side(branch.otherwise(), results);
      continueIn(head.weight, head.isSeldom);
    }
    thenEnd.next = block;
  }

  private List<Place> fresh(List<Value> values) {
    values.forEach(value -> places.put(value, code.newRegister()));
    return values.stream().map(this::place).toList();
  }

  private void side(Region side, List<Place> results) {
    region(side);
    for (int i = 0; i < results.size(); i++) {
      move(results.get(i), place(side.yields().get(i)));
    }
  }

  private void loop(Node.Loop loop) {
    List<Place> carried = fresh(loop.carried());
    for (int i = 0; i < carried.size(); i++) {
      move(carried.get(i), place(loop.inputs().get(i)));
    }
    Block before = block;
    continueIn(before.weight * TURNS, before.isSeldom);
    Block head = block;
    region(loop.body());
    span = loop.span();
    List<Place> next = loop.next().stream().map(this::place).toList();
    for (int i = 0; i < loop.results().size(); i++) {
      Place last = place(loop.body().yields().get(i));
      // The carried registers are written once more as the loop ends.
      Place kept = carried.contains(last) ? copied(last) : last;
      places.put(
          loop.results().get(i), next.contains(last) ? carried.get(next.indexOf(last)) : kept);
    }
    leaveIf(loop.again(), true);
    List<Place> held =
        next.stream().map(from -> carried.contains(from) ? copied(from) : from).toList();
    for (int i = 0; i < carried.size(); i++) {
      move(carried.get(i), held.get(i));
    }
    block.taken = head;
    continueIn(before.weight, before.isSeldom);
  }
}
