package dev.lockstep.compiler.parse;

import dev.lockstep.compiler.ir.PrintFormat;
import dev.lockstep.compiler.lower.Primitives;
import dev.lockstep.compiler.syntax.Token;
import dev.lockstep.compiler.tree.Basic;
import dev.lockstep.compiler.tree.CType;
import dev.lockstep.compiler.tree.Expr;
import dev.lockstep.compiler.tree.Qualified;
import dev.lockstep.compiler.tree.Routine;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;

/** Checks calls, and finds what they call. */
final class Calls {
  private static final String PRIMITIVE = "__builtin_";
  private static final String PASSING = "passing '%2$s' to parameter of incompatible type '%1$s'";

  private Calls() {}

  /**
   * Calls a function of the program: the overload that needs the fewest conversions. One with the
   * name of a built-in function takes only the calls that it fits exactly, or that the other does
   * not.
   */
  static Expr declared(Parser parser, List<Routine> overloads, List<Expr> arguments, Token at) {
    Routine routine =
        Collections.min(
            overloads, Comparator.comparingInt(candidate -> distance(candidate, arguments, at)));
    if (distance(routine, arguments, at) > 0
        && parser.library.fits(
            Template.Request.of(at.text(), parser.scopes), operands(arguments, at), at)) {
      return builtIn(parser, arguments, at);
    }
    List<CType> wanted = routine.parameterTypes();
    if (wanted.size() != arguments.size()) {
      throw new InputException(
          countError(at, wanted.size(), arguments.size())
              .withNote(routine.name().span(), "'" + at.text() + "' declared here"));
    }
    List<Expr> converted = new ArrayList<>();
    for (int i = 0; i < wanted.size(); i++) {
      converted.add(Conversions.implicit(wanted.get(i), arguments.get(i), at, PASSING));
    }
    return new Expr.Call(routine.returned(), routine, converted, 1, at);
  }

  private static List<Expr> operands(List<Expr> given, Token at) {
    return given.stream().map(argument -> Conversions.operand(argument, at)).toList();
  }

  static Diagnostic countError(Token at, int wanted, int given) {
    return at.diagnostic(
        "type",
        "too "
            + (given < wanted ? "few" : "many")
            + " arguments to function call, expected "
            + wanted
            + ", have "
            + given);
  }

  private static int distance(Routine routine, List<Expr> arguments, Token at) {
    List<CType> wanted = routine.parameterTypes();
    int distance = 0;
    for (int i = 0; i < arguments.size() || i < wanted.size(); i++) {
      if (wanted.size() != arguments.size()
          || !Conversions.isImplicit(wanted.get(i), Conversions.operand(arguments.get(i), at))) {
        return Integer.MAX_VALUE;
      }
      CType given = Conversions.operand(arguments.get(i), at).type();
      boolean same =
          (wanted.get(i) instanceof CType.Pointer a && given instanceof CType.Pointer b)
              ? a.target().type().equals(b.target().type())
              : wanted.get(i).equals(given);
      distance +=
          same
              ? 0
              : wanted.get(i).equals(Conversions.promoted(given)) ? 1 : 2 + wanted.get(i).lanes();
    }
    return distance;
  }

  /** Calls a function that the program does not declare. */
  static Expr builtIn(Parser parser, List<Expr> given, Token at) {
    String name = at.text();
    if (name.equals("printf")) {
      return print(given, at);
    }
    List<Expr> arguments = operands(given, at);
    Qualified reinterpreted =
        name.startsWith("as_") ? parser.scopes.type(name.substring("as_".length())) : null;
    if (reinterpreted != null || name.equals("__builtin_assume")) {
      if (arguments.size() != 1) {
        throw new InputException(countError(at, 1, arguments.size()));
      }
      return reinterpreted != null
          ? Operators.reinterpret(reinterpreted.type(), arguments.getFirst(), at)
          : new Expr.Primitive(
              Basic.VOID, "ASSUME", List.of(Conversions.condition(arguments.getFirst(), at)), at);
    }
    if (parser.inLibrary && name.startsWith(PRIMITIVE)) {
      String primitive = name.substring(PRIMITIVE.length()).toUpperCase(Locale.ROOT);
      return new Expr.Primitive(Primitives.type(primitive, arguments), primitive, arguments, at);
    }
    Expr call = Images.call(at, arguments);
    if (call == null) {
      call = parser.library.call(Template.Request.of(name, parser.scopes), arguments, at);
    }
    if (call == null) {
      throw parser.scopes.unknown(at, "use of undeclared identifier", LibraryText.publicNames());
    }
    return call;
  }

  private static Expr print(List<Expr> arguments, Token at) {
    String text = arguments.isEmpty() ? null : Literals.text(arguments.getFirst());
    PrintFormat format = text == null ? null : PrintFormat.parse(text);
    if (format == null) {
      throw at.error(
          "type",
          text == null
              ? "the format of 'printf' must be a string literal"
              : "invalid conversion specifier in the format");
    }
    Iterator<Expr> rest = arguments.subList(1, arguments.size()).iterator();
    List<PrintFormat.Piece> pieces = new ArrayList<>();
    List<Expr> numbers = new ArrayList<>();
    for (PrintFormat.Piece piece : format.pieces()) {
      if (piece.letter() != '%' && !rest.hasNext()) {
        throw at.error("type", "more '%' conversions than data arguments");
      }
      Expr shown = piece.letter() == '%' ? null : rest.next();
      String string = (shown != null && piece.letter() == 's') ? Literals.text(shown) : null;
      pieces.add(string == null ? piece : piece.showing(string));
      if (shown != null && string == null) {
        numbers.add(printed(piece, Conversions.operand(shown, at), at));
      }
    }
    return new Expr.Print(Basic.INT, new PrintFormat(pieces), numbers, at);
  }

  private static Expr printed(PrintFormat.Piece piece, Expr number, Token at) {
    CType type = number.type();
    boolean isReal = type.isArithmetic() && !type.isIntegral();
    if (piece.letter() == 's'
        || !(type.isArithmetic() || type.isScalar())
        || isReal != piece.isReal()
        || type.lanes() != piece.lanes()) {
      throw at.error(
          "type",
          "format specifies '%"
              + (piece.lanes() > 1 ? "v" + piece.lanes() : "")
              + piece.letter()
              + "' but the argument has type '"
              + type
              + "'");
    }
    return Conversions.to((isReal ? Basic.DOUBLE : Basic.LONG).times(type.lanes()), number);
  }
}
