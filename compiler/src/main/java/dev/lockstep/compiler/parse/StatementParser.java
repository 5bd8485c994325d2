package dev.lockstep.compiler.parse;

import dev.lockstep.compiler.syntax.Token;
import dev.lockstep.compiler.tree.Basic;
import dev.lockstep.compiler.tree.CType;
import dev.lockstep.compiler.tree.Expr;
import dev.lockstep.compiler.tree.Qualified;
import dev.lockstep.compiler.tree.Stmt;
import dev.lockstep.compiler.tree.Variable;
import dev.lockstep.core.InputException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Parses the body of one function. */
final class StatementParser {
  private static final Set<String> KEYWORDS =
      Set.of(
          "if",
          "else",
          "for",
          "while",
          "do",
          "switch",
          "case",
          "default",
          "break",
          "continue",
          "goto",
          "return");

  private final Parser parser;
  private final Tokens in;
  private final Variable result;
  private final boolean isKernel;
  private final Exit end = new Exit();
  private final Map<String, Stmt.Label> labels = new HashMap<>();
  private final Map<String, Token> gotos = new LinkedHashMap<>();
  private final Set<String> marked = new HashSet<>();
  private final Deque<Exit> breaks = new ArrayDeque<>();
  private final Deque<Exit> continues = new ArrayDeque<>();
  private final Deque<Cases> switches = new ArrayDeque<>();
  private @Nullable Expr lastReturned;

  /** The place just after a statement, and how many jumps go there. */
  private static final class Exit {
    final Stmt.Label label = new Stmt.Label(false);
    int jumps;

    Stmt jump() {
      jumps++;
      return new Stmt.Jump(label);
    }

    Stmt.Block after(List<Stmt> statements) {
      return new Stmt.Block(
          jumps == 0
              ? statements
              : Stream.concat(statements.stream(), Stream.of(new Stmt.Mark(label))).toList());
    }
  }

  private record Cases(CType type, Map<Long, Stmt.Label> values, List<Stmt.Label> defaults) {}

  StatementParser(Parser parser, Variable result, boolean isKernel) {
    this.parser = parser;
    this.result = result;
    this.isKernel = isKernel;
    in = parser.in;
  }

  static boolean isKeyword(Token token) {
    return KEYWORDS.contains(token.text());
  }

  boolean isKernel() {
    return isKernel;
  }

  Stmt.Block body(List<Variable> parameters) {
    List<Stmt> statements = closed(parameters);
    for (Variable parameter : parameters.reversed()) {
      CType type = parameter.type().type();
      if (Images.isImage(type)) {
        statements.addFirst(
            new Stmt.Evaluate(Images.refusal(type, type.toString(), parameter.name())));
      }
    }
    // The usual function returns once, at its end, and needs neither a jump nor memory for its
    // result.
    if (end.jumps == 1
        && lastReturned != null
        && !statements.isEmpty()
        && statements.getLast() instanceof Stmt.Jump jump
        && jump.label() == end.label) {
      statements.removeLast();
      statements.set(
          statements.size() - 1,
          new Stmt.Declare(result, List.of(new Stmt.Initial(0, lastReturned))));
      return new Stmt.Block(statements);
    }
    result.putInMemory();
    return end.after(List.of(new Stmt.Block(statements)));
  }

  /** Parses the block of {@code ({ ... })}, as if it were a function that cannot return. */
  static Expr expression(Parser parser) {
    Token at = parser.in.peek();
    StatementParser inner =
        new StatementParser(parser, new Variable(at, Qualified.plain(Basic.VOID)), false);
    List<Stmt> statements = inner.closed(List.of());
    if (inner.end.jumps > 0) {
      throw at.error("unsupported", "'return' cannot leave a statement expression");
    }
    Expr value = new Expr.Name(inner.result, at);
    if (!statements.isEmpty() && statements.getLast() instanceof Stmt.Evaluate last) {
      statements.removeLast();
      value = last.expression();
    }
    return new Expr.Statements(value.type(), new Stmt.Block(statements), value);
  }

