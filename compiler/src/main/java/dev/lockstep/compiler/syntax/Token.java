package dev.lockstep.compiler.syntax;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Source;
import dev.lockstep.core.Span;
import org.jspecify.annotations.Nullable;

/**
 * A token of OpenCL C.
 *
 * @param spaced whether a blank comes before it
 * @param site the name of the outermost macro that it came out of, where the user wrote that
 */
public record Token(
    Kind kind,
    String text,
    Source source,
    int line,
    int start,
    int end,
    boolean spaced,
    @Nullable Token site) {
  /** The kinds of token. */
  public enum Kind {
    NAME,
    NUMBER,
    CHARACTER,
    STRING,
    PUNCTUATION,
    /** A character that begins no token. It is an error only in code that is compiled. */
    STRAY,
    /** {@code #pragma OPENCL FP_CONTRACT}, with its setting for a text. */
    CONTRACTION,
    /** A macro's name inside its own expansion, which is never expanded. */
    FROZEN,
    /** The end of a macro's expansion, of a line or of the input. */
    END
  }

  public boolean is(String spelling) {
    return text.equals(spelling) && kind != Kind.END;
  }

  public boolean isName() {
    return kind == Kind.NAME || kind == Kind.FROZEN;
  }

  /** Returns another token at the same place. */
  public Token as(Kind otherKind, String otherText) {
    return new Token(otherKind, otherText, source, line, start, end, spaced, site);
  }

  /** Returns an empty token just after this one. */
  public Token after() {
    return new Token(Kind.END, "", source, line, end, end, false, site);
  }

  Token from(Token macro, boolean withSpace) {
    return new Token(kind, text, source, line, start, end, withSpace, macro.written());
  }

  Token spacedLike(Token other) {
    return new Token(kind, text, source, line, start, end, other.spaced, site);
  }

  /** Returns the token that the user wrote for it. */
  Token written() {
    return site == null ? this : site;
  }

  /** Returns the place where the user wrote it, or the macro that it came out of. */
  public Span span() {
    return written().spelling();
  }

  private Span spelling() {
    return line > source.lineCount() ? source.at(line) : source.at(line, start, end);
  }

  public Diagnostic diagnostic(String rule, String message) {
    Diagnostic error = Diagnostic.error(span(), rule, message);
    return site == null
        ? error
        : error.withNote(spelling(), "expanded from macro '" + site.text + "'");
  }

  public InputException error(String rule, String message) {
    return new InputException(diagnostic(rule, message));
  }
}
