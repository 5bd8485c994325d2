package dev.lockstep.targets.imagine;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Cell;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Memory;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.compiler.pass.Rewriter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Makes every access one that the machine has. The scratchpad gets checked accesses to whole words.
 * A stream's address may not depend on data, so one that data chooses among a few becomes a branch
 * with an access on each side.
 */
final class Addressing extends Rewriter {
  private static final int MOST_CHOICES = 4;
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
              : streamed(node, place, MOST_CHOICES));
    }
  }

  private List<Value> streamed(Node node, Access place, int choices) {
    if (survey.isPositional(place.offset())) {
      return accessAt(node, place);
    }
    Value choice = choices == 0 ? null : choice(place.offset());
    if (choice == null) {
      throw Refusals.at(
          place.span(),
          "this address in '"
              + place.memory().name()
              + "' depends on data, and Imagine's streams are gathered before a kernel runs",
          "compute it from ids and arguments, or index a private or constant array");
    }
    Function<Boolean, List<Value>> side =
        truth ->
            streamed(
                node,
                place.at(place.memory(), assuming(place.offset(), choice, truth, new HashMap<>())),
                choices - 1);
    return out.branch(choice, () -> side.apply(true), () -> side.apply(false));
  }

  /** Finds a condition through which data enters a value. */
  private @Nullable Value choice(Value value) {
    Value part = value;
    while (part != null && part.type() != Type.BOOL) {
      part =
          part.inputs().stream()
              .filter(input -> !survey.isPositional(input))
              .findFirst()
              .orElse(null);
    }
    return part;
  }

  private Value assuming(Value value, Value condition, boolean truth, Map<Value, Value> done) {
    if (value == condition) {
      return out.truth(truth);
    }
    if (value.inputs().isEmpty() || survey.isPositional(value)) {
      return value;
    }
    Value known = done.get(value);
    if (known == null) {
      Value[] operands =
          value.inputs().stream()
              .map(input -> assuming(input, condition, truth, done))
              .toArray(Value[]::new);
      known = out.make(value.op(), value.type(), operands);
      done.put(value, known);
    }
    return known;
  }

  private List<Value> onChip(Node node, Access place) {
    Memory memory = place.memory();
    if (place.isSurelyInside()) {
      return inWords(node, place);
    }
    Value isInside = out.apply(Op.ULT, place.offset(), places(place, memory.bytes()));
    out.add(new Node.Check(isInside, outside(place), place.span()));
    return inWords(
        node, place.at(memory, out.select(isInside, place.offset(), out.constant(Type.I32, 0))));
  }

  /** Returns how many offsets of an access are inside a memory of a size. */
  static long places(Access place, long bytes) {
    return Math.clamp(
        Math.floorDiv(bytes - place.cell().bytes(), place.unit()) + 1, 0, Integer.MAX_VALUE);
  }

  static String outside(Access place) {
    return "accesses '" + place.memory().name() + "' outside its bounds";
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
