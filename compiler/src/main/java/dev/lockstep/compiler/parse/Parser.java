package dev.lockstep.compiler.parse;

import dev.lockstep.compiler.ir.Space;
import dev.lockstep.compiler.syntax.Preprocessor;
import dev.lockstep.compiler.syntax.Token;
import dev.lockstep.compiler.tree.Basic;
import dev.lockstep.compiler.tree.CType;
import dev.lockstep.compiler.tree.Qualified;
import dev.lockstep.compiler.tree.Routine;
import dev.lockstep.compiler.tree.Stmt;
import dev.lockstep.compiler.tree.Struct;
import dev.lockstep.compiler.tree.Symbol;
import dev.lockstep.compiler.tree.Variable;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.Diagnostics;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Source;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Parses a translation unit into a typed tree. It holds what the parsers of types, expressions,
 * initializers and statements share, and reads declarations itself.
 */
public final class Parser {
  final Tokens in;
  final Scopes scopes;
  final Library library;
  final TypeParser types;
  final ExpressionParser expressions;
  final boolean inLibrary;

  /** The state of {@code #pragma OPENCL FP_CONTRACT}. */
  boolean contracts;

  private final Diagnostics diagnostics = new Diagnostics();
  private final List<Routine> defined = new ArrayList<>();

  Parser(List<Token> tokens, Library library, Map<String, Symbol> names, Dialect dialect) {
    this.library = library;
    in = new Tokens(tokens);
    scopes = new Scopes(names);
    inLibrary = dialect == Dialect.LIBRARY;
    contracts = !inLibrary;
    types = new TypeParser(this, in, scopes);
    expressions = new ExpressionParser(this, in, scopes, dialect == Dialect.CONDITION);
  }

  /** What is being parsed. */
  enum Dialect {
    PROGRAM,
    /** Primitives may be called, and a pointer may point into any address space. */
    LIBRARY,
    /** The expression of an {@code #if}, in which all integers are long. */
    CONDITION
  }

  /**
   * Preprocesses and parses some sources as one, and returns the functions that they define.
   *
   * @throws InputException with every mistake found
   */
  public static List<Routine> parse(List<Source> sources, List<Path> includePath) {
    Preprocessor preprocessor = LibraryText.preprocessor(includePath);
    List<Token> tokens = new ArrayList<>();
    sources.forEach(source -> tokens.addAll(preprocessor.read(source)));
    return tokens.isEmpty()
        ? List.of()
        : new Parser(tokens, new Library(), Map.of(), Dialect.PROGRAM).unit();
  }

  /** Evaluates the expression of an {@code #if}. */
  static boolean condition(List<Token> tokens) {
    Parser parser = new Parser(tokens, new Library(), Map.of(), Dialect.CONDITION);
    boolean holds = parser.expressions.constant() != 0;
    if (!parser.in.atEnd()) {
      throw parser
          .in
          .peek()
          .error(
              "preprocessor",
              "token is not a valid binary operator in a preprocessor subexpression");
    }
    return holds;
  }

  /** unit = {declaration | function}. */
  List<Routine> unit() {
    while (!in.atEnd() && !isFull()) {
      recovering(
          () -> {
            if (!pragma() && !in.accept(";")) {
              declaration(null);
            }
          });
    }
    diagnostics.throwIfAny();
    return defined;
  }

  boolean isFull() {
    return diagnostics.isFull();
  }

  void report(InputException mistake) {
    for (Diagnostic error : mistake.diagnostics()) {
      diagnostics.add(error);
    }
  }

  void recovering(Runnable rule) {
    int start = in.position();
    try {
      rule.run();
    } catch (InputException mistake) {
      report(mistake);
      in.recover(start);
    }
  }

  boolean pragma() {
    boolean found = in.peek().kind() == Token.Kind.CONTRACTION;
    contracts = found ? !in.next().is("OFF") : contracts;
    return found;
  }

  /**
   * declaration = specifiers [declarator ["=" initializer] {"," declarator ["=" initializer]}] ";".
   */
  List<Stmt> declaration(@Nullable StatementParser function) {
    TypeParser.Specifiers specifiers = types.specifiers();
    List<Stmt> statements = new ArrayList<>();
    for (boolean more = !in.at(";"); more; more = in.accept(",")) {
      TypeParser.Declarator declarator = types.declarator(specifiers);
      Token name = declarator.required(in);
      List<Variable> parameters = declarator.parameters();
      if (specifiers.has("typedef")) {
        alias(name, declarator);
      } else if (parameters == null) {
        variable(name, declarator.type(), specifiers, function).ifPresent(statements::add);
      } else if (function == null && in.at("{")) {
        define(
            name,
            routine(name, declarator, parameters),
            parameters,
            specifiers,
            declarator.attributes());
        return statements;
      } else {
        routine(name, declarator, parameters);
      }
    }
    in.expect(";", function == null ? "after top level declarator" : "at end of declaration");
    return statements;
  }

