package dev.lockstep.compiler.pass;

import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Arithmetic;
import dev.lockstep.compiler.ir.Builder;
import dev.lockstep.compiler.ir.Cell;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Region;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.compiler.pass.PairRecipes.Pair;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/**
 * Turns every 64-bit integer into two 32-bit ones. It takes a kernel that {@link Optimizer#narrow}
 * has given 32-bit indices, and that has neither doubles nor {@code printf}.
 *
 * <p>The low word of a 64-bit argument keeps the argument's number, and the high word has that
 * number plus the count of parameters.
 */
public final class WordPairs extends Rewriter {
  private final PairRecipes recipes = new PairRecipes(out);
  private final Map<Value, Pair> pairs = new HashMap<>();

  public WordPairs(Kernel kernel, Arithmetic arithmetic) {
    super(kernel, arithmetic);
  }

  private Pair pair(Value old) {
    return switch (old.op()) {
      case CONSTANT -> recipes.constant(old.bits());
      case ADDRESS -> recipes.constant(kernel.memories().get(old.number()).address());
      case ARGUMENT ->
          new Pair(
              out.leaf(Op.ARGUMENT, Type.I32, old.bits()),
              out.leaf(Op.ARGUMENT, Type.I32, old.bits() + kernel.signature().parameters().size()));
      default -> requireNonNull(pairs.get(old));
    };
  }

  private void put(Value old, Pair pair) {
    if (old.range().fitsInt()) {
      pair.low().narrow(old.range());
    }
    pairs.put(old, old.range().fitsInt() ? recipes.extended(pair.low()) : pair);
  }

  @Override
  protected void node(Node node) {
    Access place = node.place();
    if (node instanceof Value value && value.type() == Type.I64) {
      put(value, wide(value));
    } else if (place != null && place.cell() == Cell.I64) {
      access(node, get(place));
    } else if (node instanceof Node.Assume assume) {
      out.add(new Node.Assume(get(assume.holds())));
    } else if (node instanceof Node.If branch) {
      setWords(
          branch.results(),
          out.branch(
              get(branch.condition()), () -> side(branch.then()), () -> side(branch.otherwise())));
    } else if (node instanceof Node.Loop loop) {
      setWords(
          loop.results(),
          out.loop(
              words(loop.inputs()),
              loop.unroll(),
              loop.span(),
              carried -> {
                setWords(loop.carried(), carried);
                List<Value> yields = side(loop.body());
                return new Builder.Turn(get(loop.again()), words(loop.next()), yields);
              }));
    } else {
      super.node(node);
    }
  }

  private List<Value> side(Region region) {
    region.nodes().forEach(this::node);
    return words(region.yields());
  }

  private List<Value> words(List<Value> old) {
    List<Value> words = new ArrayList<>();
    for (Value value : old) {
      words.addAll(
          value.type() == Type.I64
              ? List.of(pair(value).low(), pair(value).high())
              : List.of(get(value)));
    }
    return words;
  }

  private void setWords(List<Value> old, List<Value> words) {
    Iterator<Value> word = words.iterator();
    for (Value value : old) {
      if (value.type() == Type.I64) {
        put(value, new Pair(word.next(), word.next()));
      } else {
        set(value, word.next());
      }
    }
  }

  private void access(Node node, Access place) {
    int unit = Math.min(place.unit(), Integer.BYTES);
    Value first = out.apply(Op.MUL, place.offset(), place.unit() / unit);
    Access low =
        new Access(place.memory(), Cell.I32, first, unit, place.isVolatile(), place.span());
    Access high = low.indexed(out.apply(Op.ADD, first, Integer.BYTES / unit), unit);
    if (node instanceof Node.Load load) {
      put(load.result(), new Pair(out.load(low), out.load(high)));
    } else if (node instanceof Node.Store store) {
      out.store(low, pair(store.value()).low());
      out.store(high, pair(store.value()).high());
    } else {
      throw new InputException(
          Diagnostic.error(place.span(), "target", "this target has no 64-bit atomics"));
    }
  }

  private Pair wide(Value old) {
    Value first = old.operand(0);
    return switch (old.op()) {
      case SELECT -> recipes.select(get(first), pair(old.operand(1)), pair(old.operand(2)));
      case ZERO_EXTEND -> new Pair(get(first), out.constant(Type.I32, 0));
      case CONVERT ->
          first.type().isFloat() ? recipes.fromFloat(get(first)) : recipes.extended(get(first));
      default -> recipes.apply(old.op(), pair(first), pair(old.inputs().getLast()));
    };
  }

  @Override
  protected Value operation(Value old) {
    Value first = old.operand(0);
    if (first.type() != Type.I64) {
      return super.operation(old);
    }
    if (old.type() == Type.BOOL) {
      return recipes.compare(old.op(), pair(first), pair(old.operand(1)));
    }
    return old.type().isFloat() ? recipes.toFloat(pair(first)) : pair(first).low();
  }
}
