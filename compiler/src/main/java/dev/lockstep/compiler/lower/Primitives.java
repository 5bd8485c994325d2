package dev.lockstep.compiler.lower;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.AtomicOp;
import dev.lockstep.compiler.ir.Builder;
import dev.lockstep.compiler.ir.Cell;
import dev.lockstep.compiler.ir.Memory;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.compiler.tree.Basic;
import dev.lockstep.compiler.tree.CType;
import dev.lockstep.compiler.tree.Expr;
import dev.lockstep.core.Span;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * The functions {@code __builtin_NAME} that the library is built from, each one node of IR. Their
 * names are those of {@link Op}, of {@link AtomicOp} after {@code atomic_}, and {@code barrier},
 * {@code shuffle} and {@code assume}.
 */
public final class Primitives {
  private static final String ATOMIC = "ATOMIC_";
  private static final Set<Op> OPS =
      EnumSet.of(
          Op.FMA,
          Op.MAD,
          Op.SQRT,
          Op.ABS,
          Op.CLZ,
          Op.POPCOUNT,
          Op.GLOBAL_ID,
          Op.LOCAL_ID,
          Op.GROUP_ID,
          Op.GLOBAL_SIZE,
          Op.LOCAL_SIZE,
          Op.GLOBAL_OFFSET,
          Op.WORK_DIM);

  private Primitives() {}

  /** Returns what a primitive gives. The library is trusted to pass it the right arguments. */
  public static CType type(String name, List<Expr> arguments) {
    return (name.equals("BARRIER") || name.equals("ASSUME"))
        ? Basic.VOID
        : arguments.getLast().type();
  }

  static List<Value> lower(String name, List<Value> operands, Builder out, Span span) {
    if (name.equals("BARRIER") || name.equals("ASSUME")) {
      out.add(
          operands.isEmpty()
              ? new Node.Barrier(span)
              : new Node.Assume(out.apply(Op.NE, operands.getFirst(), 0)));
      return List.of();
    }
    if (name.equals("SHUFFLE")) {
      return List.of(out.shuffle(operands.getFirst(), operands.getLast(), span));
    }
    if (name.startsWith(ATOMIC)) {
      Access place =
          new Access(Memory.ANY, Cell.of(operands.getLast().type()), operands.getFirst(), span);
      return List.of(
          out.atomic(
              place,
              AtomicOp.valueOf(name.substring(ATOMIC.length())),
              operands.getLast(),
              operands.get(1)));
    }
    Op op = Op.valueOf(name);
    if (!OPS.contains(op)) {
      throw new IllegalArgumentException(name + " is no primitive");
    }
    return List.of(
        op.arity() == 0
            ? out.leaf(op, Type.I32, operands.getFirst().bits())
            : out.apply(op, operands.toArray(Value[]::new)));
  }
}
