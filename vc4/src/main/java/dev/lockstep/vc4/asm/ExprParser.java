package dev.lockstep.vc4.asm;

import dev.lockstep.core.Cursor;
import dev.lockstep.core.Span;
import dev.lockstep.vc4.isa.Chip;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Parses the expressions of one line by precedence climbing. */
final class ExprParser {
  private static final int MAX_NESTING = 100;

  private final Cursor in;
  private final Symbols symbols;
  private final Ledger ledger;
  private int nesting;

  /** An operator that was read, but binds too loosely for the level that read it. */
  private @Nullable Operator pending;

  /** Where the last operand ended, before the blanks and the operator after it. */
  private int end;

  ExprParser(Cursor in, Symbols symbols, Ledger ledger) {
    this.in = in;
    this.symbols = symbols;
    this.ledger = ledger;
  }

  static boolean isNamePart(char c) {
    return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '_' || (c >= 'A' && c <= 'Z');
  }

  /** Reads letters, digits and underscores, if any. */
  static String word(Cursor in) {
    int start = in.position();
    while (isNamePart(in.peek())) {
      in.next();
    }
    return in.since(start);
  }

  Symbol symbol(String what) {
    in.skipBlanks();
    if (in.atDigit() || !isNamePart(in.peek())) {
      throw in.error(in.position(), "syntax", "expected " + what);
    }
    return symbols.named(word(in));
  }

  boolean accept(char expected) {
    in.skipBlanks();
    return in.accept(expected);
  }

  /** Reads one or more expressions with commas between them. */
  List<Expr> list() {
    List<Expr> items = new ArrayList<>(3);
    do {
      items.add(expression());
    } while (accept(','));
    return items;
  }

  Expr expression() {
    return binary(1);
  }

  private Expr binary(int loosest) {
    in.skipBlanks();
    int start = in.position();
    Expr left = operand();
    pending = operator();
    while (pending != null && pending.precedence >= loosest) {
      Operator operator = pending;
      Expr right = binary(operator.precedence + 1);
      left = new Expr.Binary(span(start), operator, left, right);
    }
    return left;
  }

  private Span span(int start) {
    Span span = in.span(start);
    return span.end() == end ? span : new Span(span.file(), span.line(), span.text(), start, end);
  }

  private @Nullable Operator operator() {
    if (atEndOfOperand()) {
      return null;
    }
    for (Operator operator : Operator.ALL) {
      if (operator.symbol.charAt(0) == in.peek() && in.accept(operator.symbol)) {
        return operator;
      }
    }
    return null;
  }

  private boolean atEndOfOperand() {
    return !in.skipBlanks() || in.peek() == ',' || in.peek() == ';' || in.peek() == ')';
  }

  private Expr operand() {
    in.skipBlanks();
    int start = in.position();
    if (++nesting > MAX_NESTING) {
      throw in.error(start, "limit", "the expression nests more than " + MAX_NESTING + " deep");
    }
    Expr operand = primary(start);
    end = operand.span().end();
    Suffixes suffixes = suffixes();
    nesting--;
    return suffixes.isEmpty() ? operand : new Expr.Suffixed(span(start), operand, suffixes);
  }

  Suffixes suffixes() {
    Suffixes suffixes = Suffixes.NONE;
    while (accept('.')) {
      int start = in.position();
      String name = word(in);
      suffixes = suffixes.and(Suffixes.parse(name, in.span(start)), in.span(start));
      end = in.position();
    }
    return suffixes;
  }

  private Expr primary(int start) {
    if (in.atDigit()) {
      Value number = number(start);
      return new Expr.Literal(in.span(start), number);
    }
    if (in.accept("r:") || in.accept(':')) {
      return labelOrRawRegister(start);
    }
    if (isNamePart(in.peek())) {
      return named(start);
    }
    char first = in.next();
    return switch (first) {
      case '(' -> {
        Expr inner = expression();
        in.expect(')');
        yield new Expr.Prefix(in.span(start), "+", inner);
      }
      case '[' -> {
        List<Expr> lanes = closedBy(']');
        if (lanes.size() != Chip.LANES) {
          throw in.error(
              start, "syntax", "expected a value for each of the 16 lanes, not " + lanes.size());
        }
        yield new Expr.PerLane(in.span(start), lanes);
      }
      case '-', '+', '~', '!' -> {
        Span sign = in.span(start);
        yield (first == '-' && (atEndOfOperand() || in.peek() == '.'))
            ? new Expr.Literal(sign, Value.Reg.NOTHING)
            : prefix(start, String.valueOf(first));
      }
      default -> throw in.error(start, "syntax", "expected a number, register, label or name");
    };
  }

  private Expr prefix(int start, String operator) {
    Expr operand = operand();
    return new Expr.Prefix(span(start), operator, operand);
  }

  private List<Expr> closedBy(char bracket) {
    if (accept(bracket)) {
      return List.of();
    }
    List<Expr> items = list();
    in.expect(bracket);
    return items;
  }

  private Expr labelOrRawRegister(int start) {
    if (in.accept('[')) {
      List<Expr> fields = closedBy(']');
      if (fields.size() < 2 || fields.size() > 4) {
        throw in.error(start, "syntax", "a raw register has 2 to 4 fields");
      }
      return new Expr.RawRegister(in.span(start), fields);
    }
    String name = word(in);
    if (name.isEmpty()) {
      throw in.error(start, "syntax", "expected a label after the colon");
    }
    return new Expr.LabelName(in.span(start), name);
  }

  private Expr named(int start) {
    Symbol symbol = symbols.named(word(in));
    Span name = in.span(start);
    if (atEndOfOperand()) {
      return new Expr.Name(name, symbol);
    }
    // `exp` and `log` are registers too, unless an operand clearly follows.
    if (symbol.binding() == null
        && symbol.function == null
        && Builtins.has(symbol.name)
        && (symbol.register == null || in.peek() == '(' || isNamePart(in.peek()))) {
      return prefix(start, symbol.name);
    }
    if (in.accept('(')) {
      List<Expr> arguments = closedBy(')');
      return new Expr.Call(in.span(start), symbol, arguments);
    }
    return new Expr.Name(name, symbol);
  }

  private Value number(int start) {
    int radix = in.radixPrefix();
    Value number = radix == 10 ? decimal(start) : new Value.Int(in.digits(radix, "a number"));
    if (!word(in).isEmpty()) {
      throw in.error(start, "syntax", "`" + in.since(start) + "` is not a number");
    }
    return number;
  }

  private Value decimal(int start) {
    skipDigits();
    if (in.peek() == '.' || in.peek() == 'e' || in.peek() == 'E') {
      in.accept('.');
      skipDigits();
      if (in.accept('e') || in.accept('E')) {
        in.accept(in.peek() == '-' ? '-' : '+');
        in.digits(10, "an exponent");
      }
      return new Value.Real(Double.parseDouble(in.since(start)));
    }
    String digits = in.since(start);
    try {
      long value = Long.parseUnsignedLong(digits);
      if (digits.charAt(0) == '0' && value > 7) {
        ledger.warn(in.span(start), "octal", "this is decimal, as in vc4asm: octal is 0o17");
      }
      return new Value.Int(value);
    } catch (NumberFormatException _) {
      throw in.error(start, "range", "the number does not fit 64 bits");
    }
  }

  private void skipDigits() {
    while (in.atDigit()) {
      in.next();
    }
  }
}
