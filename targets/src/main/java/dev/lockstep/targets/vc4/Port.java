package dev.lockstep.targets.vc4;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Builder;
import dev.lockstep.compiler.ir.Cell;
import dev.lockstep.compiler.ir.Memory;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Space;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.core.Span;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a QPU has beyond the IR's operations. The IR reaches each as a memory of its own: a store
 * gives it a word, and a load takes one, with the offset as its operand.
 */
enum Port {
  /** The lane's number, held below the operand, so that spare lanes repeat the last work-item. */
  LANE,
  /** Not zero if a condition holds in some lane. It serves only as the test of a branch. */
  ANY,
  /** The same, where it seldom does. */
  SELDOM,
  /** The operand's lane 0, in all lanes. */
  FIRST,
  /** The operand, with each lane taking the value of the next. */
  NEXT,
  /** The word at an address, through a texture unit. */
  LOOKUP,
  /** A store looks an address up, and drops the word. */
  PREFETCH,
  /** A store sets the address of the uniforms, and a load takes the next. */
  STREAM,
  VPM,
  READ_SETUP,
  WRITE_SETUP,
  /** A store starts a DMA load from an address, and a load waits for it. */
  DMA_LOAD,
  DMA_STORE,
  /** A load acquires it, and a store releases it. */
  MUTEX,
  /** A store calls the routine at an address. */
  CALL;

  private static final List<Port> ALL = List.of(values());

  @SuppressWarnings("ImmutableEnumChecker") // It has no contents.
  private final Memory memory =
      new Memory(~ordinal(), name(), Space.PRIVATE, Memory.AT_LAUNCH, Cell.I32, null);

  /** Returns the port that an access is to, or null if it is to a real memory. */
  static @Nullable Port of(Access place) {
    return place.memory().id() < 0 ? ALL.get(~place.memory().id()) : null;
  }

  Value read(Builder out, Value operand, Span span) {
    return out.load(new Access(memory, Cell.I32, operand, 1, compareTo(STREAM) >= 0, span));
  }

  Value read(Builder out, Span span) {
    return read(out, out.constant(Type.I32, 0), span);
  }

  /** Returns {@link #ANY} or {@link #SELDOM} as a condition, which says nothing of any one lane. */
  Value test(Builder out, Value condition, Span span) {
    return condition.isConstant() ? condition : out.apply(Op.NE, read(out, condition, span), 0);
  }

  void write(Builder out, Value word, Span span) {
    out.store(new Access(memory, Cell.I32, out.constant(Type.I32, 0), 1, true, span), word);
  }
}
