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
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Parses a translation unit into a typed tree. It holds what the parsers of types, expressions,
 * initializers and statements share, and reads declarations itself.
 */
public final class Parser {
  /** The most bytes in all of a program's constants. */
  private static final int MAX_CONSTANT_BYTES = 1 << 26;

  /** Parsing stops after so many errors that follow from others. */
  private static final int MAX_HIDDEN = 200;

  final Tokens in;
  final Scopes scopes;
  final Library library;
  final TypeParser types;
  final ExpressionParser expressions;
  final boolean inLibrary;

  /** The state of {@code #pragma OPENCL FP_CONTRACT}. */
  boolean contracts;

  /** What {@code __func__} holds. */
  String functionName = "";

  private final Diagnostics diagnostics = new Diagnostics();
  private final List<Routine> defined = new ArrayList<>();

  /** The names in what was skipped after a mistake, which may have declared them. */
  private final Set<String> skipped = new HashSet<>();

  private int hidden;
  private long constantBytes;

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
  public static List<Routine> parse(
      List<Source> sources, List<Path> includePath, boolean hasDoubles) {
    Preprocessor preprocessor = LibraryText.preprocessor(includePath);
    List<Token> tokens = new ArrayList<>();
    if (!hasDoubles) {
      tokens.addAll(preprocessor.read(Source.of("<target>", "#undef cl_khr_fp64")));
    }
    sources.forEach(source -> tokens.addAll(preprocessor.read(source)));
    if (!hasDoubles) {
      SinglePrecision.rewrite(tokens);
    }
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
            if (in.at("}")) {
              throw in.peek().error("syntax", "extraneous closing brace ('}')");
            }
            if (!pragma() && !in.accept(";")) {
              declaration(null);
            }
          });
    }
    diagnostics.throwIfAny();
    return defined;
  }

  boolean isFull() {
    return diagnostics.isFull() || hidden > MAX_HIDDEN;
  }

  void report(InputException mistake) {
    for (Diagnostic error : mistake.diagnostics()) {
      // A message about an unknown name has it first among what it quotes.
      if (!error.rule().equals("undeclared")
          || !skipped.contains(error.message().split("'", 3)[1])) {
        diagnostics.add(error);
      } else {
        hidden++;
      }
    }
  }

  void recovering(Runnable rule) {
    int start = in.position();
    try {
      rule.run();
    } catch (InputException mistake) {
      report(mistake);
      in.recover(start).forEach(token -> skipped.add(token.text()));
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
    List<Stmt> statements = new ArrayList<>();
    if (in.at("_Static_assert")) {
      staticAssertion();
      return statements;
    }
    TypeParser.Specifiers specifiers = types.specifiers();
    for (boolean more = !in.at(";"); more; more = in.accept(",")) {
      TypeParser.Declarator declarator = types.declarator(specifiers);
      Token name = declarator.required(in);
      List<Variable> parameters = declarator.parameters();
      if (specifiers.has("typedef")) {
        alias(name, declarator);
      } else if (parameters == null) {
        variable(name, declarator.type(), specifiers, function).ifPresent(statements::add);
      } else if (in.at("{")) {
        if (function != null) {
          throw in.peek().error("syntax", "function definition is not allowed here");
        }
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

  /** static assertion = "_Static_assert" "(" constant "," strings ")" ";". */
  private void staticAssertion() {
    Token at = in.next();
    in.expect("(");
    boolean holds = expressions.constant() != 0;
    in.expect(",");
    String reason = Literals.text(Literals.string(in));
    in.expect(")");
    if (!holds) {
      throw at.error("type", "static assertion failed: " + reason);
    }
    in.expect(";");
  }

  private void alias(Token name, TypeParser.Declarator declarator) {
    if (declarator.parameters() != null) {
      throw name.error("type", "function types are not allowed in OpenCL C");
    }
    if (declarator.type().type() instanceof Struct struct) {
      struct.christen(name.text());
    }
    scopes.declare(name, new Symbol.Alias(declarator.type(), declarator.alignment()));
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
    functionName = name.text();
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
    if (specifiers.has("extern") && !in.at("=")) {
      // With no linker, only a definition in this program can give the name a meaning.
      return Optional.empty();
    }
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
          function == null
              ? "program scope variable must reside in constant address space"
              : lasting
                  ? "variables in function scope cannot be declared static"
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
      constant(variable, initials);
    }
    return type.space() == Space.PRIVATE
        ? Optional.of(new Stmt.Declare(variable, initials))
        : Optional.empty();
  }

  private void constant(Variable variable, List<Stmt.Initial> initials) {
    if (initials.isEmpty()) {
      throw variable.name().error("type", "variable in constant address space must be initialized");
    }
    constantBytes += variable.type().type().bytes();
    if (constantBytes > MAX_CONSTANT_BYTES) {
      throw variable
          .name()
          .error("limit", "a program's constants have at most " + MAX_CONSTANT_BYTES + " bytes");
    }
    variable.setContents(InitializerParser.image(variable, initials));
  }
}
