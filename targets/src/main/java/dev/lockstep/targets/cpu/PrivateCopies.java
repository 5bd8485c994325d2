package dev.lockstep.targets.cpu;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Arithmetic;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Memory;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Space;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.compiler.pass.Rewriter;

/**
 * Gives each work-item of a tile its own part of every private memory, and drops promises, which
 * have been used.
 */
final class PrivateCopies extends Rewriter {
  private final Storage storage;

  PrivateCopies(Kernel kernel, Storage storage) {
    super(kernel, Arithmetic.IEEE);
    this.storage = storage;
  }

  @Override
  protected void assume(Value holds) {}

  @Override
  protected void node(Node node) {
    Access old = node.place();
    if (old == null || old.memory().space() != Space.PRIVATE) {
      super.node(node);
      return;
    }
    Access place = get(old);
    Memory memory = place.memory();

    out.add(
        new Node.Check(
            out.apply(Op.ULT, place.offset(), place.places(memory.bytes())),
            "accesses '" + memory.name() + "' outside its " + memory.bytes() + " bytes",
            place.span()));
    Value item = storage.item(out);
    Value index =
        storage.isInterleaved(memory)
            ? out.apply(Op.ADD, out.apply(Op.MUL, place.offset(), storage.items()), item)
            : out.apply(
                Op.ADD,
                place.offset(),
                out.apply(Op.MUL, item, Storage.pitch(memory) / place.unit()));
    set(node.results(), accessAt(node, place.at(memory, index)));
  }
}