  private void alias(Token name, TypeParser.Declarator declarator) {
    if (declarator.parameters() != null) {
      throw name.error("type", "function types are not allowed in OpenCL C");
    }
    if (declarator.type().type() instanceof Struct struct) {
      struct.christen(name.text());
    }
    scopes.declare(name, new Symbol.Alias(declarator.type()));
  }

  private Routine routine(Token name, TypeParser.Declarator declarator, List<Variable> parameters) {
    Routine routine = new Routine(name, declarator.type().type(), parameters, inLibrary);
    List<Routine> overloads = inLibrary ? new ArrayList<>() : scopes.overloads(name);
    for (Routine earlier : overloads) {
      boolean same = earlier.parameterTypes().equals(routine.parameterTypes());
      if (same && earlier.returned().equals(routine.returned())) {
        return earlier;
      }
      if (same || !declarator.attributes().has("overloadable")) {
        throw new InputException(
            name.diagnostic("redefinition", "conflicting types for '" + name.text() + "'")
                .withNote(earlier.name().span(), "previous declaration is here"));
      }
    }
    overloads.add(routine);
    return routine;
  }

  private void define(
      Token name,
      Routine routine,
      List<Variable> parameters,
      TypeParser.Specifiers specifiers,
      Attributes attributes) {
    if (routine.body() != null) {
      throw new InputException(
          name.diagnostic("redefinition", "redefinition of '" + name.text() + "'")
              .withNote(routine.name().span(), "previous definition is here"));
    }
    boolean isKernel = specifiers.has("kernel");
    if (isKernel) {
      checkKernel(routine, parameters);
    }
    Variable result = new Variable(name, Qualified.plain(routine.returned()));
    Stmt.Block body = new StatementParser(this, result, isKernel).body(parameters);
    routine.define(
        name, parameters, new Routine.Body(body, result, isKernel, attributes.groupSize()));
    defined.add(routine);
  }

  private void checkKernel(Routine kernel, List<Variable> parameters) {
    if (kernel.returned() != Basic.VOID) {
      report(kernel.name().error("type", "kernel must have void return type"));
    }
    for (Variable parameter : parameters) {
      CType type = parameter.type().type();
      if (type instanceof CType.Pointer(Qualified target) && target.space() == Space.PRIVATE) {
        report(
            parameter
                .name()
                .error(
                    "type",
                    "pointer arguments to kernel functions must reside in '__global', '__constant' or '__local' address space"));
      } else if (type == Basic.BOOL || type.component() == Basic.HALF) {
        report(
            parameter
                .name()
                .error("type", "'" + type + "' cannot be used as the type of a kernel parameter"));
      }
    }
  }

  private Optional<Stmt> variable(
      Token name,
      Qualified written,
      TypeParser.Specifiers specifiers,
      @Nullable StatementParser function) {
    boolean lasting = function == null || specifiers.has("static");
    Qualified type =
        (lasting && written.isConst() && written.space() == Space.PRIVATE)
            ? written.in(Space.CONSTANT)
            : written;
    Variable variable = new Variable(name, type);
    scopes.declare(name, variable);
    if (type.space() == Space.GLOBAL || (lasting && type.space() != Space.CONSTANT)) {
      throw name.error(
          "type",
          lasting
              ? "program scope variable must reside in constant address space"
              : "function scope variable cannot be declared in global address space");
    }
    if (type.space() == Space.LOCAL && (function == null || !function.isKernel() || in.at("="))) {
      throw name.error(
          "type",
          in.at("=")
              ? "'__local' variable cannot have an initializer"
              : "non-kernel function variable cannot be declared in local address space");
    }
    boolean initialized = in.accept("=");
    List<Stmt.Initial> initials =
        initialized ? new InitializerParser(this).parse(variable) : List.of();
    if (variable.type().type().bytes() == 0) {
      throw name.error("type", "variable has incomplete type '" + type.type() + "'");
    }
    if (initialized
        && type.isReadOnly()
        && type.type().isArithmetic()
        && initials.size() == 1
        && initials.getFirst().value().type().equals(type.type())) {
      variable.setValue(initials.getFirst().value());
    }
    if (type.space() == Space.CONSTANT) {
      if (!initialized) {
        throw name.error("type", "variable in constant address space must be initialized");
      }
      variable.setContents(InitializerParser.image(variable, initials));
    }
    return type.space() == Space.PRIVATE
        ? Optional.of(new Stmt.Declare(variable, initials))
        : Optional.empty();
  }
}