  /** Parses a block that holds the labels of all its gotos. */
  private List<Stmt> closed(List<Variable> declared) {
    List<Stmt> statements = compound(declared);
    gotos.forEach(
        (name, at) -> {
          if (!marked.contains(name)) {
            parser.report(at.error("undeclared", "use of undeclared label '" + name + "'"));
          }
        });
    return statements;
  }

  /** compound = "{" {declaration | statement} "}". */
  private List<Stmt> compound(List<Variable> declared) {
    Token opening = in.expect("{");
    boolean contracts = parser.contracts;
    List<Stmt> statements =
        parser.scopes.inside(
            () -> {
              declared.forEach(variable -> parser.scopes.declare(variable.name(), variable));
              List<Stmt> found = new ArrayList<>();
              while (!in.at("}") && !in.atEnd() && !parser.isFull()) {
                parser.recovering(() -> statement(found));
              }
              return found;
            });
    parser.contracts = contracts;
    if (!in.accept("}") && !parser.isFull()) {
      parser.report(
          new InputException(
              in.peek()
                  .diagnostic("syntax", "expected '}'")
                  .withNote(opening.span(), "to match this '{'")));
    }
    return statements;
  }

  private Stmt.Block inner() {
    return in.nested(
        () ->
            parser.scopes.inside(
                () -> {
                  List<Stmt> statements = new ArrayList<>();
                  statement(statements);
                  return (statements.size() == 1
                          && statements.getFirst() instanceof Stmt.Block block)
                      ? block
                      : new Stmt.Block(statements);
                }));
  }

  /**
   * statement = {label ":"} attributes (compound | if | loop | switch | jump | declaration |
   * [expression] ";").
   */
  private void statement(List<Stmt> into) {
    while (in.at("case") || (in.peek().isName() && in.peek(1).is(":"))) {
      into.add(new Stmt.Mark(label(in.next())));
      in.expect(":");
      parser.scopes.putVariablesInMemory();
    }
    int unroll = new Attributes().read(parser).unroll();
    if (parser.pragma() || in.accept(";") || (in.at("}") && !into.isEmpty())) {
      return;
    }
    switch (in.peek().text()) {
      case "{" -> into.add(new Stmt.Block(in.nested(() -> compound(List.of()))));
      case "if" -> into.add(branch());
      case "for", "while", "do" -> into.add(parser.scopes.inside(() -> loop(in.next(), unroll)));
      case "switch" -> into.add(dispatch());
      case "break", "continue", "goto", "return" -> jump(in.next(), into);
      default -> simple(into);
    }
  }

  private void simple(List<Stmt> into) {
    if (parser.types.begins(in.peek())) {
      into.addAll(parser.declaration(this));
    } else if (!in.accept(";")) {
      into.add(new Stmt.Evaluate(Conversions.operand(parser.expressions.expression(), in.peek())));
      in.expect(";", "after expression");
    }
  }

  private Stmt.Label label(Token word) {
    if (!word.is("case") && !word.is("default")) {
      if (!marked.add(word.text())) {
        throw word.error("redefinition", "redefinition of label '" + word.text() + "'");
      }
      return named(word);
    }
    Cases cases = switches.peek();
    if (cases == null) {
      throw word.error("syntax", "'" + word.text() + "' statement not in switch statement");
    }
    Stmt.Label label = new Stmt.Label(true);
    if (word.is("default")) {
      cases.defaults().add(label);
    } else if (cases
            .values()
            .put(cases.type().cell().type().wrap(parser.expressions.constant()), label)
        != null) {
      throw word.error("redefinition", "duplicate case value");
    }
    if (cases.defaults().size() > 1) {
      cases.defaults().removeLast();
      throw word.error("redefinition", "multiple default labels in one switch");
    }
    return label;
  }

  private Stmt.Label named(Token name) {
    return labels.computeIfAbsent(name.text(), _ -> new Stmt.Label(true));
  }

  private Expr bracketed(Token word) {
    in.expect("(", "after '" + word.text() + "'");
    Expr test = Conversions.condition(parser.expressions.expression(), word);
    in.expect(")");
    return test;
  }

