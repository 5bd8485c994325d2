package dev.lockstep.compiler.tree;

import dev.lockstep.compiler.ir.PrintFormat;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.syntax.Token;
import dev.lockstep.core.Diagnostic;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An expression whose types have been checked, and whose conversions are all written out. */
public sealed interface Expr {
  CType type();

  /** Returns the qualifiers of what an lvalue designates, or null if this is none. */
  default @Nullable Qualified place() {
    return null;
  }

  /** A number, held as {@link Type} says. */
  record Literal(CType type, long bits) implements Expr {}

  /** A variable; a string is a constant one. */
  record Name(Variable variable, Token at) implements Expr {
    @Override
    public CType type() {
      return variable.type().type();
    }

    @Override
    public Qualified place() {
      return variable.type();
    }
  }

  /** What a pointer points to. */
  record Pointee(Qualified place, Expr pointer, Token at) implements Expr {
    @Override
    public CType type() {
      return place.type();
    }
  }

  /** A member of a struct or a union. */
  record Member(Expr whole, Struct.Field field, Token at) implements Expr {
    @Override
    public CType type() {
      return field.type().type();
    }

    @Override
    public @Nullable Qualified place() {
      Qualified outer = whole.place();
      return outer == null ? null : outer.over(field.type());
    }
  }

  /** Some components of a vector. The fourth of three is undefined. */
  record Swizzle(CType type, Expr whole, List<Integer> lanes, Token at) implements Expr {
    @Override
    public @Nullable Qualified place() {
      Qualified outer = whole.place();
      return outer == null ? null : outer.with(type);
    }
  }

  /** A compound literal. */
  record Temporary(Stmt.Declare declaration, Token at) implements Expr {
    @Override
    public CType type() {
      return place().type();
    }

    @Override
    public Qualified place() {
      return declaration.variable().type();
    }
  }

  /** A pointer to an lvalue, or to a copy of any other value. */
  record AddressOf(CType type, Expr operand, Token at) implements Expr {}

  /** A pointer plus an integer times {@code scale} bytes. */
  record Moved(CType type, Expr pointer, Expr count, int scale) implements Expr {}

  /**
   * A conversion of a number, a pointer or each component of a vector, or of a number to a vector,
   * or to void.
   */
  record Convert(CType type, Expr operand) implements Expr {}

  /** The same bytes as another type. */
  record Reinterpret(CType type, Expr operand, Token at) implements Expr {}

  /** The negative of a float or a vector of floats. */
  record Negate(CType type, Expr operand) implements Expr {}

  /**
   * An operator on two operands of one type, but for the logical ones on scalars.
   *
   * @param contracts whether a sum may be fused with a product that is its operand
   */
  record Binary(CType type, Operator operator, Expr left, Expr right, boolean contracts)
      implements Expr {}

  /** {@code ?:}, by components if the condition is a vector. */
  record Choice(CType type, Expr condition, Expr then, Expr otherwise) implements Expr {}

  /** A vector from numbers and shorter vectors. */
  record Compose(CType type, List<Expr> pieces) implements Expr {}

  /** GNU C's statements in brackets, which no jump enters or leaves, and the last one's value. */
  record Statements(CType type, Stmt.Block block, Expr value) implements Expr {}

  /** Something that no target can run. It is an error only in a kernel that reaches it. */
  record Refusal(CType type, Diagnostic reason) implements Expr {}

  /** The comma operator. */
  record Sequence(CType type, Expr first, Expr second) implements Expr {}

  /** What an assignment does with its target's old value. */
  enum Update {
    /** Nothing. */
    PLAIN,
    /** The new value has it as {@link Old}. */
    COMPOUND,
    /** It is the result too. */
    POSTFIX
  }

  /** An assignment of any kind, or an increment. */
  record Assign(CType type, Expr target, Expr value, Update update, Token at) implements Expr {}

  /** What the target of the innermost compound assignment held. */
  record Old(CType type) implements Expr {}

  /** A call, made once for each of {@code lanes} components. */
  record Call(CType type, Routine routine, List<Expr> arguments, int lanes, Token at)
      implements Expr {}

  /** A call of {@code __builtin_NAME}, from which the library is built. */
  record Primitive(CType type, String name, List<Expr> arguments, Token at) implements Expr {}

  /** A call of {@code printf}, with its numbers as longs and doubles. */
  record Print(CType type, PrintFormat format, List<Expr> numbers, Token at) implements Expr {}
}
