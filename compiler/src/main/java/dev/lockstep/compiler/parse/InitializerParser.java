package dev.lockstep.compiler.parse;

import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.ir.Value;
import dev.lockstep.compiler.lower.Lowering;
import dev.lockstep.compiler.syntax.Token;
import dev.lockstep.compiler.tree.Basic;
import dev.lockstep.compiler.tree.CType;
import dev.lockstep.compiler.tree.Expr;
import dev.lockstep.compiler.tree.Stmt;
import dev.lockstep.compiler.tree.Struct;
import dev.lockstep.compiler.tree.Variable;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Parses the initializer of one variable, with designators and with inner braces left out. */
final class InitializerParser {
  private static final String COMPLAINT =
      "initializing '%s' with an expression of incompatible type '%s'";

  private final Parser parser;
  private final Tokens in;
  private final List<Stmt.Initial> initials = new ArrayList<>();

  /** An expression that was read for an aggregate, and belongs to its first member. */
  private @Nullable Expr held;

  /** The length that an array of unknown length turns out to have. */
  private int length;

  InitializerParser(Parser parser) {
    this.parser = parser;
    in = parser.in;
  }

  /** Returns the bytes of a constant. */
  static byte[] image(Variable variable, List<Stmt.Initial> initials) {
    byte[] bytes = new byte[variable.type().type().bytes()];
    for (Stmt.Initial initial : initials) {
      List<Value> values = Lowering.constant(initial.value(), variable.name());
      if (values == null) {
        throw initial.value().type() instanceof CType.Pointer
            ? variable
                .name()
                .error("unsupported", "a constant cannot hold an address; keep an index instead")
            : variable.name().error("type", "initializer element is not a compile-time constant");
      }
      Iterator<Value> value = values.iterator();
      for (CType.Part part : initial.value().type().parts()) {
        part.cell()
            .write(
                MemorySegment.ofArray(bytes),
                (long) initial.offset() + part.offset(),
                value.next().bits());
      }
    }
    return bytes;
  }

  List<Stmt.Initial> parse(Variable variable) {
    CType type = variable.type().type();
    Token start = in.peek();
    if (type instanceof CType.Array && !in.at("{") && !atStringFor(type)) {
      throw start.error("type", "array initializer must be an initializer list");
    }
    if (in.at("{") || atStringFor(type)) {
      initializer(type, 0);
    } else {
      initials.add(
          new Stmt.Initial(
              0, Conversions.implicit(type, parser.expressions.assignment(), start, COMPLAINT)));
    }
    if (type instanceof CType.Array array && array.length() == 0) {
      variable.complete(TypeParser.array(array.element(), length, start));
    }
    if (initials.isEmpty()) {
      initials.add(new Stmt.Initial(0, new Expr.Literal(Basic.UCHAR, 0)));
    }
    return initials;
  }

  private boolean atStringFor(CType type) {
    return held == null
        && in.peek().kind() == Token.Kind.STRING
        && type instanceof CType.Array array
        && array.element().isIntegral()
        && array.element().bytes() == 1;
  }

  /** initializer = "{" members "}" | string | assignment. */
  private void initializer(CType type, int offset) {
    Token start = in.peek();
    if (atStringFor(type)) {
      string((CType.Array) type, offset);
    } else if (held == null && in.accept("{")) {
      in.nested(() -> braced(type, offset, start));
    } else if (type instanceof CType.Array) {
      members(type, offset, false);
    } else {
      Expr value = held != null ? held : parser.expressions.assignment();
      boolean whole =
          type.isScalar()
              || value.type().equals(type)
              || (value.type().lanes() > 1 && type.lanes() > 1);
      held = whole ? null : value;
      if (whole) {
        initials.add(new Stmt.Initial(offset, Conversions.implicit(type, value, start, COMPLAINT)));
      } else {
        members(type, offset, false);
      }
    }
  }

