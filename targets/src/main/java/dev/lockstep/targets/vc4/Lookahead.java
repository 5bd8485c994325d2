package dev.lockstep.targets.vc4;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.compiler.pass.Rewriter;
import dev.lockstep.compiler.pass.Shapes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Starts the lookups of a loop's next turn during the present one, where counters alone decide
 * their addresses and whether there is a next turn. The last turn looks up its own words again.
 * Words that will come as uniforms are only drawn into the cache, as a QPU stalls for each miss.
 */
final class Lookahead extends Rewriter {
  /** More loads than the TMUs hold overlap among themselves, and would take many registers. */
  private static final int MOST_LOADS = 8;

  private static final int LINE_BYTES = 64;

  private final Storage storage;
  private final Shapes shapes;
  private final IdentityHashMap<Node.Load, Value> arrived = new IdentityHashMap<>();

  Lookahead(Kernel kernel, Storage storage) {
    super(kernel, Vc4Arithmetic.INSTANCE);
    this.storage = storage;
    shapes = new Shapes(kernel, 0);
  }

  @Override
  protected Value load(Node.Load load) {
    Value early = arrived.get(load);
    return early != null ? early : super.load(load);
  }

  @Override
  protected List<Value> loop(Node.Loop loop) {
    Set<Value> counted = counted(loop);
    Predicate<Node.Load> isForeseen =
        load ->
            Port.of(load.place()) == null
                && !storage.mayBeStale(load.place().memory())
                && counted.contains(load.place().offset());
    List<List<Node.Load>> streams = Runs.streams(loop.body(), shapes);
    List<Node.Load> loads = new ArrayList<>();
    for (Node node : loop.body().nodes()) {
      if (node instanceof Node.Load load && isForeseen.test(load)) {
        loads.add(load);
      }
    }
    streams.forEach(loads::removeAll);
    streams.removeIf(run -> !isForeseen.test(run.getFirst()) || !shapes.isUniform(loop.again()));
    boolean hasLoop = loop.body().all().stream().anyMatch(node -> node instanceof Node.Loop);
    if (hasLoop || !counted.contains(loop.again()) || loads.size() + streams.size() > MOST_LOADS) {
      return super.loop(loop);
    }
    List<Value> coming = new ArrayList<>();
    List<Value> results =
        loop(
            loop,
            lookUp(loads, new Turn(loop, get(loop.inputs()))),
            carried -> {
              Turn next = next(loop, counted);
              coming.addAll(lookUp(loads, next));
              streams.forEach(run -> draw(run, next));
              for (int i = 0; i < loads.size(); i++) {
                arrived.put(loads.get(i), carried.get(i));
              }
            },
            () -> coming);
    return results.subList(0, loop.results().size());
  }

  /** Returns a loop's counters, and the values that follow from them and from what is outside. */
  private static Set<Value> counted(Node.Loop loop) {
    Set<Value> counted = new HashSet<>();
    for (int i = 0; i < loop.carried().size(); i++) {
      Value step = loop.step(i);
      if (step != null && !loop.defines(step)) {
        counted.add(loop.carried().get(i));
      }
    }
    for (Node node : loop.body().nodes()) {
      if (node instanceof Value value
          && value.inputs().stream().allMatch(in -> !loop.defines(in) || counted.contains(in))) {
        counted.add(value);
      }
    }
    return counted;
  }

  private Turn next(Node.Loop loop, Set<Value> counted) {
    List<Value> carried = get(loop.carried());
    Turn now = new Turn(loop, carried);
    for (int i = 0; i < carried.size(); i++) {
      if (counted.contains(loop.carried().get(i))) {
        carried.set(
            i, out.select(now.of(loop.again()), now.of(loop.next().get(i)), carried.get(i)));
      }
    }
    return new Turn(loop, carried);
  }

  private List<Value> lookUp(List<Node.Load> loads, Turn turn) {
    List<Value> words = new ArrayList<>();
    for (Node.Load load : loads) {
      words.add(out.load(load.place().indexed(turn.of(load.place().offset()), 1)));
    }
    return words;
  }

  /** Each lane asks for one line of a run. */
  private void draw(List<Node.Load> run, Turn turn) {
    Access first = run.getFirst().place();
    Value line = out.apply(Op.MUL, Transfers.lane(out), LINE_BYTES);
    Value inside = out.apply(Op.MIN, line, (run.size() - 1L) * Integer.BYTES);
    Port.PREFETCH.write(out, out.apply(Op.ADD, turn.of(first.offset()), inside), first.span());
  }

  /** The counted values of a loop in one turn. */
  private final class Turn {
    private final Node.Loop loop;
    private final Map<Value, Value> known = new HashMap<>();

    Turn(Node.Loop loop, List<Value> carried) {
      this.loop = loop;
      for (int i = 0; i < carried.size(); i++) {
        known.put(loop.carried().get(i), carried.get(i));
      }
    }

    Value of(Value old) {
      Value value = loop.defines(old) ? known.get(old) : get(old);
      if (value == null) {
        Value[] operands = old.inputs().stream().map(this::of).toArray(Value[]::new);
        out.at(old.span());
        value = out.make(old.op(), old.type(), operands);
        known.put(old, value);
      }
      return value;
    }
  }
}
