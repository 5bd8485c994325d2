package dev.lockstep.compiler.parse;

import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.ir.Space;
import dev.lockstep.compiler.syntax.Token;
import dev.lockstep.compiler.tree.Basic;
import dev.lockstep.compiler.tree.CType;
import dev.lockstep.compiler.tree.Expr;
import dev.lockstep.compiler.tree.Operator;
import dev.lockstep.compiler.tree.Qualified;
import dev.lockstep.compiler.tree.Struct;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Checks the operands of operators, and builds their expressions. */
final class Operators {
  private static final Expr ZERO = new Expr.Literal(Basic.INT, 0);

  private Operators() {}

  /**
   * Returns what a comparison gives: an int, or a vector of signed integers as wide as the
   * operands'.
   */
  static CType truthType(CType operands) {
    return operands.lanes() == 1
        ? Basic.INT
        : Basic.integer(operands.cell().bytes(), true).times(operands.lanes());
  }

  static Expr binary(Operator operator, Expr first, Expr second, Token at, boolean contracts) {
    Expr left = Conversions.operand(first, at);
    Expr right = Conversions.operand(second, at);
    CType a = left.type();
    CType b = right.type();
    Expr result = null;
    if (operator.isLogical() && a.isScalar() && b.isScalar()) {
      result = new Expr.Binary(Basic.INT, operator, left, right, false);
    } else if (a instanceof CType.Pointer || b instanceof CType.Pointer) {
      result = pointers(operator, left, right, at);
    } else if (operator.takesFloats() || (a.isIntegral() && b.isIntegral())) {
      boolean countFits = b.lanes() == 1 || b.lanes() == a.lanes();
      CType type =
          !operator.shifts()
              ? Conversions.common(a, b)
              : countFits ? Conversions.promoted(a) : null;
      result =
          type == null
              ? null
              : new Expr.Binary(
                  (operator.compares() || operator.isLogical()) ? truthType(type) : type,
                  operator,
                  Conversions.to(type, left),
                  Conversions.to(type, right),
                  contracts);
    }
    if (result == null) {
      throw at.error("type", "invalid operands to binary expression ('" + a + "' and '" + b + "')");
    }
    return result;
  }

  private static @Nullable Expr pointers(Operator operator, Expr left, Expr right, Token at) {
    boolean both = left.type() instanceof CType.Pointer && right.type() instanceof CType.Pointer;
    Expr pointer = left.type() instanceof CType.Pointer ? left : right;
    Expr other = left.type() instanceof CType.Pointer ? right : left;
    if (operator.compares() && (both || Conversions.isNull(other))) {
      return new Expr.Binary(
          Basic.INT,
          operator,
          Conversions.to(Basic.LONG, left),
          Conversions.to(Basic.LONG, right),
          false);
    }
    if (operator == Operator.SUBTRACT && both) {
      Expr bytes =
          new Expr.Binary(
              Basic.LONG,
              operator,
              Conversions.to(Basic.LONG, left),
              Conversions.to(Basic.LONG, right),
              false);
      return new Expr.Binary(
          Basic.LONG,
          Operator.DIVIDE,
          bytes,
          new Expr.Literal(Basic.LONG, step(pointer, at)),
          false);
    }
    boolean moves =
        operator == Operator.ADD
            || (operator == Operator.SUBTRACT && left.type() instanceof CType.Pointer);
    return (moves && other.type().isIntegral() && other.type().lanes() == 1)
        ? new Expr.Moved(
            pointer.type(),
            pointer,
            Conversions.to(Basic.LONG, other),
            (operator == Operator.ADD ? 1 : -1) * step(pointer, at))
        : null;
  }

  private static int step(Expr pointer, Token at) {
    CType target = ((CType.Pointer) pointer.type()).target().type();
    if (target.bytes() == 0 && target != Basic.VOID) {
      throw at.error("type", "arithmetic on a pointer to an incomplete type '" + target + "'");
    }
    return Math.max(1, target.bytes());
  }

