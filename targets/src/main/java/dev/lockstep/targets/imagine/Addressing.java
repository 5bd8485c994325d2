package dev.lockstep.targets.imagine;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Cell;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Memory;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.compiler.pass.AddressCases;
import dev.lockstep.compiler.pass.Rewriter;
import dev.lockstep.compiler.pass.Substitution;
import dev.lockstep.compiler.run.Faults;
import dev.lockstep.targets.Refusals;
import java.util.List;

/**
 * Makes every access one that the machine has. The scratchpad gets checked accesses to whole words.
 * A stream's address may not depend on data, so one that data chooses among a few becomes a branch
 * with an access on each side.
 */
final class Addressing extends Rewriter {

  private static final int WORD_SHIFT = 2;

  private final Survey survey;

  Addressing(Kernel kernel, Survey survey) {
    super(kernel, ImagineArithmetic.INSTANCE);
    this.survey = survey;
  }

  @Override
  protected void node(Node node) {
    Access old = node.place();
    if (old == null) {
      super.node(node);
    } else {
      Access place = get(old);
      out.at(place.span());
      set(
          node.results(),
          Preparation.isOnChip(place, survey)
              ? onChip(node, place)
              : streamed(node, place, cases(place)));
    }
  }

  private AddressCases.Case cases(Access place) {
    return new AddressCases(new Substitution(out), value -> !survey.isPositional(value))
        .of(place.offset())
        .orElseThrow(
            () ->
                Refusals.at(
                    place.span(),
                    "this address in '"
                        + place.memory().name()
                        + "' depends on data, and Imagine's streams are gathered before a kernel runs",
                    "compute it from ids and arguments, or index a private or constant array"));
  }

  private List<Value> streamed(Node node, Access place, AddressCases.Case way) {
    out.at(place.span());
    return way.parts().isEmpty()
        ? accessAt(node, place.at(place.memory(), way.offset()))
        : oneOf(node, place, way.parts());
  }

  /** The first part needs no test. */
  private List<Value> oneOf(Node node, Access place, List<AddressCases.Case> parts) {
    AddressCases.Case last = parts.getLast();
    return out.branch(
        parts.size() == 1 ? out.truth(true) : last.holds(),
        () -> streamed(node, place, last),
        () -> oneOf(node, place, parts.subList(0, parts.size() - 1)));
  }

  private List<Value> onChip(Node node, Access place) {
    Memory memory = place.memory();
    if (place.isSurelyInside()) {
      return inWords(node, place);
    }
    Value isInside = out.apply(Op.ULT, place.offset(), place.places(memory.bytes()));
    out.add(new Node.Check(isInside, Faults.outside(place), place.span()));
    return inWords(
        node, place.at(memory, out.select(isInside, place.offset(), out.constant(Type.I32, 0))));
  }

  private List<Value> inWords(Node node, Access place) {
    Cell cell = place.cell();
    int shift = WORD_SHIFT - Integer.numberOfTrailingZeros(place.unit());
    Value index =
        shift >= 0
            ? out.apply(Op.SHR, place.offset(), shift)
            : out.apply(Op.SHL, place.offset(), -shift);
    if (!cell.isNarrow()) {
      return accessAt(node, place.indexed(index, Integer.BYTES));
    }
    Access whole = new Access(place.memory(), Cell.I32, index, Integer.BYTES, false, place.span());
    Value bit =
        out.apply(
            Op.AND,
            out.apply(Op.MUL, place.offset(), (long) place.unit() * Byte.SIZE),
            Integer.SIZE - 1);
    Value word = out.load(whole);
    if (!(node instanceof Node.Store store)) {
      return List.of(out.wrap(cell, out.apply(Op.SHR, word, bit)));
    }
    Value mask =
        out.apply(Op.SHL, out.constant(Type.I32, (1L << (cell.bytes() * Byte.SIZE)) - 1), bit);
    Value changes = out.apply(Op.XOR, word, out.apply(Op.SHL, get(store.value()), bit));
    out.store(whole, out.apply(Op.XOR, word, out.apply(Op.AND, changes, mask)));
    return List.of();
  }
}
