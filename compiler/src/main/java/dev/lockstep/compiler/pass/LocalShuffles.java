package dev.lockstep.compiler.pass;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Arithmetic;
import dev.lockstep.compiler.ir.Cell;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Memory;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Space;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.compiler.run.Grid;
import dev.lockstep.core.Span;

/**
 * Sends shuffles through local memory, for a target whose work-items have no other way to each
 * other. The whole work-group must then reach each one.
 */
public final class LocalShuffles extends Rewriter {
  private final Memory exchange;

  private LocalShuffles(Kernel kernel, Arithmetic arithmetic) {
    super(kernel, arithmetic);
    exchange =
        out.memory("shuffled", Space.LOCAL, (long) Grid.MAX_GROUP * Integer.BYTES, Cell.I32, null);
  }

  public static Kernel run(Kernel kernel, Arithmetic arithmetic) {
    return kernel.body().all().stream().anyMatch(node -> node instanceof Node.Shuffle)
        ? new LocalShuffles(kernel, arithmetic).run()
        : kernel;
  }

  @Override
  protected void node(Node node) {
    if (!(node instanceof Node.Shuffle shuffle)) {
      super.node(node);
      return;
    }
    Value item = out.constant(Type.I32, 0);
    for (int d = Grid.DIMENSIONS - 1; d >= 0; d--) {
      item = out.apply(Op.MUL, item, out.leaf(Op.LOCAL_SIZE, Type.I32, d));
      item = out.apply(Op.ADD, item, out.leaf(Op.LOCAL_ID, Type.I32, d));
    }
    Value sender = Node.Shuffle.sender(out, item, get(shuffle.lane()));
    out.store(word(item, shuffle.span()), get(shuffle.value()));
    out.add(new Node.Barrier(shuffle.span()));
    set(shuffle.result(), out.load(word(sender, shuffle.span())));
    out.add(new Node.Barrier(shuffle.span()));
  }

  private Access word(Value item, Span span) {
    return new Access(
        exchange, Cell.I32, out.apply(Op.MUL, out.convert(Type.I64, item), Integer.BYTES), span);
  }
}
