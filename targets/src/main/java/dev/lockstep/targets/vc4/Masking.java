package dev.lockstep.targets.vc4;

import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Builder;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Region;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.compiler.pass.Rewriter;
import dev.lockstep.compiler.pass.Shapes;
import dev.lockstep.core.Span;
import dev.lockstep.vc4.isa.Chip;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Makes all lanes take the same way through a kernel. A branch or a loop on which they differ runs
 * while any lane needs it, under a mask that says which do. Values are computed in all lanes, so
 * only accesses and merges look at the mask. Accesses become uses of {@link Port}s.
 *
 * <p>It also finds the stride of each address from lane to lane, as a value.
 */
final class Masking extends Rewriter {
  private final Shapes shapes;
  private final Transfers transfers;
  private final Set<Node> streamed = Collections.newSetFromMap(new IdentityHashMap<>());

  /** By load, the rest of its run from it on; and the words that came with an earlier load. */
  private final IdentityHashMap<Node.Load, List<Node.Load>> runs = new IdentityHashMap<>();

  private final IdentityHashMap<Node.Load, Value> fetched = new IdentityHashMap<>();
  private final Map<Value, Value> strides = new HashMap<>();

  /** The tests that {@link Tiling} made, which are uniform although their port is private. */
  private final Set<Value> tests = new HashSet<>();

  private final Value zero = out.constant(Type.I32, 0);
  private final Span span = kernel.signature().span();
  private final boolean hasAtomics;
  private Lanes lanes = new Lanes(out.truth(true), out.constant(Type.I32, Chip.LANES));

  /**
   * The lanes that are at work.
   *
   * @param count those from here on repeat the one before, and store nothing
   */
  record Lanes(Value mask, Value count) {}

  private Masking(Kernel kernel, Setting setting, Storage storage, Columns columns) {
    super(kernel, Vc4Arithmetic.INSTANCE);
    shapes = new Shapes(kernel, 0);
    transfers = new Transfers(out, setting, storage, columns);
    List<Node> all = kernel.body().all();
    hasAtomics = all.stream().anyMatch(node -> node instanceof Node.Atomic);
    for (Node node : all) {
      for (Region region : node.regions()) {
        Runs.streams(region, shapes).forEach(streamed::addAll);
        for (List<Node.Load> run : Runs.of(region, load -> !shapes.isUniform(load.result()))) {
          IntStream.range(0, run.size())
              .forEach(i -> runs.put(run.get(i), run.subList(i, run.size())));
        }
      }
    }
  }

  static Kernel run(Kernel kernel, Setting setting, Storage storage) {
    Columns columns = new Columns(setting, false);
    Kernel masked = new Masking(kernel, setting, storage, columns).run();
    return columns.missesBlock()
        ? new Masking(kernel, setting, storage, new Columns(setting, true)).run()
        : masked;
  }

  @Override
  protected void body() {
    super.body();
    transfers.flush();
  }

  private @Nullable Value stride(Value old) {
    return isUniform(old) ? zero : strides.get(old);
  }

  private boolean isUniform(Value old) {
    return shapes.isUniform(old) || tests.contains(old);
  }

  @Override
  protected Value operation(Value old) {
    Value last = old.inputs().getLast();
    Value first = old.type() == Type.I32 ? stride(old.operand(0)) : null;
    Value second = stride(last);
    if (first != null && second != null) {
      if (old.op() == Op.ADD || old.op() == Op.SUB) {
        strides.put(old, out.apply(old.op(), first, second));
      } else if (old.op() == Op.MUL && (isUniform(last) || isUniform(old.operand(0)))) {
        Value factor = get(isUniform(last) ? last : old.operand(0));
        strides.put(old, out.apply(Op.MUL, isUniform(last) ? first : second, factor));
      }
    }
    if (old.op() == Op.NE && tests.contains(old.operand(0))) {
      tests.add(old);
    }
    return super.operation(old);
  }

  private Transfers.Reach reach(Access old) {
    return new Transfers.Reach(get(old), stride(old.offset()), lanes);
  }

  @Override
  protected Value load(Node.Load load) {
    Port port = Port.of(load.place());
    if (port == null) {
      if (!fetched.containsKey(load)) {
        List<Node.Load> run = runs.getOrDefault(load, List.of(load));
        List<Value> words =
            transfers.load(reach(load.place()), run.size(), streamed.contains(load));
        IntStream.range(0, words.size()).forEach(i -> fetched.put(run.get(i), words.get(i)));
      }
      return out.bitcast(load.result().type(), requireNonNull(fetched.get(load)));
    }
    if (port != Port.LANE) {
      tests.add(load.result());
      return super.load(load);
    }
    Value count = get(load.place().offset());
    Value lane = Transfers.lane(out);
    // A lane that repeated another would repeat its atomic operations too.
    lanes = new Lanes(hasAtomics ? out.apply(Op.LT, lane, count) : out.truth(true), count);
    strides.put(load.result(), out.constant(Type.I32, 1));
    return heldLane();
  }

