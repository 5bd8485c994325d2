package dev.lockstep.targets.mncore2.select;

import dev.lockstep.core.Span;
import dev.lockstep.mncore2.isa.AluOp;
import dev.lockstep.mncore2.isa.Precision;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** A value as the machine computes it. {@link Net} makes equal terms one object. */
final class Term {
  final Form form;
  final List<Term> inputs;

  /** Grows in the order of the source, and is never below that of an input. */
  final long order;

  final @Nullable Span span;

  Term(Form form, List<Term> inputs, long order, @Nullable Span span) {
    this.form = form;
    this.inputs = inputs;
    this.order = order;
    this.span = span;
  }

  Term input(int index) {
    return inputs.get(index);
  }

  boolean isConstant() {
    return form instanceof Form.Constant;
  }

  boolean is(long bits) {
    return form instanceof Form.Constant constant && constant.bits() == bits;
  }

  long bits() {
    return ((Form.Constant) form).bits();
  }

  boolean isAlu(AluOp op) {
    return form instanceof Form.Alu alu && alu.op() == op;
  }

  /** Computes it, given a way to get what any term below it holds. */
  long value(ToLongFunction<Term> below) {
    return switch (form) {
      case Form.Constant constant -> constant.bits();
      case Form.TopBits(Precision lanes) -> Net.repeated(lanes, 1L << (lanes.bits() - 1));
      case Form.Alu alu -> alu.value(below.applyAsLong(input(0)), last(below));
      case Form.Mau mau -> mau.value(values(below));
      case Form.Flags _ -> input(0).flags(below) & (inputs.size() > 1 ? last(below) : -1);
      case Form.Merge _ -> {
        long mask = below.applyAsLong(input(0));
        yield (below.applyAsLong(input(1)) & mask) | (last(below) & ~mask);
      }
      case Form.Either _ -> below.applyAsLong(input(0));
      case Form.Operand _, Form.Lookup _ -> throw new IllegalStateException("reads memory");
    };
  }

  long flags(ToLongFunction<Term> below) {
    return switch (form) {
      case Form.Alu alu -> alu.flags(below.applyAsLong(input(0)), last(below));
      case Form.Mau mau -> mau.flags(values(below));
      default -> input(0).flags(below);
    };
  }

  private long last(ToLongFunction<Term> below) {
    return below.applyAsLong(inputs.getLast());
  }

  private long[] values(ToLongFunction<Term> below) {
    long[] values = new long[inputs.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = below.applyAsLong(input(i));
    }
    return values;
  }

  /** Returns all that some terms need, and those, with inputs first. */
  static List<Term> reachable(List<Term> roots) {
    Set<Term> seen = new HashSet<>(roots);
    Deque<Term> work = new ArrayDeque<>(roots);
    while (!work.isEmpty()) {
      work.pop().inputs.stream().filter(seen::add).forEach(work::push);
    }
    return seen.stream().sorted(Comparator.comparingLong(term -> term.order)).toList();
  }
}