  /** Applies one of {@code + - ~ !}. */
  static Expr unary(Token sign, Expr expr) {
    Expr value = Conversions.operand(expr, sign);
    CType type = Conversions.promoted(value.type());
    if (sign.is("~")
        ? !value.type().isIntegral()
        : !(value.type().isArithmetic() || (sign.is("!") && value.type().isScalar()))) {
      throw sign.error("type", "invalid argument type '" + value.type() + "' to unary expression");
    }
    return switch (sign.text()) {
      case "!" -> binary(Operator.EQUAL, value, ZERO, sign, false);
      case "~" -> binary(Operator.XOR, value, new Expr.Literal(Basic.INT, -1), sign, false);
      case "-" ->
          type.isIntegral()
              ? binary(Operator.SUBTRACT, ZERO, value, sign, false)
              : new Expr.Negate(type, value);
      default -> Conversions.explicit(type, value, sign);
    };
  }

  static Expr pointee(Expr expr, Token at) {
    Expr pointer = Conversions.operand(expr, at);
    if (!(pointer.type() instanceof CType.Pointer(Qualified target))) {
      throw at.error(
          "type", "indirection requires pointer operand ('" + pointer.type() + "' invalid)");
    }
    return new Expr.Pointee(target, pointer, at);
  }

  static Expr address(Expr expr, Token at) {
    Qualified place = expr.place();
    if (place == null || expr instanceof Expr.Swizzle) {
      throw at.error(
          "type",
          place == null
              ? "cannot take the address of an rvalue of type '" + expr.type() + "'"
              : "address of vector element requested");
    }
    putInMemory(expr);
    return new Expr.AddressOf(new CType.Pointer(place), expr, at);
  }

  private static void putInMemory(Expr lvalue) {
    if (lvalue instanceof Expr.Name name) {
      name.variable().putInMemory();
    } else if (lvalue instanceof Expr.Swizzle swizzle) {
      putInMemory(swizzle.whole());
    }
  }

  static Expr subscript(Expr base, Expr index, Token at) {
    Expr pointer = Conversions.operand(base, at);
    if (base.type() instanceof CType.Vector vector) {
      putInMemory(base);
      Qualified place =
          (base.place() == null || base instanceof Expr.Swizzle)
              ? new Qualified(vector, Space.PRIVATE, true, false)
              : base.place();
      pointer =
          new Expr.AddressOf(
              new CType.Pointer(requireNonNull(place).with(vector.component())), base, at);
    }
    CType other = Conversions.operand(index, at).type();
    if (!(pointer.type() instanceof CType.Pointer) && !(other instanceof CType.Pointer)) {
      throw at.error("type", "subscripted value is not an array, pointer, or vector");
    }
    if (!(pointer.type() instanceof CType.Pointer ? other : pointer.type()).isIntegral()) {
      throw at.error("type", "array subscript is not an integer");
    }
    return pointee(binary(Operator.ADD, pointer, index, at, false), at);
  }

  static Expr member(Expr whole, Token name) {
    if (whole.type() instanceof CType.Vector vector) {
      List<Integer> lanes = components(name, vector);
      return new Expr.Swizzle(vector.component().times(lanes.size()), whole, lanes, name);
    }
    if (!(whole.type() instanceof Struct struct)) {
      throw name.error(
          "type",
          whole.type() instanceof CType.Pointer
              ? "member reference type '"
                  + whole.type()
                  + "' is a pointer; did you mean to use '->'?"
              : "member reference base type '" + whole.type() + "' is not a structure or union");
    }
    Struct.Field field = struct.find(name.text());
    if (field == null) {
      throw name.error("undeclared", "no member named '" + name.text() + "' in '" + struct + "'");
    }
    return new Expr.Member(whole, field, name);
  }

  private static List<Integer> components(Token name, CType.Vector vector) {
    String text = name.text();
    int half = Math.ceilDiv(vector.lanes(), 2);
    if (Set.of("lo", "hi", "even", "odd").contains(text)) {
      int first = text.equals("hi") ? half : text.equals("odd") ? 1 : 0;
      return IntStream.range(0, half)
          .map(i -> first + (text.length() == 2 ? i : 2 * i))
          .boxed()
          .toList();
    }
    boolean numbered = text.length() > 1 && Character.toLowerCase(text.charAt(0)) == 's';
    String letters =
        numbered ? "0123456789abcdef" : "xyzw".contains(text.substring(0, 1)) ? "xyzw" : "rgba";
    List<Integer> lanes =
        (numbered ? text.substring(1).toLowerCase(Locale.ROOT) : text)
            .chars()
            .map(letters::indexOf)
            .boxed()
            .toList();
    if (lanes.contains(-1) || (lanes.size() > 1 && !CType.Vector.LENGTHS.contains(lanes.size()))) {
      throw name.error("type", "illegal vector component name '" + text + "'");
    }
    if (Collections.max(lanes) >= vector.lanes()) {
      throw name.error("type", "vector component access exceeds type '" + vector + "'");
    }
    return lanes;
  }

