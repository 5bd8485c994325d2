package dev.lockstep.compiler.pass;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Arithmetic;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Memory;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Region;
import dev.lockstep.compiler.ir.Space;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.compiler.run.Faults;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Gives every access a named memory, and turns pointers into integers. An access through a pointer
 * that may come from several memories becomes a branch for each. A memory whose pointers never meet
 * others gets the address 0, so that its pointers are plain offsets.
 */
final class Pointers extends Rewriter {
  private static final BitSet NONE = new BitSet();

  /** By value, the ids of the memories that it may point into. */
  private final Map<Value, BitSet> origins = new HashMap<>();

  private final BitSet inMemory = new BitSet();
  private final BitSet mixed = new BitSet();
  private boolean grew;

  Pointers(Kernel kernel, Arithmetic arithmetic) {
    super(kernel, arithmetic);
    do {
      grew = false;
      kernel.body().walk(this::trace);
    } while (grew);
    mixed.or(inMemory);
  }

  private BitSet origins(Value value) {
    return origins.getOrDefault(value, NONE);
  }

  private void trace(Node node) {
    for (Value used : Region.uses(node)) {
      if (used.op() == Op.ADDRESS) {
        origins.computeIfAbsent(used, _ -> new BitSet()).set(used.number());
      }
    }
    Region.forEachMerge(node, this::merge);
    if (node instanceof Value value) {
      follow(value, value.inputs());
    } else if (node instanceof Node.Load load && load.result().type().isInteger()) {
      add(load.result(), inMemory);
    } else if (node instanceof Node.Store
        || node instanceof Node.Atomic
        || node instanceof Node.Print) {
      node.inputs()
          .subList(node.place() == null ? 0 : 1, node.inputs().size())
          .forEach(stored -> add(inMemory, origins(stored)));
    }
  }

  private void follow(Value value, List<Value> inputs) {
    if (value.op() == Op.OFFSET) {
      add(value, origins(inputs.getFirst()));
    } else if (value.op() == Op.SELECT) {
      merge(value, inputs.subList(1, 3));
    } else if (!isWithinOneMemory(value)) {
      for (Value input : inputs) {
        mixed.or(origins(input));
        add(value, value.type().isInteger() ? origins(input) : NONE);
      }
    }
  }

  /** Tells whether it compares or subtracts two pointers into the same memory. */
  private boolean isWithinOneMemory(Value value) {
    return (value.op() == Op.SUB || value.op().kind() == Op.Kind.COMPARISON)
        && origins(value.operand(0)).cardinality() == 1
        && origins(value.operand(0)).equals(origins(value.operand(1)));
  }

  private void merge(Value result, List<Value> sources) {
    sources.forEach(source -> add(result, origins(source)));
    if (origins(result).cardinality() > 1 || sources.stream().anyMatch(Value::isConstant)) {
      mixed.or(origins(result));
    }
  }

  private void add(Value value, BitSet more) {
    if (!more.isEmpty()) {
      add(origins.computeIfAbsent(value, _ -> new BitSet()), more);
    }
  }

  private void add(BitSet set, BitSet more) {
    int before = set.cardinality();
    set.or(more);
    grew |= set.cardinality() != before;
  }

  private long address(Memory memory) {
    return mixed.get(memory.id()) ? memory.address() : 0;
  }

  @Override
  protected Value leaf(Value old) {
    return old.op() == Op.ADDRESS
        ? out.constant(Type.I64, address(kernel.memories().get(old.number())))
        : super.leaf(old);
  }

  @Override
  protected Value operation(Value old) {
    return old.op() == Op.OFFSET
        ? out.apply(Op.ADD, get(old.operand(0)), get(old.operand(1)))
        : super.operation(old);
  }

  @Override
  protected void node(Node node) {
    Access place = node.place();
    if (place == null || place.memory().space() != Space.ANY) {
      super.node(node);
    } else {
      set(
          node.results(),
          access(
              node,
              place,
              origins(place.offset()).stream().mapToObj(kernel.memories()::get).toList()));
    }
  }

  private List<Value> access(Node node, Access place, List<Memory> candidates) {
    if (candidates.isEmpty()) {
      out.add(new Node.Check(out.truth(false), Faults.STRAY_POINTER, place.span()));
      return out.zeros(node.results());
    }
    Memory memory = candidates.getFirst();
    Value pointer = get(place.offset());
    Value isInside =
        mixed.get(memory.id())
            ? out.apply(Op.EQ, out.apply(Op.SHR, pointer, Memory.ID_SHIFT), memory.id())
            : out.truth(true);
    return out.branch(
        isInside,
        () -> accessAt(node, place.at(memory, out.apply(Op.SUB, pointer, address(memory)))),
        () -> access(node, place, candidates.subList(1, candidates.size())));
  }
}
