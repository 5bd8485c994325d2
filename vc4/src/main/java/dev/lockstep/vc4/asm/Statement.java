package dev.lockstep.vc4.asm;

import dev.lockstep.core.Cursor;
import dev.lockstep.core.Source;
import dev.lockstep.core.Span;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A line, or a label at its start. It is parsed when it first runs and then kept: lines that never
 * run cost little, and may hold anything.
 */
final class Statement {
  /** A directive's arguments: as many of these as its form has. */
  record Arguments(List<Symbol> names, List<Expr> values, boolean hasParameters) {
    Symbol name() {
      return names.getFirst();
    }

    List<Symbol> parameters() {
      return names.subList(1, names.size());
    }

    Expr value() {
      return values.getFirst();
    }
  }

  /** An instruction, or a use of a macro. */
  record Phrase(Span span, Symbol name, Suffixes suffixes, List<Expr> operands) {}

  /** The phrases of a line, and whether a semicolon stands before and after them. */
  record Code(List<Phrase> phrases, boolean joinsPrevious, boolean joinsNext) {}

  final Directive directive;
  final Span span;

  /** The statements of the block that it opens. */
  List<Statement> body = List.of();

  /** The {@code .elseif} or {@code .else} that follows the block. */
  @Nullable Statement otherwise;

  /** Whether it is within a block. Lines outside run once, and a long file has many. */
  boolean mayRepeat;

  private final Source source;
  private final int argumentsAt;
  private @Nullable Arguments arguments;
  private @Nullable Code code;

  Statement(Directive directive, Source source, Span span, int argumentsAt) {
    this.directive = directive;
    this.source = source;
    this.span = span;
    this.argumentsAt = argumentsAt;
  }

  /** Returns what follows the directive's name, or the name of a label. */
  String text() {
    return span.text().substring(argumentsAt, span.end()).strip();
  }

  Cursor cursor() {
    return new Cursor(source, span.line(), argumentsAt, span.end());
  }

  Arguments arguments(Pass pass) {
    if (arguments == null) {
      Cursor in = cursor();
      ExprParser parser = new ExprParser(in, pass.symbols, pass.ledger);
      Arguments parsed =
          parse(directive == Directive.CODE ? Directive.Form.VALUE : directive.form, parser, in);
      in.expectEnd("the statement");
      arguments = parsed;
    }
    return arguments;
  }

  private static Arguments parse(Directive.Form form, ExprParser parser, Cursor in) {
    return switch (form) {
      case NOTHING, PATH -> new Arguments(List.of(), List.of(), false);
      case VALUE -> new Arguments(List.of(), List.of(parser.expression()), false);
      case VALUES -> new Arguments(List.of(), parser.list(), false);
      case NAME -> new Arguments(List.of(parser.symbol("a name")), List.of(), false);
      case NAMED_VALUE, NAMED_VALUES, DEFINITION, SIGNATURE -> parseNamed(form, parser, in);
    };
  }

  private static Arguments parseNamed(Directive.Form form, ExprParser parser, Cursor in) {
    List<Symbol> names = new ArrayList<>();
    names.add(parser.symbol("a name"));
    boolean signature = form == Directive.Form.SIGNATURE;
    boolean bracketed = (signature || form == Directive.Form.DEFINITION) && parser.accept('(');
    if (bracketed ? !parser.accept(')') : (signature && in.skipBlanks())) {
      in.accept(',');
      do {
        names.add(parser.symbol("a parameter"));
      } while (parser.accept(','));
      if (bracketed) {
        in.expect(')');
      }
    }
    if (signature) {
      return new Arguments(names, List.of(), true);
    }
    parser.accept(',');
    boolean several = form == Directive.Form.NAMED_VALUES;
    return new Arguments(names, several ? parser.list() : List.of(parser.expression()), bracketed);
  }

  Code code(Pass pass) {
    if (code != null) {
      return code;
    }
    Cursor in = cursor();
    ExprParser parser = new ExprParser(in, pass.symbols, pass.ledger);
    List<Phrase> phrases = new ArrayList<>(2);
    boolean joinsPrevious = parser.accept(';');
    boolean separated = true;
    while (separated && in.skipBlanks()) {
      phrases.add(phrase(parser, in));
      separated = parser.accept(';');
    }
    in.expectEnd("the operands");
    Code parsed = new Code(phrases, joinsPrevious, separated);
    code = mayRepeat ? parsed : null;
    return parsed;
  }

  private static Phrase phrase(ExprParser parser, Cursor in) {
    int start = in.position();
    Symbol name = parser.symbol("an instruction or a macro");
    Span span = in.span(start);
    Suffixes suffixes = parser.suffixes();
    boolean bare = !in.skipBlanks() || in.peek() == ';';
    return new Phrase(span, name, suffixes, bare ? List.of() : parser.list());
  }
}
