package dev.lockstep.compiler.parse;

import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.ir.Space;
import dev.lockstep.compiler.syntax.Token;
import dev.lockstep.compiler.tree.Basic;
import dev.lockstep.compiler.tree.CType;
import dev.lockstep.compiler.tree.Expr;
import dev.lockstep.compiler.tree.Qualified;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** C's rules for turning one type into another. */
final class Conversions {
  private Conversions() {}

  /** Returns an expression as an operand: an array becomes a pointer to its first element. */
  static Expr operand(Expr expr, Token at) {
    if (expr.type() instanceof CType.Array array) {
      Qualified place = Objects.requireNonNullElse(expr.place(), Qualified.plain(array));
      return new Expr.AddressOf(new CType.Pointer(place.with(array.element())), expr, at);
    }
    if (expr.type().component() == Basic.HALF) {
      throw halfError(at);
    }
    return expr;
  }

  private static InputException halfError(Token at) {
    return at.error(
        "unsupported", "'half' is a format of storage only; use vload_half and vstore_half");
  }

  /** Converts without asking whether that is allowed. */
  static Expr to(CType type, Expr expr) {
    if (type.equals(expr.type())) {
      return expr;
    }
    Basic component = type.component();
    boolean widens = component != null && type.lanes() > expr.type().lanes();
    return new Expr.Convert(type, widens ? to(requireNonNull(component), expr) : expr);
  }

  static CType promoted(CType type) {
    return type instanceof Basic basic ? basic.max(Basic.INT) : type;
  }

  /** Returns the type that two arithmetic operands are converted to, or null if there is none. */
  static @Nullable CType common(CType left, CType right) {
    if (!left.isArithmetic() || !right.isArithmetic()) {
      return null;
    }
    if (left instanceof Basic a && right instanceof Basic b) {
      return promoted(a.max(b));
    }
    CType vector = left.lanes() > 1 ? left : right;
    CType other = left.lanes() > 1 ? right : left;
    return (other.lanes() > 1 ? other.equals(vector) : (other.isIntegral() || !vector.isIntegral()))
        ? vector
        : null;
  }

  /** Returns a number or a pointer that is tested against zero. */
  static Expr condition(Expr expr, Token at) {
    Expr value = operand(expr, at);
    if (!value.type().isScalar()) {
      throw at.error(
          "type", "statement requires expression of scalar type ('" + value.type() + "' invalid)");
    }
    return value;
  }

  static boolean isNull(Expr expr) {
    return expr instanceof Expr.Convert cast
        ? (cast.type().isIntegral()
                || (cast.type() instanceof CType.Pointer(Qualified target)
                    && target.type() == Basic.VOID))
            && isNull(cast.operand())
        : expr instanceof Expr.Literal literal
            && literal.type().isIntegral()
            && literal.bits() == 0;
  }

  static boolean isImplicit(CType to, Expr from) {
    CType type = from.type();
    if (to instanceof CType.Pointer(Qualified target)) {
      return isNull(from)
          || (type instanceof CType.Pointer(Qualified source)
              && reaches(target.space(), source.space()));
    }
    return to.equals(type)
        || (to.isArithmetic() && type.isArithmetic() && type.lanes() == 1)
        || (to == Basic.BOOL && type.isScalar());
  }

  private static boolean reaches(Space to, Space from) {
    return to == from || to == Space.ANY || from == Space.ANY;
  }

  /**
   * Converts as an assignment does.
   *
   * @param complaint a format for the two types, the wanted one first
   */
  static Expr implicit(CType to, Expr expr, Token at, String complaint) {
    Expr value = operand(expr, at);
    if (to.component() == Basic.HALF) {
      throw halfError(at);
    }
    if (isImplicit(to, value)) {
      return to(to, value);
    }
    String message = complaint.formatted(to, value.type());
    if (to instanceof CType.Pointer && value.type() instanceof CType.Pointer) {
      message = message.replace("incompatible ", "") + " changes address space of pointer";
    }
    Diagnostic error = at.diagnostic("type", message);
    throw new InputException(
        (to.lanes() > 1 && to.lanes() == value.type().lanes())
            ? error.withFix("use convert_" + to)
            : error);
  }

  /** Converts as a cast does. */
  static Expr explicit(CType to, Expr expr, Token at) {
    Expr value = operand(expr, at);
    CType from = value.type();
    boolean viaInteger =
        from.isScalar()
            && to.isScalar()
            && (to instanceof CType.Pointer
                ? from.isIntegral()
                : from instanceof CType.Pointer && to.isIntegral());
    Expr converted =
        (to == Basic.VOID || viaInteger)
            ? to(to, value)
            : implicit(
                to,
                value,
                at,
                to instanceof CType.Pointer && from instanceof CType.Pointer
                    ? "casting '%2$s' to type '%1$s'"
                    : "invalid conversion to '%s' from '%s'");
    return converted.place() == null
        ? converted
        : new Expr.Sequence(to, new Expr.Literal(Basic.INT, 0), converted);
  }
}
