package dev.lockstep.compiler.parse;

import dev.lockstep.compiler.ir.Space;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.compiler.lower.Lowering;
import dev.lockstep.compiler.syntax.Token;
import dev.lockstep.compiler.tree.Basic;
import dev.lockstep.compiler.tree.CType;
import dev.lockstep.compiler.tree.Expr;
import dev.lockstep.compiler.tree.Operator;
import dev.lockstep.compiler.tree.Qualified;
import dev.lockstep.compiler.tree.Routine;
import dev.lockstep.compiler.tree.Stmt;
import dev.lockstep.compiler.tree.Symbol;
import dev.lockstep.compiler.tree.Variable;
import java.util.ArrayList;
import java.util.List;

/** Parses expressions. Each method is a rule of the grammar. */
final class ExpressionParser {
  /** The most operators in a row, as in a long sum, which the tree nests too. */
  private static final int MAX_CHAIN = 20_000;

  private static final Expr ONE = new Expr.Literal(Basic.INT, 1);

  private final Parser parser;
  private final Tokens in;
  private final Scopes scopes;
  private final boolean allLong;

  ExpressionParser(Parser parser, Tokens in, Scopes scopes, boolean allLong) {
    this.parser = parser;
    this.in = in;
    this.scopes = scopes;
    this.allLong = allLong;
  }

  long constant() {
    return constant("expression is not an integer constant expression");
  }

  long constant(String complaint) {
    Token start = in.peek();
    Expr expr = conditional();
    List<Value> parts =
        (expr.type().isIntegral() && expr.type().isScalar())
            ? Lowering.constant(Conversions.to(Basic.LONG, expr), start)
            : null;
    if (parts == null) {
      throw start.error("type", complaint);
    }
    return parts.getFirst().bits();
  }

  private void limit(int chain) {
    if (chain > MAX_CHAIN) {
      throw in.peek()
          .error("limit", "an expression has more than " + MAX_CHAIN + " operators in a row");
    }
  }

  /** expression = assignment {"," assignment}. */
  Expr expression() {
    Expr expr = assignment();
    for (int chain = 0; in.at(","); limit(++chain)) {
      Token comma = in.next();
      Expr second = Conversions.operand(assignment(), comma);
      expr = new Expr.Sequence(second.type(), expr, second);
    }
    return expr;
  }

  /** assignment = conditional [("=" | operator "=") assignment]. */
  Expr assignment() {
    Expr left = conditional();
    Token sign = in.peek();
    if (sign.kind() != Token.Kind.PUNCTUATION || !sign.text().endsWith("=")) {
      return left;
    }
    in.next();
    Operator operator = Operator.spelled(sign.text().substring(0, sign.text().length() - 1));
    return Operators.assign(
        left,
        operator,
        in.nested(this::assignment),
        operator == null ? Expr.Update.PLAIN : Expr.Update.COMPOUND,
        sign,
        parser.contracts);
  }

  /** conditional = binary ["?" expression ":" conditional]. */
  private Expr conditional() {
    Expr test = binary(1);
    if (!in.at("?")) {
      return test;
    }
    Token at = in.next();
    Expr then = in.nested(this::expression);
    in.expect(":");
    return Operators.choice(test, then, in.nested(this::conditional), at);
  }

  /** binary = unary {operator unary}, of the operators that bind at least so tightly. */
  private Expr binary(int precedence) {
    Expr left = unary();
    for (int chain = 0; ; limit(++chain)) {
      Operator operator =
          in.peek().kind() == Token.Kind.PUNCTUATION ? Operator.spelled(in.peek().text()) : null;
      if (operator == null || operator.precedence() < precedence) {
        return left;
      }
      Token at = in.next();
      left =
          Operators.binary(operator, left, binary(operator.precedence() + 1), at, parser.contracts);
    }
  }

  /** unary = (sign | "(" type name ")") unary | ("sizeof" | "vec_step") measured | postfix. */
  private Expr unary() {
    Token sign = in.peek();
    if (sign.is("(") && parser.types.begins(in.peek(1))) {
      return in.nested(this::cast);
    }
    return switch (sign.text()) {
      case "+", "-", "~", "!" -> Operators.unary(sign, operand());
      case "*" -> Operators.pointee(operand(), sign);
      case "&" -> Operators.address(operand(), sign);
      case "++", "--" -> increment(operand(), sign, Expr.Update.COMPOUND);
      case "sizeof", "vec_step", "__alignof__", "__alignof", "_Alignof" -> measure(in.next());
      default -> postfix(primary());
    };
  }

  private Expr operand() {
    in.next();
    return in.nested(this::unary);
  }

  private static Expr increment(Expr target, Token sign, Expr.Update update) {
    return Operators.assign(
        target, sign.is("++") ? Operator.ADD : Operator.SUBTRACT, ONE, update, sign, false);
  }

  private Expr measure(Token word) {
    CType type = measured();
    if (type.bytes() == 0) {
      throw word.error(
          "type",
          "invalid application of '" + word.text() + "' to an incomplete type '" + type + "'");
    }
    return word.is("vec_step")
        ? new Expr.Literal(Basic.INT, type.lanes() == 3 ? 4 : type.lanes())
        : new Expr.Literal(Basic.ULONG, word.is("sizeof") ? type.bytes() : type.alignment());
  }

