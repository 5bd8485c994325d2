package dev.lockstep.compiler.pass;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Arithmetic;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.compiler.run.Arguments;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Turns offsets in bytes into 32-bit indices of cells. Where an offset may be so large that 32 bits
 * would wrap it back into bounds, a check comes first.
 */
final class Indexing extends Rewriter {
  /** Indices in bounds are below this, so one within three times as far wraps to none of them. */
  private static final long BOUND = Arguments.MAX_ELEMENTS;

  private static final int MOST_DEPTH = 12;

  Indexing(Kernel kernel, Arithmetic arithmetic) {
    super(kernel, arithmetic);
  }

  @Override
  protected void node(Node node) {
    Access old = node.place();
    if (old == null) {
      super.node(node);
      return;
    }
    Access place = get(old);
    Map<Value, Long> terms = new LinkedHashMap<>();
    Sums.forEachTerm(
        place.offset(),
        1,
        MOST_DEPTH,
        (term, factor, _) ->
            terms.merge(
                term.isConstant() ? out.constant(Type.I64, 1) : term,
                term.isConstant() ? factor * term.bits() : factor,
                Long::sum));
    int shift = Integer.numberOfTrailingZeros(place.cell().bytes());
    for (Map.Entry<Value, Long> term : terms.entrySet()) {
      shift =
          Math.min(
              shift, Long.numberOfTrailingZeros(term.getValue()) + term.getKey().range().zeros());
    }
    set(node.results(), accessAt(node, place.indexed(index(terms, shift, place), 1 << shift)));
  }

  private Value index(Map<Value, Long> terms, int shift, Access place) {
    Value small = out.constant(Type.I64, 0);
    Value large = small;
    for (Map.Entry<Value, Long> term : terms.entrySet()) {
      int ofFactor = Math.min(shift, Long.numberOfTrailingZeros(term.getValue()));
      Value scaled =
          out.apply(
              Op.MUL,
              out.apply(Op.SAR, term.getKey(), shift - ofFactor),
              term.getValue() >> ofFactor);
      Value sum = out.apply(Op.ADD, small, scaled);
      boolean fits = sum.range().isWithin(-BOUND, BOUND);
      small = fits ? sum : small;
      large = fits ? large : out.apply(Op.ADD, large, scaled);
    }
    Value index = out.apply(Op.ADD, large, small);
    if (!index.range().isWithin(-3 * BOUND, 4 * BOUND - 1)) {
      boolean isScaled =
          large.isWithConstant(Op.MUL) && large.range().isWithin(-(1L << 62), 1L << 62);
      Value tested = isScaled ? large.operand(0) : large;
      long limit = Integer.MAX_VALUE / (isScaled ? Math.abs(large.operand(1).bits()) : 1);
      Value near =
          out.apply(
              Op.AND,
              out.apply(Op.LE, tested, limit),
              out.apply(Op.LE, out.constant(Type.I64, -limit), tested));
      out.add(
          new Node.Check(
              near,
              "accesses '" + place.memory().name() + "' far outside its bounds",
              place.span()));
    }
    return out.convert(Type.I32, index);
  }
}
