package dev.lockstep.compiler.pass;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Arithmetic;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Memory;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Space;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/**
 * Keeps small private arrays in values although they are indexed by data: an access becomes a
 * selection for each cell. It is for machines on which private memory is slow. It takes a kernel
 * that {@link Optimizer#simplify} has been over, and does not notice an index out of bounds.
 */
public final class SmallArrays extends Rewriter {
  private final Set<Memory> chosen;

  private SmallArrays(Kernel kernel, Arithmetic arithmetic, Set<Memory> chosen) {
    super(kernel, arithmetic);
    this.chosen = chosen;
  }

  /** Takes the most cells that all such arrays may have together. The first arrays go first. */
  public static Kernel run(Kernel kernel, Arithmetic arithmetic, int mostCells) {
    Map<Memory, Long> cells = new LinkedHashMap<>();
    for (Node node : kernel.body().all()) {
      Access place = node.place();
      if (place != null && place.memory().space() == Space.PRIVATE) {
        int bytes = place.cell().bytes();
        boolean isAligned = place.offset().range().zeros() >= Integer.numberOfTrailingZeros(bytes);
        boolean fits = isAligned && !(node instanceof Node.Atomic);
        cells.merge(
            place.memory(), fits ? place.memory().bytes() / bytes : Long.MAX_VALUE, Math::max);
      }
    }
    Set<Memory> chosen = new HashSet<>();
    long left = mostCells;
    for (Map.Entry<Memory, Long> array : cells.entrySet()) {
      if (array.getValue() <= left) {
        left -= array.getValue();
        chosen.add(array.getKey());
      }
    }
    return chosen.isEmpty()
        ? kernel
        : Promotion.run(new SmallArrays(kernel, arithmetic, chosen).run(), arithmetic);
  }

  @Override
  protected void node(Node node) {
    Access old = node.place();
    if (old == null || old.offset().isConstant() || !chosen.contains(old.memory())) {
      super.node(node);
      return;
    }
    out.at(old.span());
    int bytes = old.cell().bytes();
    Value offset = out.convert(Type.I32, get(old.offset()));
    Value index = out.apply(Op.SHR, offset, Integer.numberOfTrailingZeros(bytes));
    Value found = out.constant(old.cell().type(), 0);
    for (long i = 0; i < old.memory().bytes() / bytes; i++) {
      Access cell = old.at(old.memory(), out.constant(Type.I64, i * bytes));
      Value isMeant = out.apply(Op.EQ, index, i);
      if (node instanceof Node.Store store) {
        out.store(cell, out.select(isMeant, get(store.value()), out.load(cell)));
      } else {
        found = i == 0 ? out.load(cell) : out.select(isMeant, out.load(cell), found);
      }
    }
    if (node instanceof Node.Load load) {
      set(load.result(), found);
    }
  }
}
