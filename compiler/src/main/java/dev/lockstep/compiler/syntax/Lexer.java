package dev.lockstep.compiler.syntax;

import dev.lockstep.core.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Splits a source into lines of tokens. A backslash joins two lines, and so does a comment that
 * spans them.
 */
public final class Lexer {
  private static final Set<String> LONG_PUNCTUATION =
      Set.of(
          "<<=", ">>=", "...", "->", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||",
          "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "##");
  private static final String PUNCTUATION = "[](){}.&*+-~!/%<>^|?:;=,#";
  private static final String SECOND_CHARACTERS = "<>=.+-&|#";

  private final Source source;

  /** Whether the tokens are kept, or only counted. */
  private final boolean keeps;

  private int count;
  private final List<List<Token>> lines = new ArrayList<>();
  private List<Token> tokens = new ArrayList<>();
  private @Nullable Token openComment;

  /** The joined lines that are being read, and where in them each line of the file begins. */
  private String text = "";

  private final List<Integer> starts = new ArrayList<>();
  private int firstLine;
  private int part;

  private Lexer(Source source, boolean keeps) {
    this.source = source;
    this.keeps = keeps;
  }

  /** Returns the lines that have tokens. */
  public static List<List<Token>> lines(Source source) {
    // Too many tokens would fill the heap before the limit stopped them.
    if (source.text().length() > Macros.MAX_TOKENS) {
      new Lexer(source, false).all();
    }
    return new Lexer(source, true).all();
  }

  private List<List<Token>> all() {
    for (int line = 1; line <= source.lineCount(); line += starts.size()) {
      join(line);
      split();
    }
    if (openComment != null) {
      throw openComment.error("syntax", "unterminated /* comment");
    }
    return lines;
  }

  private void join(int line) {
    firstLine = line;
    part = 0;
    starts.clear();
    StringBuilder joined = new StringBuilder();
    for (boolean continued = true; continued; ) {
      int next = line + starts.size();
      String piece = source.line(next).stripTrailing();
      continued = piece.endsWith("\\") && next < source.lineCount();
      starts.add(joined.length());
      joined.append(piece, 0, piece.length() - (continued ? 1 : 0));
    }
    text = joined.toString();
  }

  private void split() {
    boolean spaced = true;
    for (int at = 0; at < text.length(); ) {
      char c = text.charAt(at);
      if (openComment != null) {
        int close = text.indexOf("*/", at);
        openComment = close < 0 ? openComment : null;
        at = close < 0 ? text.length() : close + 2;
      } else if (Character.isWhitespace(c) || c == '\u00a0') {
        at++;
      } else if (c == '/' && charAt(at + 1) == '/') {
        break;
      } else if (c == '/' && charAt(at + 1) == '*') {
        openComment = token(Token.Kind.STRAY, at, at + 2, true);
        at += 2;
      } else {
        Token token = read(at, spaced);
        Macros.checkCount(++count, token);
        if (keeps) {
          tokens.add(token);
        }
        at += token.text().length();
        spaced = false;
        continue;
      }
      spaced = true;
    }
    if (openComment == null && !tokens.isEmpty()) {
      lines.add(tokens);
      tokens = new ArrayList<>();
    }
  }

  private char charAt(int index) {
    return index < text.length() ? text.charAt(index) : '\0';
  }

  private static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  private static boolean isInName(char c) {
    return c == '_' || c == '$' || Character.isLetterOrDigit(c);
  }

  private Token read(int start, boolean spaced) {
    char c = text.charAt(start);
    int end = start + 1;
    if (isDigit(c) || (c == '.' && isDigit(charAt(end)))) {
      while (isInName(charAt(end))
          || charAt(end) == '.'
          || ("+-".indexOf(charAt(end)) >= 0 && "eEpP".indexOf(charAt(end - 1)) >= 0)) {
        end++;
      }
      return token(Token.Kind.NUMBER, start, end, spaced);
    }
    if (isInName(c)) {
      while (isInName(charAt(end))) {
        end++;
      }
      return token(Token.Kind.NAME, start, end, spaced);
    }
    if (c == '"' || c == '\'') {
      while (end < text.length() && text.charAt(end) != c) {
        end += text.charAt(end) == '\\' ? 2 : 1;
      }
      return end < text.length()
          ? token(c == '"' ? Token.Kind.STRING : Token.Kind.CHARACTER, start, end + 1, spaced)
          : token(Token.Kind.STRAY, start, start + 1, spaced);
    }
    for (int length = 3; length > 1 && SECOND_CHARACTERS.indexOf(charAt(end)) >= 0; length--) {
      if (start + length <= text.length()
          && LONG_PUNCTUATION.contains(text.substring(start, start + length))) {
        return token(Token.Kind.PUNCTUATION, start, start + length, spaced);
      }
    }
    return token(
        PUNCTUATION.indexOf(c) >= 0 ? Token.Kind.PUNCTUATION : Token.Kind.STRAY,
        start,
        end,
        spaced);
  }

  private Token token(Token.Kind kind, int start, int end, boolean spaced) {
    while (part + 1 < starts.size() && starts.get(part + 1) <= start) {
      part++;
    }
    int base = starts.get(part);
    return new Token(
        kind,
        text.substring(start, end),
        source,
        firstLine + part,
        start - base,
        end - base,
        spaced,
        null);
  }
}
