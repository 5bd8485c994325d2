package dev.lockstep.vc4.asm;

import dev.lockstep.core.Cursor;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.Diagnostics;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Source;
import dev.lockstep.core.Span;
import dev.lockstep.vc4.isa.Program;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads words written as C numbers: two of 8 hex digits, the low one first, or one of 16. Comments
 * and lines of prose above the first number are skipped.
 */
public final class HexListing {
  private static final int HALF_DIGITS = 8;

  /** Text with this in it is damaged code, and no title. */
  private static final String LISTED_NUMBER = "(?i).*x[0-9a-f]{8}\\s*,.*";

  private final Source source;
  private final boolean wide;
  private final LongStream.Builder words = LongStream.builder();
  private final List<Span> spans = new ArrayList<>();
  private boolean started;
  private @Nullable Span openComment;
  private @Nullable Span lowAt;
  private long low;

  /** A number that lacks digits and has nothing after it. In the middle, that is its spelling. */
  private @Nullable Span unfinished;

  /** The first word whose halves are on different lines. */
  private @Nullable Span straddling;

  private HexListing(Source source, boolean wide) {
    this.source = source;
    this.wide = wide;
  }

  /**
   * Reads a listing.
   *
   * @throws InputException if it has no words, other text among them, or ends within one
   */
  public static Program read(Source source) {
    return read(source, false);
  }

  /** Reads a listing in which, if it is {@code wide}, even a short number is a whole word. */
  public static Program read(Source source, boolean wide) {
    HexListing listing = new HexListing(source, wide);
    Diagnostics errors = new Diagnostics();
    for (int line = 1; line <= source.lineCount() && !errors.isFull(); line++) {
      try {
        listing.readLine(line);
      } catch (InputException mistake) {
        mistake.diagnostics().forEach(errors::add);
      }
    }
    errors.throwIfAny();
    return listing.finish();
  }

  private void readLine(int line) {
    Cursor in = new Cursor(source, line, 0, source.line(line).length());
    while (in.skipBlanks()) {
      int start = in.position();
      if (openComment != null) {
        in.until("*");
        in.next();
        openComment = in.accept('/') ? null : openComment;
      } else if (in.accept("/*")) {
        openComment = in.span(start);
      } else if (in.accept("0x") || in.accept("0X")) {
        number(in, start);
      } else if (in.accept("//") || in.accept('#')) {
        return;
      } else if (!started) {
        skipTitle(in, start);
      } else if (in.accept(',') || in.accept('}') || in.accept(';')) {
        unfinished = null;
      } else {
        in.until(" \t,");
        throw in.error(start, "syntax", "expected a number such as 0x009e7000, or a comment");
      }
    }
  }

  /** Skips a line of prose, or a C declaration up to its brace. */
  private static void skipTitle(Cursor in, int start) {
    if (in.until("{").matches(LISTED_NUMBER)) {
      throw in.error(start, "syntax", "expected a title without numbers, or a line of numbers");
    }
    in.accept('{');
  }

  private void number(Cursor in, int start) {
    started = true;
    long value = in.digits(16, "hex digits");
    int digits = in.position() - start - 2;
    Span at = in.span(start);
    boolean whole = wide || digits > HALF_DIGITS;
    unfinished = digits == (whole ? 2 : 1) * HALF_DIGITS ? null : at;
    if (whole && !wide && (lowAt != null || digits != 2 * HALF_DIGITS)) {
      throw in.error(start, "range", "a word is two numbers of up to 8 hex digits, or one of 16");
    }
    if (!whole && lowAt == null) {
      low = value;
      lowAt = at;
      return;
    }
    if (spans.size() == Programs.MAX_WORDS) {
      throw in.error(start, "limit", Programs.TOO_LONG);
    }
    words.add(whole ? value : (value << Integer.SIZE) | low);
    Span first = lowAt == null ? at : lowAt;
    spans.add(first.line() == at.line() ? source.at(at.line(), first.start(), at.end()) : first);
    straddling = (straddling == null && first.line() != at.line()) ? first : straddling;
    lowAt = null;
  }

  private Program finish() {
    if (openComment != null) {
      throw Mistake.at(openComment, "cut", "the file is cut: this comment does not end");
    }
    if (lowAt != null) {
      Diagnostic cut =
          Diagnostic.error(lowAt, "cut", "the file is cut: this word lacks its high half");
      throw new InputException(
          (straddling == null || straddling.equals(spans.getFirst()))
              ? cut
              : cut.withNote(straddling, "or a number is missing here"));
    }
    if (unfinished != null) {
      throw Mistake.at(unfinished, "cut", "the file is cut: this number lacks some of its digits");
    }
    if (spans.isEmpty()) {
      throw Mistake.at(
          Span.ofFile(source.name()), "empty", "no line starts with a number such as 0x009e7000");
    }
    return new Program(words.build().toArray(), spans, Map.of());
  }
}
