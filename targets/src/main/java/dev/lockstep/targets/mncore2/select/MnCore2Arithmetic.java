package dev.lockstep.targets.mncore2.select;

import dev.lockstep.compiler.ir.Arithmetic;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.mncore2.arith.AluLanes;
import dev.lockstep.mncore2.arith.Datapath;
import dev.lockstep.mncore2.arith.FloatFormat;
import dev.lockstep.mncore2.isa.AluOp;
import dev.lockstep.mncore2.isa.Precision;
import java.util.List;

/**
 * What the IR's operations give on MN-Core 2. There are no subnormals and no NaNs: an exponent of 0
 * is zero, and one of all ones is infinity. Sums and products are the MAU's, and quotients and
 * roots are those of the code that {@link Newton} makes.
 */
public final class MnCore2Arithmetic implements Arithmetic {
  public static final Arithmetic INSTANCE = new MnCore2Arithmetic();

  private MnCore2Arithmetic() {}

  /** Made on first use. */
  private static final class Circuits {
    static final List<Circuit> DIVIDE = List.of(divide(Type.F32), divide(Type.F64));
    static final List<Circuit> ROOT = List.of(root(Type.F32), root(Type.F64));

    private static Circuit divide(Type type) {
      Net net = new Net();
      Term quotient = new Newton(net, precision(type)).divide(net.operand(0), net.operand(1));
      return new Circuit(quotient, net.operand(0), net.operand(1));
    }

    private static Circuit root(Type type) {
      Net net = new Net();
      return new Circuit(
          new Newton(net, precision(type)).squareRoot(net.operand(0)), net.operand(0));
    }
  }

  /** Returns the long word that has a value in each of its lanes. */
  public static long inAllLanes(Type type, long bits) {
    return Net.repeated(precision(type), bits);
  }

  /** Returns the precision of the lanes that hold a type. */
  public static Precision precision(Type type) {
    return type.bits() == Long.SIZE ? Precision.DOUBLE : Precision.SINGLE;
  }

  @Override
  public long apply(Op op, Type to, Type from, long a, long b, long c) {
    if (!from.isFloat()) {
      return IEEE.apply(op, to, from, a, b, c);
    }
    Precision precision = precision(from);
    FloatFormat format = FloatFormat.of(precision);
    Datapath mau = Datapath.vector(precision);
    int wide = from == Type.F64 ? 1 : 0;
    return to.wrap(
        switch (op) {
          case ADD -> mau.fma(a, format.one(), b, format);
          case SUB -> mau.fma(a, format.one(), b ^ format.signBit(), format);
          case MUL -> mau.fma(a, b, 0, format);
          case FMA, MAD -> mau.fma(a, b, c, format);
          case DIV -> Circuits.DIVIDE.get(wide).apply(a, b);
          case SQRT -> Circuits.ROOT.get(wide).apply(a);
          case LE -> isAtLeast(precision, b, a);
          case LT -> ~isAtLeast(precision, a, b);
          case EQ -> isAtLeast(precision, a, b) & isAtLeast(precision, b, a);
          case NE -> ~(isAtLeast(precision, a, b) & isAtLeast(precision, b, a));
          case CONVERT -> convert(to, format, a);
          default -> IEEE.apply(op, to, from, a, b, c);
        });
  }

  private static long isAtLeast(Precision precision, long a, long b) {
    return AluLanes.flag(AluOp.FLOAT_MAX, precision, false).apply(a, b);
  }

  private static long convert(Type to, FloatFormat from, long a) {
    if (to.isFloat()) {
      return FloatFormat.of(precision(to)).roundFrom(from, a);
    }
    long asDouble = FloatFormat.DOUBLE.roundFrom(from, a);
    return IEEE.apply(Op.CONVERT, to, Type.F64, asDouble, 0, 0);
  }
}