  /** measured = "(" type name ")" | unary. */
  CType measured() {
    if (!in.at("(") || !parser.types.begins(in.peek(1))) {
      return in.nested(this::unary).type();
    }
    return in.nested(this::bracketedType).type();
  }

  private Qualified bracketedType() {
    in.next();
    Qualified type = parser.types.typeName();
    in.expect(")");
    return type;
  }

  /** cast = "(" type name ")" (initializer | "(" arguments ")" | unary). */
  private Expr cast() {
    Token at = in.peek();
    Qualified type = bracketedType();
    if (in.at("{")) {
      Variable literal = new Variable(at.as(Token.Kind.NAME, "literal"), type.in(Space.PRIVATE));
      literal.putInMemory();
      List<Stmt.Initial> initials = new InitializerParser(parser).parse(literal);
      boolean isNumber =
          type.type().isArithmetic()
              && initials.size() == 1
              && initials.getFirst().value().type().equals(type.type());
      return postfix(
          (isNumber && scopes.isOutermost())
              ? initials.getFirst().value()
              : new Expr.Temporary(new Stmt.Declare(literal, initials), at));
    }
    if (type.type() instanceof CType.Vector vector && in.at("(") && !isBracketedType()) {
      return postfix(Operators.compose(vector, arguments(), at));
    }
    return Conversions.explicit(type.type(), unary(), at);
  }

  private boolean isBracketedType() {
    return parser.types.begins(in.peek(1));
  }

  /** postfix = primary {"[" expression "]" | "." name | "->" name | "++" | "--"}. */
  private Expr postfix(Expr primary) {
    Expr expr = primary;
    for (int chain = 0; ; limit(++chain)) {
      Token sign = in.peek();
      if (in.accept("[")) {
        expr = Operators.subscript(expr, in.nested(this::expression), sign);
        in.expect("]");
      } else if (in.accept(".")) {
        expr = Operators.member(expr, in.name());
      } else if (in.accept("->")) {
        if (!(Conversions.operand(expr, sign).type() instanceof CType.Pointer)) {
          throw sign.error(
              "type",
              "member reference type '"
                  + expr.type()
                  + "' is not a pointer; did you mean to use '.'?");
        }
        expr = Operators.member(Operators.pointee(expr, sign), in.name());
      } else if (in.accept("++") || in.accept("--")) {
        expr = increment(expr, sign, Expr.Update.POSTFIX);
      } else if (sign.is("(")) {
        throw sign.error(
            "type",
            "called object type '" + expr.type() + "' is not a function or function pointer");
      } else {
        return expr;
      }
    }
  }

  /** primary = number | character | strings | name ["(" arguments ")"] | "(" expression ")". */
  private Expr primary() {
    Token token = in.peek();
    if (in.accept("(")) {
      Expr inner =
          in.nested(
              () ->
                  in.at("{") && !scopes.isOutermost()
                      ? StatementParser.expression(parser)
                      : expression());
      in.expect(")");
      return inner;
    }
    return switch (token.kind()) {
      case NUMBER -> Literals.number(in.next(), allLong);
      case CHARACTER -> Literals.character(in.next());
      case STRING -> Literals.string(in);
      case NAME, FROZEN -> name(in.next());
      default -> throw Tokens.unexpected(token, "expression");
    };
  }

  private Expr name(Token name) {
    Symbol symbol = scopes.find(name.text());
    if (symbol instanceof Variable variable) {
      return new Expr.Name(variable, name);
    }
    if (symbol instanceof Symbol.Enumerator(int value)) {
      return new Expr.Literal(Basic.INT, value);
    }
    if (parser.types.begins(name) || StatementParser.isKeyword(name)) {
      throw Tokens.unexpected(name, "expression");
    }
    if (in.at("(")) {
      List<Expr> arguments = arguments();
      return symbol instanceof Symbol.Overloads(List<Routine> routines)
          ? Calls.declared(parser, routines, arguments, name)
          : Calls.builtIn(parser, arguments, name);
    }
    if (symbol != null) {
      throw name.error("type", "taking address of function is not allowed");
    }
    if (name.is("__func__")) {
      return Literals.string(
          new Tokens(List.of(name.as(Token.Kind.STRING, '"' + parser.functionName + '"'))));
    }
    if (name.is("true") || name.is("false")) {
      return new Expr.Literal(Basic.BOOL, name.is("true") ? 1 : 0);
    }
    Variable table = parser.inLibrary ? parser.library.table(name.text()) : null;
    if (table == null) {
      throw scopes.unknown(
          name,
          in.peek().isName() ? "unknown type name" : "use of undeclared identifier",
          List.of());
    }
    return new Expr.Name(table, name);
  }

  /** arguments = "(" [assignment {"," assignment}] ")". */
  private List<Expr> arguments() {
    in.expect("(");
    List<Expr> arguments = new ArrayList<>();
    for (boolean more = !in.at(")"); more; more = in.accept(",")) {
      arguments.add(in.nested(this::assignment));
    }
    in.expect(")");
    return arguments;
  }
}