  private Token braced(CType type, int offset, Token opening) {
    if (type instanceof CType.Vector vector && !in.at("}")) {
      List<Expr> pieces = new ArrayList<>();
      do {
        pieces.add(parser.expressions.assignment());
      } while (in.accept(",") && !in.at("}"));
      for (int lanes = pieces.stream().mapToInt(piece -> piece.type().lanes()).sum();
          lanes < vector.lanes();
          lanes++) {
        pieces.add(new Expr.Literal(Basic.INT, 0));
      }
      initials.add(new Stmt.Initial(offset, Operators.compose(vector, pieces, opening)));
    } else if (!in.at("}") && (type.isScalar() || atStringFor(type))) {
      initializer(type, offset);
    } else if (!in.at("}")) {
      members(type, offset, true);
    }
    in.accept(",");
    return in.expect("}");
  }

  private void string(CType.Array type, int offset) {
    Token at = in.peek();
    byte[] bytes = requireNonNull(Literals.string(in).variable().contents());
    if (type.length() == 0) {
      length = bytes.length;
    } else if (bytes.length - 1 > type.length()) {
      throw at.error("type", "initializer-string for char array is too long");
    }
    for (int i = 0; i < bytes.length - 1; i++) {
      initials.add(new Stmt.Initial(offset + i, new Expr.Literal(Basic.CHAR, bytes[i])));
    }
  }

  private static int count(CType type) {
    if (type instanceof Struct struct) {
      return struct.fields().size();
    }
    if (type instanceof CType.Array array) {
      return array.length() > 0 ? array.length() : CType.MAX_BYTES / array.element().bytes();
    }
    return type.lanes() > 1 ? type.lanes() : 0;
  }

  private boolean isDesignator(int ahead) {
    return held == null && (in.peek(ahead).is(".") || in.peek(ahead).is("["));
  }

  /**
   * members = [designators "="] initializer {"," [designators "="] initializer}. Without braces, it
   * stops when the aggregate is full.
   */
  private void members(CType type, int offset, boolean braced) {
    for (int index = 0; ; ) {
      boolean designated = isDesignator(0);
      index = designated ? designator(type) : index;
      if (index >= count(type)) {
        throw in.peek().error("type", "excess elements in initializer of '" + type + "'");
      }
      member(type, offset, index, designated);
      index = (type instanceof Struct struct && struct.isUnion()) ? count(type) : index + 1;
      if (!in.at(",")
          || in.peek(1).is("}")
          || (!braced && (index == count(type) || isDesignator(1)))) {
        return;
      }
      in.next();
    }
  }

  private void member(CType type, int offset, int index, boolean designated) {
    CType inner;
    int start;
    if (type instanceof Struct struct) {
      inner = struct.fields().get(index).type().type();
      start = offset + struct.fields().get(index).offset();
    } else {
      inner =
          type instanceof CType.Array array ? array.element() : requireNonNull(type.component());
      start = offset + index * inner.bytes();
      length = type.bytes() == 0 ? Math.max(length, index + 1) : length;
    }
    if (designated && isDesignator(0)) {
      members(inner, start, false);
      return;
    }
    if (designated) {
      in.expect("=");
    }
    initializer(inner, start);
  }

  /**
   * designator = "[" constant "]" | "." name. One for a member of an anonymous member is left for
   * that.
   */
  private int designator(CType type) {
    Token sign = in.peek();
    if (type instanceof CType.Array && in.accept("[")) {
      long index = parser.expressions.constant();
      in.expect("]");
      return index < 0 ? Integer.MAX_VALUE : (int) Math.min(index, Integer.MAX_VALUE);
    }
    String name = in.peek(1).text();
    List<Struct.Field> fields =
        (type instanceof Struct struct && sign.is(".")) ? struct.fields() : List.of();
    for (int i = 0; i < fields.size(); i++) {
      if (fields.get(i).name().isEmpty()
          && ((Struct) fields.get(i).type().type()).find(name) != null) {
        return i;
      }
      if (fields.get(i).name().equals(name)) {
        in.next();
        in.name();
        return i;
      }
    }
    throw sign.error(
        "type", "designator '" + name + "' does not refer to any field in type '" + type + "'");
  }
}