  static Expr choice(Expr test, Expr first, Expr second, Token at) {
    Expr then = Conversions.operand(first, at);
    Expr otherwise = Conversions.operand(second, at);
    CType a = then.type();
    CType b = otherwise.type();
    CType type =
        a.isArithmetic() && b.isArithmetic()
            ? Conversions.common(a, b)
            : Conversions.isImplicit(a, otherwise) && a != Basic.BOOL && !Conversions.isNull(then)
                ? a
                : Conversions.isImplicit(b, then) ? b : null;
    int lanes = test.type().lanes();
    if (lanes > 1 && type instanceof Basic basic) {
      type = (a.equals(b) ? (Basic) a : basic).times(lanes);
    }
    if (type == null || (lanes > 1 && (type.lanes() != lanes || !test.type().isIntegral()))) {
      throw at.error(
          "type",
          "incompatible operand types ('"
              + a
              + "' and '"
              + b
              + "')"
              + (lanes > 1 ? " for a condition of type '" + test.type() + "'" : ""));
    }
    return new Expr.Choice(
        type,
        lanes > 1 ? test : Conversions.condition(test, at),
        Conversions.to(type, then),
        Conversions.to(type, otherwise));
  }

  /** Assigns; with an operator, the result of that on the target's value and the given one. */
  static Expr assign(
      Expr target,
      @Nullable Operator operator,
      Expr value,
      Expr.Update update,
      Token at,
      boolean contracts) {
    Qualified place = target.place();
    if (place == null || target.type() instanceof CType.Array) {
      throw at.error(
          "type",
          place == null
              ? "expression is not assignable"
              : "array type '" + target.type() + "' is not assignable");
    }
    if (place.isReadOnly()) {
      throw at.error(
          "type",
          target instanceof Expr.Name name
              ? "cannot assign to variable '"
                  + name.at().text()
                  + "' with const-qualified type '"
                  + place
                  + "'"
              : "read-only variable is not assignable");
    }
    if (target instanceof Expr.Swizzle swizzle
        && Set.copyOf(swizzle.lanes()).size() < swizzle.lanes().size()) {
      throw at.error("type", "vector is not assignable (contains duplicate components)");
    }
    putInMemory(target);
    Expr result =
        operator == null
            ? value
            : binary(operator, new Expr.Old(target.type()), value, at, contracts);
    return new Expr.Assign(
        target.type(),
        target,
        Conversions.implicit(
            target.type(), result, at, "assigning to '%s' from incompatible type '%s'"),
        update,
        at);
  }

  /** Builds a vector literal. */
  static Expr compose(CType.Vector type, List<Expr> pieces, Token at) {
    List<Expr> converted = new ArrayList<>();
    int lanes = 0;
    for (Expr piece : pieces) {
      lanes += piece.type().lanes();
      converted.add(
          Conversions.implicit(
              type.component().times(piece.type().lanes()),
              piece,
              at,
              "initializing '%s' with an expression of incompatible type '%s'"));
    }
    if (lanes == 1) {
      return Conversions.to(type, converted.getFirst());
    }
    if (lanes != type.lanes()) {
      throw at.error(
          "type",
          "too "
              + (lanes < type.lanes() ? "few" : "many")
              + " elements in vector initialization (expected "
              + type.lanes()
              + " elements, have "
              + lanes
              + ")");
    }
    return new Expr.Compose(type, converted);
  }

  static Expr reinterpret(CType type, Expr expr, Token at) {
    Expr value = Conversions.operand(expr, at);
    if (!type.isArithmetic()
        || !value.type().isArithmetic()
        || type.bytes() != value.type().bytes()) {
      throw at.error(
          "type",
          "invalid reinterpretation: sizes of '"
              + type
              + "' and '"
              + value.type()
              + "' must match");
    }
    return new Expr.Reinterpret(type, value, at);
  }
}
