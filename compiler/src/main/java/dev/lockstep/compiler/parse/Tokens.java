package dev.lockstep.compiler.parse;

import dev.lockstep.compiler.syntax.Token;
import dev.lockstep.core.InputException;
import java.util.List;
import java.util.function.Supplier;

/** The tokens that a parser reads, and how deeply it is nested in them. */
final class Tokens {
  /** The deepest nesting of brackets, statements and operators. */
  static final int MAX_NESTING = 1024;

  private final List<Token> tokens;
  private final Token end;
  private int position;
  private int nesting;

  Tokens(List<Token> tokens) {
    this.tokens = tokens;
    end = tokens.getLast().after();
  }

  Token peek() {
    return peek(0);
  }

  Token peek(int ahead) {
    return position + ahead < tokens.size() ? tokens.get(position + ahead) : end;
  }

  Token next() {
    Token token = peek();
    position += atEnd() ? 0 : 1;
    return token;
  }

  boolean atEnd() {
    return position == tokens.size();
  }

  int position() {
    return position;
  }

  boolean at(String text) {
    return peek().is(text);
  }

  boolean accept(String text) {
    boolean found = at(text);
    position += found ? 1 : 0;
    return found;
  }

  Token expect(String text) {
    return expect(text, "");
  }

  /**
   * A missing semicolon is blamed on the end of what is before it, which may be on an earlier line.
   */
  Token expect(String text, String context) {
    if (at(text)) {
      return next();
    }
    Token blamed =
        (text.equals(";") && position > 0 && peek().kind() != Token.Kind.STRAY)
            ? peek(-1).after()
            : peek();
    throw unexpected(blamed, ("'" + text + "' " + context).strip());
  }

  Token name() {
    if (!peek().isName() || StatementParser.isKeyword(peek())) {
      throw unexpected(peek(), "identifier");
    }
    return next();
  }

  static InputException unexpected(Token token, String wanted) {
    if (token.kind() != Token.Kind.STRAY) {
      return token.error("syntax", "expected " + wanted);
    }
    boolean isQuote = token.is("\"") || token.is("'");
    return token.error(
        "syntax",
        isQuote
            ? "missing terminating " + token.text() + " character"
            : "unexpected character <U+%04X>".formatted(token.text().codePointAt(0)));
  }

  <T> T nested(Supplier<T> rule) {
    if (nesting == MAX_NESTING) {
      throw peek()
          .error(
              "limit",
              "brackets, statements and operators are nested more than " + MAX_NESTING + " deep");
    }
    nesting++;
    try {
      return rule.get();
    } finally {
      nesting--;
    }
  }

  /** Skips up to the bracket that closes the one just read. */
  void skipBracketed() {
    for (int depth = 1; depth > 0 && !atEnd(); next()) {
      depth += at("(") ? 1 : at(")") ? -1 : 0;
    }
  }

  /** After an error in the statement or declaration from {@code start}, skips it and returns it. */
  List<Token> recover(int start) {
    int failure = position;
    position = start;
    int braces = 0;
    int brackets = 0;
    while (!atEnd() && !(braces == 0 && at("}") && position > start)) {
      Token token = next();
      braces += token.is("{") ? 1 : token.is("}") ? -1 : 0;
      brackets += token.is("(") ? 1 : token.is(")") ? -1 : 0;
      boolean inFor = brackets > 0 && tokens.get(start).is("for");
      boolean isDeclared = peek().isName() && (peek(1).is(";") || peek(1).is(","));
      boolean goesOn = at(";") || at(")") || at(",") || (at("while") && tokens.get(start).is("do"));
      boolean ends = token.is(";") ? !inFor : token.is("}") && !goesOn && !isDeclared;
      if (ends && braces <= 0 && position >= failure && !at("else")) {
        break;
      }
    }
    return tokens.subList(start, position);
  }
}
