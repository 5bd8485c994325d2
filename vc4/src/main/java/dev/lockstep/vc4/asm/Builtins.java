package dev.lockstep.vc4.asm;

import dev.lockstep.core.Span;
import dev.lockstep.vc4.arith.Floats;
import dev.lockstep.vc4.asm.Value.Int;
import dev.lockstep.vc4.asm.Value.Label;
import dev.lockstep.vc4.asm.Value.Load;
import dev.lockstep.vc4.asm.Value.Numeric;
import dev.lockstep.vc4.asm.Value.Real;
import dev.lockstep.vc4.asm.Value.Reg;
import dev.lockstep.vc4.isa.LoadMode;
import dev.lockstep.vc4.isa.Register;
import dev.lockstep.vc4.isa.SmallImmediate;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The prefix operators. Those with names need no brackets: {@code log2 8} is 3.0. */
final class Builtins {
  private static final Set<String> NAMES =
      Set.of(
          ("abs ceil floor sqrt exp exp2 exp10 log log2 log10 sin cos tan asin acos atan sinh cosh"
                  + " tanh asinh acosh atanh erf erfc isConstant isLdPE isLdPES isLdPEU isSmallImmd"
                  + " isRegister isRegfileA isRegfileB isAccu isReadable isWritable isRotate"
                  + " isSemaphore isLabel")
              .split(" ", 0));

  private Builtins() {}

  static boolean has(String name) {
    return NAMES.contains(name);
  }

  static Value apply(String name, Value operand, Span at) {
    Value result =
        name.startsWith("is")
            ? Value.of(test(name, operand))
            : name.equals("+") ? operand : operand instanceof Numeric x ? compute(name, x) : null;
    if (result == null) {
      throw Mistake.at(at, "type", "`" + name + "` cannot take " + operand.kind());
    }
    return result;
  }

  private static @Nullable Value compute(String name, Numeric operand) {
    Int whole = operand instanceof Int integer ? integer : null;
    double x = operand.real();
    return switch (name) {
      case "-" -> whole != null ? new Int(-whole.value()) : new Real(-x);
      case "abs" -> whole != null ? new Int(Math.abs(whole.value())) : new Real(Math.abs(x));
      case "~" -> whole != null ? new Int(~whole.value()) : null;
      case "!" -> whole != null ? Value.of(whole.value() == 0) : null;
      case "ceil" -> whole != null ? whole : new Int((long) Math.ceil(x));
      case "floor" -> whole != null ? whole : new Int((long) Math.floor(x));
      default -> new Real(function(name, x));
    };
  }

  /** StrictMath, so that a program has the same words on every host. */
  private static double function(String name, double x) {
    return switch (name) {
      case "sqrt" -> StrictMath.sqrt(x);
      case "exp" -> StrictMath.exp(x);
      case "exp2" -> StrictMath.pow(2, x);
      case "exp10" -> StrictMath.pow(10, x);
      case "log" -> StrictMath.log(x);
      case "log2" -> Floats.log2(x);
      case "log10" -> StrictMath.log10(x);
      case "sin" -> StrictMath.sin(x);
      case "cos" -> StrictMath.cos(x);
      case "tan" -> StrictMath.tan(x);
      case "asin" -> StrictMath.asin(x);
      case "acos" -> StrictMath.acos(x);
      case "atan" -> StrictMath.atan(x);
      case "sinh" -> StrictMath.sinh(x);
      case "cosh" -> StrictMath.cosh(x);
      case "tanh" -> StrictMath.tanh(x);
      case "asinh" ->
          Math.copySign(StrictMath.log1p(Math.abs(x) + x * (x / (1 + StrictMath.hypot(x, 1)))), x);
      case "acosh" -> StrictMath.log1p(x - 1 + Math.sqrt(x - 1) * Math.sqrt(x + 1));
      case "atanh" -> (StrictMath.log1p(x) - StrictMath.log1p(-x)) / 2;
      case "erf" -> Math.abs(x) < 1 ? erfNearZero(x) : Math.copySign(1 - erfTail(Math.abs(x)), x);
      default -> Math.abs(x) < 1 ? 1 - erfNearZero(x) : x > 0 ? erfTail(x) : 2 - erfTail(-x);
    };
  }

  /** The Maclaurin series. */
  private static double erfNearZero(double x) {
    double sum = 0;
    for (int n = 25; n >= 0; n--) {
      sum = 1.0 / (2 * n + 1) - sum * x * x / (n + 1);
    }
    return 2 / Math.sqrt(Math.PI) * x * sum;
  }

  /** Laplace's continued fraction for erfc, from 1 up. */
  private static double erfTail(double x) {
    double fraction = x;
    for (int n = 300; n > 0; n--) {
      fraction = x + n / 2.0 / fraction;
    }
    return StrictMath.exp(-x * x) / Math.sqrt(Math.PI) / fraction;
  }

  private static boolean test(String name, Value value) {
    if (value instanceof Reg(Register register, int rotation, Suffixes _)) {
      boolean accumulator = register.accumulator() >= 0;
      return switch (name) {
        case "isRegister" -> true;
        case "isRegfileA" -> register.allows(Register.FILE_A) && !accumulator;
        case "isRegfileB" -> register.allows(Register.FILE_B) && !accumulator;
        case "isAccu" -> accumulator;
        case "isReadable" -> register.allows(Register.READ) || accumulator;
        case "isWritable" -> register.allows(Register.WRITE);
        case "isRotate" -> rotation != 0;
        case "isSemaphore" -> register.isSemaphore();
        default -> false;
      };
    }
    return switch (name) {
      case "isConstant" -> !(value instanceof Label);
      case "isLabel" -> value instanceof Label;
      case "isLdPE" -> value instanceof Load;
      case "isLdPES" -> value instanceof Load lanes && lanes.mode() == LoadMode.SIGNED_LANES;
      case "isLdPEU" ->
          value instanceof Load lanes
              && (lanes.mode() == LoadMode.UNSIGNED_LANES || (lanes.bits() >>> 16) == 0);
      case "isSmallImmd" ->
          value instanceof Numeric number
              && number.fitsWord()
              && SmallImmediate.codeOf(number.bits()) >= 0;
      default -> false;
    };
  }
}