  /** if = "if" "(" expression ")" statement ["else" statement]. */
  private Stmt branch() {
    return new Stmt.If(
        bracketed(in.next()), inner(), in.accept("else") ? inner() : new Stmt.Block(List.of()));
  }

  private Stmt.Block inside(Deque<Exit> exits, Exit exit, Supplier<Stmt.Block> rule) {
    exits.push(exit);
    try {
      return rule.get();
    } finally {
      exits.pop();
    }
  }

  /**
   * loop = "for" "(" simple [expression] ";" [expression] ")" statement | "while" test statement |
   * "do" statement "while" test ";".
   */
  private Stmt loop(Token word, int unroll) {
    List<Stmt> statements = new ArrayList<>();
    Expr test = word.is("while") ? bracketed(word) : new Expr.Literal(Basic.INT, 1);
    Expr step = null;
    if (word.is("for")) {
      in.expect("(", "after 'for'");
      simple(statements);
      test = in.at(";") ? test : Conversions.condition(parser.expressions.expression(), word);
      in.expect(";", "in 'for' statement specifier");
      step = in.at(")") ? null : parser.expressions.expression();
      in.expect(")");
    }
    Exit out = new Exit();
    Exit onward = new Exit();
    Stmt.Block body = inside(breaks, out, () -> inside(continues, onward, this::inner));
    if (word.is("do")) {
      test = bracketed(in.expect("while", "in do/while loop"));
      in.expect(";", "after do/while statement");
    }
    statements.add(
        new Stmt.Loop(test, !word.is("do"), onward.after(List.of(body)), step, unroll, word));
    return out.after(statements);
  }

  /** switch = "switch" "(" expression ")" statement. */
  private Stmt dispatch() {
    Token word = in.next();
    Expr value = bracketed(word);
    if (!value.type().isIntegral()) {
      throw word.error(
          "type", "statement requires expression of integer type ('" + value.type() + "' invalid)");
    }
    Cases cases =
        new Cases(Conversions.promoted(value.type()), new LinkedHashMap<>(), new ArrayList<>());
    Exit out = new Exit();
    switches.push(cases);
    List<Stmt> statements;
    try {
      statements = new ArrayList<>(inside(breaks, out, this::inner).statements());
    } finally {
      switches.pop();
    }
    out.jumps++;
    statements.addFirst(
        new Stmt.Dispatch(
            Conversions.to(cases.type(), value),
            cases.values(),
            cases.defaults().isEmpty() ? out.label : cases.defaults().getFirst()));
    return out.after(statements);
  }

  /** jump = ("break" | "continue" | "goto" name | "return" [expression]) ";". */
  private void jump(Token word, List<Stmt> into) {
    if (word.is("goto")) {
      Token name = in.name();
      gotos.putIfAbsent(name.text(), name);
      parser.scopes.putVariablesInMemory();
      into.add(new Stmt.Jump(named(name)));
    } else if (word.is("return")) {
      returned(word, into);
      into.add(end.jump());
    } else {
      Exit exit = (word.is("break") ? breaks : continues).peek();
      if (exit == null) {
        throw word.error(
            "syntax",
            "'"
                + word.text()
                + "' statement not in loop"
                + (word.is("break") ? " or switch" : "")
                + " statement");
      }
      into.add(exit.jump());
    }
    in.expect(";", "after " + word.text() + " statement");
  }

  private void returned(Token word, List<Stmt> into) {
    CType type = result.type().type();
    Expr value = in.at(";") ? null : parser.expressions.expression();
    if ((type == Basic.VOID) != (value == null || value.type() == Basic.VOID)) {
      throw word.error(
          "type",
          (type == Basic.VOID
                  ? "void function '%s' should not return a value"
                  : "non-void function '%s' should return a value")
              .formatted(result.name().text()));
    }
    if (value != null && type != Basic.VOID) {
      lastReturned =
          Conversions.implicit(
              type,
              value,
              word,
              "returning '%2$s' from a function with incompatible result type '%1$s'");
      value =
          new Expr.Assign(type, new Expr.Name(result, word), lastReturned, Expr.Update.PLAIN, word);
    }
    if (value != null) {
      into.add(new Stmt.Evaluate(value));
    }
  }
}
