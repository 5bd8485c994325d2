package dev.lockstep.targets.vc4;

import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Cell;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Space;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.compiler.pass.Rewriter;
import dev.lockstep.compiler.pass.Sums;
import dev.lockstep.compiler.run.Faults;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Gives each access its address in the place of its offset. The terms of an address are summed from
 * the outermost loop inwards, so that the builder moves most of the sum out of the loops. What may
 * be misaligned is accessed byte by byte.
 */
final class Addressing extends Rewriter {
  private static final int MOST_DEPTH = 10;

  private final Storage storage;
  private Value lane = out.constant(Type.I32, 0);

  Addressing(Kernel kernel, Storage storage) {
    super(kernel, Vc4Arithmetic.INSTANCE);
    this.storage = storage;
  }

  @Override
  protected void node(Node node) {
    Access old = node.place();
    if (old == null || Port.of(old) != null) {
      super.node(node);
      if (old != null && Port.of(old) == Port.LANE) {
        lane = get(node.results().getFirst());
      }
      return;
    }
    if (old.memory().space() == Space.ANY) {
      throw new InputException(
          Diagnostic.error(old.span(), "target", "this access " + Faults.STRAY_POINTER));
    }
    out.at(old.span());
    Map<List<Value>, Integer> terms = new LinkedHashMap<>();
    collect(storage.base(out, old.memory(), lane), 1, terms, MOST_DEPTH);
    collect(get(old.offset()), old.unit(), terms, MOST_DEPTH);
    Access place = old.indexed(sum(terms), 1);
    if (old.unit() < old.cell().bytes() && !(node instanceof Node.Atomic)) {
      byBytes(node, place);
    } else {
      set(node.results(), accessAt(node, place));
    }
  }

  private void byBytes(Node node, Access place) {
    Value whole = out.constant(Type.I32, 0);
    for (int i = 0; i < place.cell().bytes(); i++) {
      Value address = out.apply(Op.ADD, place.offset(), i);
      Access part =
          new Access(place.memory(), Cell.U8, address, 1, place.isVolatile(), place.span());
      if (node instanceof Node.Store store) {
        Value bits = out.bitcast(Type.I32, get(store.value()));
        out.store(part, out.apply(Op.SHR, bits, (long) i * Byte.SIZE));
      } else {
        whole = out.apply(Op.OR, whole, out.apply(Op.SHL, out.load(part), (long) i * Byte.SIZE));
      }
    }
    if (node instanceof Node.Load load) {
      set(load.result(), out.bitcast(place.cell().type(), out.wrap(place.cell(), whole)));
    }
  }

  /** Writes a value as a sum of products of at most two values, each times a constant. */
  private void collect(Value value, int times, Map<List<Value>, Integer> terms, int depth) {
    Sums.forEachTerm(
        value, times, depth, (term, factor, left) -> addTerm(term, (int) factor, terms, left));
  }

  private void addTerm(Value value, int times, Map<List<Value>, Integer> terms, int depth) {
    if (value.isConstant()) {
      terms.merge(List.of(), times * (int) value.bits(), Integer::sum);
    } else if (depth > 0 && value.op() == Op.MUL) {
      Value x = value.operand(0);
      Value y = value.operand(1);
      Value bare = requireNonNull(x.withoutAddend());
      List<Value> factors = new ArrayList<>(List.of(bare, requireNonNull(y.withoutAddend())));
      collect(bare, times * (int) y.addend(), terms, 0);
      collect(y, times * (int) x.addend(), terms, 1);
      factors.sort(Comparator.comparingInt(Value::depth));
      terms.merge(factors, times, Integer::sum);
    } else {
      terms.merge(List.of(value), times, Integer::sum);
    }
  }

  private Value sum(Map<List<Value>, Integer> terms) {
    List<List<Value>> order = new ArrayList<>(terms.keySet());
    order.sort(Comparator.comparingInt(this::depth));
    Value sum = out.constant(Type.I32, 0);
    for (List<Value> factors : order) {
      Value term = out.constant(Type.I32, terms.getOrDefault(factors, 0));
      // A small product takes one instruction, so it is scaled last unless a loop can sum it up.
      boolean scalesFirst = factors.isEmpty() || factors.getLast().op() == Op.RESULT;
      for (Value factor : factors) {
        term = scalesFirst ? out.apply(Op.MUL, factor, term) : term;
      }
      if (!scalesFirst) {
        Value product = factors.stream().reduce((x, y) -> out.apply(Op.MUL, x, y)).orElseThrow();
        term = out.apply(Op.MUL, product, term);
      }
      sum = out.apply(Op.ADD, sum, term);
    }
    return sum;
  }

  /** The lane's number mostly turns out to be the same in all tiles. */
  private int depth(List<Value> factors) {
    return factors.stream().mapToInt(factor -> factor == lane ? 1 : factor.depth()).max().orElse(0);
  }
}
