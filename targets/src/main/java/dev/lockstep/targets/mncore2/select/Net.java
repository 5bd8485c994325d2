package dev.lockstep.targets.mncore2.select;

import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.core.Span;
import dev.lockstep.mncore2.isa.AluOp;
import dev.lockstep.mncore2.isa.MauOp;
import dev.lockstep.mncore2.isa.Precision;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes {@link Term}s. It folds constants, and finds each term among those already made. */
final class Net {
  private final Map<Key, Term> made = new HashMap<>();
  private int position;
  private @Nullable Span span;

  private record Key(Form form, List<Term> inputs) {}

  /** An input of the MAU, which negates for free. */
  record Signed(Term term, boolean negated) {
    Signed negative() {
      return negativeIf(true);
    }

    Signed negativeIf(boolean flips) {
      return new Signed(term, negated != flips);
    }
  }

  static Signed plus(Term term) {
    return new Signed(term, false);
  }

  static Signed minus(Term term) {
    return new Signed(term, true);
  }

  /** Returns a long word with the same bits in every lane. */
  static long repeated(Precision precision, long lane) {
    long mask = -1L >>> -precision.bits();
    return (lane & mask) * Long.divideUnsigned(-1, mask);
  }

  /** Builds the terms of an IR value, so that they take its place in the order and its line. */
  <T> T within(Value value, Supplier<T> work) {
    int outerPosition = position;
    Span outerSpan = span;
    position = value.id();
    span = value.span();
    T result = work.get();
    position = outerPosition;
    span = outerSpan;
    return result;
  }

  Term make(Form form, Term... inputs) {
    Key key = new Key(form, List.of(inputs));
    Term term = made.get(key);
    if (term == null) {
      long rank = inputs.length == 0 ? 0 : position;
      for (Term input : inputs) {
        rank = Math.max(rank, input.order >>> Integer.SIZE);
      }
      term = new Term(form, key.inputs(), (rank << Integer.SIZE) | made.size(), span);
      made.put(key, term);
    }
    return term;
  }

  private Term folded(Term term) {
    boolean onHalves = term.form instanceof Form.Mau mau && mau.touchesHalves();
    return (!onHalves && term.inputs.stream().allMatch(Term::isConstant))
        ? constant(Precision.DOUBLE, term.value(Term::bits))
        : term;
  }

  Term operand(int number) {
    return make(new Form.Operand(number));
  }

  Term constant(Precision precision, long lane) {
    return make(new Form.Constant(repeated(precision, lane), -1));
  }

  Term zero() {
    return constant(Precision.DOUBLE, 0);
  }

  Term ones() {
    return constant(Precision.DOUBLE, -1);
  }

  /** Returns the float that is nearest to a number. */
  Term real(Precision precision, double number) {
    return constant(
        precision, (precision == Precision.DOUBLE ? Type.F64 : Type.F32).encode(number));
  }

  /** Returns the count of a shift or rotation, of which the ALU reads only the low bits. */
  Term count(Precision precision, int count) {
    Precision cheapest = precision == Precision.DOUBLE ? Precision.SINGLE : precision;
    return make(
        new Form.Constant(
            repeated(cheapest, count), repeated(precision, 2L * precision.bits() - 1)));
  }

  Term alu(AluOp op, Precision precision, Term... inputs) {
    Term a = inputs[0];
    Term b = inputs[inputs.length - 1];
    if (op == AluOp.ADD || op == AluOp.OR || op == AluOp.XOR) {
      if (a.is(0) || b.is(0)) {
        return a.is(0) ? b : a;
      }
    }
    if (op == AluOp.SUB && b.is(0)) {
      return a;
    }
    if (op == AluOp.SUB && b.form.equals(new Form.Alu(op, precision, false)) && b.input(0) == a) {
      return b.input(1);
    }
    if (op == AluOp.ADD && (b.is(repeated(precision, 1)) || b.is(-1))) {
      return alu(b.is(-1) ? AluOp.DEC : AluOp.INC, precision, a);
    }
    if (op == AluOp.XOR && b.is(-1)) {
      return alu(AluOp.NOT, precision, a);
    }
    return folded(operation(op, precision, false, inputs));
  }

  Term unsigned(AluOp op, Precision precision, Term... inputs) {
    return folded(operation(op, precision, true, inputs));
  }

  /** Returns an operation just as it is given, for its flags. */
  Term operation(AluOp op, Precision precision, boolean unsigned, Term... inputs) {
    return make(new Form.Alu(op, precision, unsigned), inputs);
  }

  Term alu(AluOp op, Precision precision, Term a, long lane) {
    return alu(op, precision, a, constant(precision, lane));
  }

  Term shiftLeft(Precision precision, Term a, int count) {
    if (count <= 1) {
      return count == 0 ? a : alu(AluOp.ADD, precision, a, a);
    }
    return alu(AluOp.SHIFT_LEFT, precision, a, count(precision, count));
  }