  @Override
  protected void node(Node node) {
    if (node instanceof Node.Store store && Port.of(store.place()) == null) {
      transfers.store(reach(store.place()), out.bitcast(Type.I32, get(store.value())));
    } else if (node instanceof Node.Atomic atomic) {
      Transfers.Reach reach = reach(atomic.place());
      Value operand = get(atomic.operand());
      set(atomic.result(), transfers.atomic(reach, atomic.op(), operand, get(atomic.expected())));
    } else if (node instanceof Node.Shuffle shuffle) {
      set(shuffle.result(), shuffled(shuffle));
    } else if (node instanceof Node.Barrier barrier) {
      transfers.barrier(barrier.span());
    } else {
      if (!node.regions().isEmpty()) {
        transfers.flush();
      }
      super.node(node);
    }
  }

  /** Turns the vector all the way round, and each lane takes its word as that comes by. */
  private Value shuffled(Node.Shuffle shuffle) {
    Value sender = Node.Shuffle.sender(out, heldLane(), get(shuffle.lane()));
    Value distance =
        out.apply(Op.AND, out.apply(Op.SUB, sender, Transfers.lane(out)), Chip.LANES - 1);
    Value turned = get(shuffle.value());
    Value taken = turned;
    for (int turn = 1; turn < Chip.LANES; turn++) {
      turned = Port.NEXT.read(out, turned, shuffle.span());
      taken = out.select(out.apply(Op.EQ, distance, turn), turned, taken);
    }
    return taken;
  }

  private Value heldLane() {
    return out.apply(Op.MIN, Transfers.lane(out), out.apply(Op.SUB, lanes.count(), 1));
  }

  private List<Value> under(Value mask, Region region) {
    Lanes outer = lanes;
    lanes = new Lanes(mask, outer.count());
    List<Value> yields = region(region);
    transfers.flush();
    lanes = outer;
    return yields;
  }

  @Override
  protected List<Value> branch(Node.If branch) {
    Value condition = get(branch.condition());
    Value mask = lanes.mask();
    if (isUniform(branch.condition()) || condition.isConstant()) {
      return out.branch(
          condition, () -> under(mask, branch.then()), () -> under(mask, branch.otherwise()));
    }
    List<Value> then = ifAny(out.apply(Op.AND, mask, condition), branch.then());
    List<Value> otherwise =
        ifAny(out.apply(Op.AND, mask, out.apply(Op.NOT, condition)), branch.otherwise());
    return out.select(condition, then, otherwise);
  }

  /** Runs a region unless no lane needs it. What it yields means nothing in the other lanes. */
  private List<Value> ifAny(Value mask, Region region) {
    if (region.nodes().isEmpty()) {
      return get(region.yields());
    }
    if (mask.isConstant()) {
      return mask.is(1) ? under(mask, region) : out.zeros(region.yields());
    }
    Value any = Port.ANY.test(out, mask, span);
    Region taken = out.side(any, true, () -> under(mask, region));
    List<Value> others = new ArrayList<>();
    for (Value value : taken.yields()) {
      others.add(value.depth() <= out.depth() ? value : out.constant(value.type(), 0));
    }
    return out.join(any, taken, out.side(any, false, () -> others));
  }

  /** Lanes that leave early keep their results in further carried values, after their mask. */
  @Override
  protected List<Value> loop(Node.Loop loop) {
    boolean diverges = !isUniform(loop.again());
    int count = loop.carried().size();
    List<Value> first = get(loop.inputs());
    for (int i = 0; i < count; i++) {
      Value step = loop.step(i);
      Value stride = stride(loop.inputs().get(i));
      if (step != null && isUniform(step) && stride != null) {
        strides.put(loop.carried().get(i), stride);
      }
    }
    if (diverges) {
      first.add(lanes.mask());
      first.addAll(out.zeros(loop.results()));
    }
    return out.loop(
        first,
        0,
        loop.span(),
        carried -> {
          set(loop.carried(), carried.subList(0, count));
          Value mask = diverges ? carried.get(count) : lanes.mask();
          List<Value> yields = under(mask, loop.body());
          List<Value> next = get(loop.next());
          if (!diverges) {
            return new Builder.Turn(get(loop.again()), next, yields);
          }
          Value staying = out.apply(Op.AND, mask, get(loop.again()));
          next.add(staying);
          for (int i = 0; i < yields.size(); i++) {
            yields.set(i, out.select(mask, yields.get(i), carried.get(count + 1 + i)));
          }
          next.addAll(yields);
          return new Builder.Turn(Port.ANY.test(out, staying, loop.span()), next, yields);
        });
  }
}
