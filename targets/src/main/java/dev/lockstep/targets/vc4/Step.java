package dev.lockstep.targets.vc4;

import dev.lockstep.core.Span;
import dev.lockstep.vc4.isa.AluOp;
import dev.lockstep.vc4.isa.Condition;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One operation of one unit, or a signal. An instruction has room for up to three.
 *
 * @param op that of an {@link Kind#OPERATION}
 * @param number a constant's bits, the TMU to receive from, or the lanes to rotate by
 */
record Step(
    Kind kind,
    @Nullable AluOp op,
    Place target,
    List<Place> sources,
    int number,
    Condition condition,
    boolean setsFlags,
    Span span) {
  enum Kind {
    OPERATION,
    /** Either unit can do it. */
    MOVE,
    /** A load immediate, which fills an instruction. */
    CONSTANT,
    /** Its source must be one of r0 to r3. */
    ROTATE,
    /** Brings a TMU's oldest result to r4. */
    RECEIVE
  }

  static Step of(Kind kind, Place target, int number, Span span, Place... sources) {
    return new Step(kind, null, target, List.of(sources), number, Condition.ALWAYS, false, span);
  }

  static Step operation(AluOp op, Place target, Span span, Place... sources) {
    return new Step(Kind.OPERATION, op, target, List.of(sources), 0, Condition.ALWAYS, false, span);
  }

  static Step move(Place target, Place source, Span span) {
    return of(Kind.MOVE, target, 0, span, source);
  }

  Step settingFlags() {
    return new Step(kind, op, target, sources, number, condition, true, span);
  }

  Step writing(Place other, Condition when) {
    return new Step(kind, op, other, sources, number, when, setsFlags, span);
  }

  Step reading(List<Place> others) {
    return new Step(kind, op, target, others, number, condition, setsFlags, span);
  }

  Step renamed(UnaryOperator<Place> renaming) {
    List<Place> others = new ArrayList<>(sources);
    others.replaceAll(renaming);
    return new Step(kind, op, renaming.apply(target), others, number, condition, setsFlags, span);
  }

  /** Visits the numbers of the virtual registers that it reads or writes. */
  void forEachVirtual(IntConsumer visitor) {
    for (Place source : sources) {
      if (source.isVirtual()) {
        visitor.accept(source.number);
      }
    }
    if (target.isVirtual()) {
      visitor.accept(target.number);
    }
  }

  boolean isConditional() {
    return condition != Condition.ALWAYS;
  }

  /** Tells whether it moves a place to itself. */
  boolean isIdle() {
    return kind == Kind.MOVE && sources.getFirst() == target && !target.isStream();
  }

  /** Returns the place whose value changes, which for some ports is an accumulator. */
  Place changed() {
    boolean isSfu = target == Place.RECIPROCAL || target == Place.RSQRT;
    return isSfu ? Place.R4 : target == Place.BROADCAST ? Place.R5 : target;
  }

  /** Returns it in the dialect of vc4asm. */
  @Override
  public String toString() {
    if (kind == Kind.RECEIVE) {
      return "ldtmu" + number;
    }
    StringBuilder text =
        new StringBuilder(op != null ? op.mnemonic() : kind == Kind.CONSTANT ? "ldi" : "mov");
    text.append(isConditional() ? "." + condition.suffix() : "").append(setsFlags ? ".setf " : " ");
    text.append(target);
    sources.forEach(source -> text.append(", ").append(source));
    if (kind == Kind.CONSTANT) {
      text.append(", 0x").append(Integer.toHexString(number));
    }
    return text.append(kind == Kind.ROTATE ? " << " + number : "").toString();
  }
}