  Term shiftRight(Precision precision, Term a, int count, boolean unsigned) {
    return count == 0
        ? a
        : folded(operation(AluOp.SHIFT_RIGHT, precision, unsigned, a, count(precision, count)));
  }

  /** Copies the upper word over a lower one that is 0. */
  Term upperTwice(Term word) {
    Precision wide = Precision.DOUBLE;
    return alu(AluOp.OR, wide, word, shiftRight(wide, word, Integer.SIZE, true));
  }

  /** Returns an operation of the MAU just as it is given, but for widening its inputs itself. */
  Term vector(MauOp op, Precision precision, boolean narrow, Signed... ports) {
    Form widening = new Form.Mau(MauOp.VECTOR_PASS, precision, 0, 1, false);
    Term[] inputs = new Term[ports.length];
    int negated = 0;
    int widened = 0;
    for (int i = 0; i < ports.length; i++) {
      boolean widens = ports[i].term().form.equals(widening);
      inputs[i] = widens ? ports[i].term().input(0) : ports[i].term();
      negated |= ports[i].negated() ? 1 << i : 0;
      widened |= widens ? 1 << i : 0;
    }
    return make(new Form.Mau(op, precision, negated, widened, narrow), inputs);
  }

  Term fma(Precision precision, Signed a, Signed b, Signed c) {
    return folded(vector(MauOp.VECTOR_FMA, precision, false, a, b, c));
  }

  Term fma(Precision precision, Term a, Term b, Term c) {
    return fma(precision, plus(a), plus(b), plus(c));
  }

  Term product(Precision precision, Signed a, Signed b) {
    if (b.term() == real(precision, 2)) {
      Signed each = b.negated() ? a.negative() : a;
      return sum(precision, each, each);
    }
    return folded(vector(MauOp.VECTOR_MULTIPLY, precision, false, a, b));
  }

  Term product(Precision precision, Term a, Term b) {
    return product(precision, plus(a), plus(b));
  }

  Term sum(Precision precision, Signed a, Signed c) {
    return folded(vector(MauOp.VECTOR_ADD, precision, false, a, c));
  }

  Term difference(Precision precision, Term a, Term c) {
    return sum(precision, plus(a), minus(c));
  }

  /** Converts from the next smaller format, which is in the upper word. */
  Term widened(Precision to, Term small) {
    return folded(make(new Form.Mau(MauOp.VECTOR_PASS, to, 0, 1, false), small));
  }

  /** Converts to the next smaller format, in the upper word. */
  Term narrowed(Precision from, Term large) {
    return folded(vector(MauOp.VECTOR_PASS, from, true, plus(large)));
  }

  /** Leaves the choice among operations that give the same to the packer. */
  Term either(Term first, Term second) {
    return first.isConstant() ? first : make(new Form.Either(), first, second);
  }

  /** Returns the mask of an operation's flags. */
  Term flags(Term operation) {
    Term plain = operation.form instanceof Form.Either ? operation.input(0) : operation;
    return plain.inputs.stream().allMatch(Term::isConstant)
        ? constant(Precision.DOUBLE, plain.flags(Term::bits))
        : make(new Form.Flags(), operation);
  }

  /** Returns the mask that is on where two are. */
  Term both(Term a, Term b) {
    if (a.isConstant() || b.isConstant() || a == b) {
      return (a.is(-1) || b.is(0)) ? b : a;
    }
    if (b.inputs.size() == 1 || a.inputs.size() == 1) {
      return b.inputs.size() == 1
          ? make(new Form.Flags(), b.input(0), a)
          : make(new Form.Flags(), a.input(0), b);
    }
    return both(a, isNotZero(Precision.SINGLE, word(b)));
  }

  Term opposite(Term mask) {
    return isZero(Precision.SINGLE, word(mask));
  }

  /** Returns all ones where a mask is on, and zeros elsewhere. */
  Term word(Term mask) {
    return merge(mask, ones(), zero());
  }

  Term isZero(Precision precision, Term a) {
    boolean flagsZero =
        a.form instanceof Form.Alu alu
            && alu.precision() == precision
            && EnumSet.of(AluOp.AND, AluOp.OR, AluOp.XOR, AluOp.SHIFT_LEFT, AluOp.SHIFT_RIGHT)
                .contains(alu.op());
    return flags(flagsZero ? a : operation(AluOp.PASSA, precision, false, a));
  }

  Term isNotZero(Precision precision, Term a) {
    return flags(operation(AluOp.DEC, precision, true, a));
  }

  Term merge(Term mask, Term then, Term otherwise) {
    return merge(mask, then, otherwise, null);
  }

  Term merge(Term mask, Term then, Term otherwise, @Nullable Precision number) {
    if (mask.isConstant() || then == otherwise) {
      return mask.is(0) ? otherwise : then;
    }
    return make(new Form.Merge(number), mask, then, otherwise);
  }
}
