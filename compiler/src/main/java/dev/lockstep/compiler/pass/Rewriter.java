package dev.lockstep.compiler.pass;

import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Arithmetic;
import dev.lockstep.compiler.ir.Builder;
import dev.lockstep.compiler.ir.Comparisons;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Memory;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.ir.Region;
import dev.lockstep.compiler.ir.Value;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Copies a kernel through a {@link Builder}, which folds it afresh, and drops what is left dead. A
 * pass overrides what it does for some nodes.
 */
public class Rewriter {
  protected final Kernel kernel;
  protected final Builder out;
  private final @Nullable Value[] copies;

  /** What the promise that is being copied has narrowed in earlier passes. */
  private List<Value> narrowed = List.of();

  public Rewriter(Kernel kernel, Arithmetic arithmetic) {
    this(kernel, new Builder(arithmetic, kernel.memories(), kernel.signature().span()));
  }

  protected Rewriter(Kernel kernel, Builder out) {
    this.kernel = kernel;
    this.out = out;
    copies = new Value[kernel.valueCount()];
  }

  public final Kernel run() {
    body();
    return DeadCode.remove(out.finish(kernel.signature()));
  }

  protected void body() {
    region(kernel.body());
  }

  protected final boolean isCopied(Value old) {
    return old.isLeaf() || copies[old.id()] != null;
  }

  /** Returns the copy of an old value. */
  protected final Value get(Value old) {
    Value copy = copies[old.id()];
    return (copy == null && old.isLeaf()) ? leaf(old) : requireNonNull(copy);
  }

  protected final List<Value> get(List<Value> old) {
    List<Value> copied = new ArrayList<>(old.size());
    old.forEach(value -> copied.add(get(value)));
    return copied;
  }

  protected final Access get(Access old) {
    return old.at(memory(old.memory()), get(old.offset()));
  }

  /** Tells whether what is known of an old value holds for its copy at hand. */
  protected boolean keepsRanges() {
    return true;
  }

  protected final void set(Value old, Value copy) {
    if (copy.type().isInteger() && keepsRanges()) {
      copy.narrow(old.range());
    }
    Value.Call call = old.call();
    if (call != null && isCopied(call.argument())) {
      copy.resultOf(call.on(get(call.argument())));
    }
    copies[old.id()] = copy;
  }

  protected final void set(List<Value> old, List<Value> copied) {
    for (int i = 0; i < old.size(); i++) {
      set(old.get(i), copied.get(i));
    }
  }

  protected Value leaf(Value old) {
    Value copy = out.leaf(old.op(), old.type(), old.bits());
    set(old, copy);
    return copy;
  }

  protected Memory memory(Memory old) {
    return old;
  }

  /** Copies a region's nodes to where the builder is, and returns what it yields. */
  protected final List<Value> region(Region region) {
    region.nodes().forEach(this::node);
    return get(region.yields());
  }

  protected void node(Node node) {
    if (node instanceof Value value) {
      out.at(value.span());
      set(value, operation(value));
    } else if (node instanceof Node.Load load) {
      out.at(load.place().span());
      set(load.result(), load(load));
    } else if (node instanceof Node.Store store) {
      store(store);
    } else if (node instanceof Node.If branch) {
      set(branch.results(), branch(branch));
    } else if (node instanceof Node.Loop loop) {
      set(loop.results(), loop(loop));
    } else if (node instanceof Node.Atomic atomic) {
      set(atomic.results(), accessAt(atomic, get(atomic.place())));
    } else if (node instanceof Node.Shuffle shuffle) {
      set(shuffle.result(), out.shuffle(get(shuffle.value()), get(shuffle.lane()), shuffle.span()));
    } else if (node instanceof Node.Check check) {
      out.add(new Node.Check(get(check.holds()), check.message(), check.span()));
    } else if (node instanceof Node.Assume assume) {
      narrowed = get(assume.narrowed());
      assume(get(assume.holds()));
    } else {
      out.add(
          node instanceof Node.Print print
              ? new Node.Print(print.format(), get(print.inputs()), print.span())
              : node);
    }
  }

  /** Copies a load, a store or an atomic to another place, and returns its results. */
  protected final List<Value> accessAt(Node node, Access place) {
    if (node instanceof Node.Store store) {
      out.store(place, get(store.value()));
      return List.of();
    }
    return List.of(
        node instanceof Node.Atomic atomic
            ? out.atomic(place, atomic.op(), get(atomic.operand()), get(atomic.expected()))
            : out.load(place));
  }

  /**
   * A range belongs to a value everywhere, so only a promise that every work-item makes can narrow
   * it.
   */
  protected void assume(Value holds) {
    Set<Value> all = new LinkedHashSet<>(narrowed);
    if (out.depth() == 0 && keepsRanges()) {
      all.addAll(Comparisons.assume(holds));
    }
    out.add(new Node.Assume(holds, List.copyOf(all)));
  }

  protected Value operation(Value old) {
    Value[] operands = new Value[old.inputs().size()];
    for (int i = 0; i < operands.length; i++) {
      operands[i] = get(old.operand(i));
    }
    return out.make(old.op(), old.type(), operands);
  }

  protected Value load(Node.Load load) {
    return out.load(get(load.place()));
  }

  protected void store(Node.Store store) {
    out.store(get(store.place()), get(store.value()));
  }

  protected List<Value> branch(Node.If branch) {
    return out.branch(
        get(branch.condition()), () -> region(branch.then()), () -> region(branch.otherwise()));
  }

  protected List<Value> loop(Node.Loop loop) {
    return loop(loop, List.of(), _ -> {}, List::of);
  }

  /**
   * Copies a loop with more carried values, which it also yields after its own results.
   *
   * @param begin takes those values at the start of a turn
   * @param end gives them at its end
   */
  protected final List<Value> loop(
      Node.Loop loop, List<Value> extra, Consumer<List<Value>> begin, Supplier<List<Value>> end) {
    List<Value> first = get(loop.inputs());
    if (loop.again().is(0)) {
      set(loop.carried(), first);
      begin.accept(extra);
      return joined(region(loop.body()), end.get());
    }
    return out.loop(
        joined(first, extra),
        loop.unroll(),
        loop.span(),
        carried -> {
          for (int i = 0; i < first.size(); i++) {
            Value next = loop.next().get(i);
            boolean stays = next == loop.carried().get(i) || next == loop.inputs().get(i);
            set(loop.carried().get(i), stays ? first.get(i) : carried.get(i));
          }
          begin.accept(carried.subList(first.size(), carried.size()));
          List<Value> yields = region(loop.body());
          List<Value> last = end.get();
          return new Builder.Turn(
              get(loop.again()), joined(get(loop.next()), last), joined(yields, last));
        });
  }

  protected static List<Value> joined(List<Value> first, List<Value> second) {
    List<Value> both = new ArrayList<>(first);
    both.addAll(second);
    return both;
  }
}
