package dev.lockstep.core;

/** Reads one line, or a part of it, from left to right. Its errors point at the place. */
public final class Cursor {
  private final Source source;
  private final int line;
  private final String text;
  private final int end;
  private int position;

  /** Covers the characters of a line from {@code start} to before {@code end}. */
  public Cursor(Source source, int line, int start, int end) {
    this.source = source;
    this.line = line;
    this.text = source.line(line);
    this.position = start;
    this.end = end;
  }

  /** Covers a text of one line, such as a command-line argument. */
  public static Cursor over(String name, String text) {
    Source source = Source.of(name, text.replace('\n', ' ').replace('\r', ' ') + " ");
    return new Cursor(source, 1, 0, source.line(1).length());
  }

  public int position() {
    return position;
  }

  /** Returns the next character, or NUL at the end. */
  public char peek() {
    return position < end ? text.charAt(position) : '\0';
  }

  public boolean atEnd() {
    return position >= end;
  }

  public boolean atDigit() {
    return peek() >= '0' && peek() <= '9';
  }

  /** Tells whether a token ends here: at a blank, a semicolon or the end. */
  public boolean atBreak() {
    return atEnd() || peek() == ';' || isBlank(peek());
  }

  private static boolean isBlank(char c) {
    return c == ' ' || ((c < ' ' || c > '~') && (Character.isWhitespace(c) || c == '\u00a0'));
  }

  /** Skips blanks, and tells whether anything follows. */
  public boolean skipBlanks() {
    while (isBlank(peek())) {
      position++;
    }
    return !atEnd();
  }

  public char next() {
    char c = peek();
    position = Math.min(end, position + 1);
    return c;
  }

  public boolean accept(char expected) {
    boolean found = peek() == expected;
    position += found ? 1 : 0;
    return found;
  }

  public boolean accept(String expected) {
    boolean found =
        peek() == expected.charAt(0)
            && position + expected.length() <= end
            && text.startsWith(expected, position);
    position += found ? expected.length() : 0;
    return found;
  }

  /** Accepts a letter only if it is a whole token. */
  public boolean acceptToken(char letter) {
    if (!accept(letter)) {
      return false;
    }
    boolean alone = atBreak();
    position -= alone ? 0 : 1;
    return alone;
  }

  public void expect(char expected) {
    if (!accept(expected)) {
      throw error(position, "syntax", "expected `" + expected + "`");
    }
  }

  /** Ends a token, which must be over here. */
  public void expectBreak(String what) {
    if (!atBreak()) {
      int start = position;
      String rest = token();
      throw error(start, "syntax", "unexpected `" + rest + "` in " + what);
    }
  }

  /** Ends a statement, which must be over here. */
  public void expectEnd(String what) {
    if (skipBlanks()) {
      int start = position;
      position = end;
      throw error(start, "syntax", "unexpected text after " + what);
    }
  }

  /** Reads up to the next break. */
  public String token() {
    int start = position;
    while (!atBreak()) {
      position++;
    }
    return since(start);
  }

  /** Reads ASCII letters and digits. */
  public String name() {
    int start = position;
    while (atDigit() || ((peek() | 0x20) >= 'a' && (peek() | 0x20) <= 'z')) {
      position++;
    }
    return since(start);
  }

  /** Reads up to the first of the given characters, or to the end. */
  public String until(String stops) {
    int start = position;
    while (!atEnd() && stops.indexOf(peek()) < 0) {
      position++;
    }
    return since(start);
  }

  public String since(int start) {
    return text.substring(start, position);
  }

  /** Reads a number below {@code limit}: decimal, or with the prefix 0b, 0o or 0x. */
  public int number(String what, int limit) {
    int start = position;
    return (int) below(start, digits(radixPrefix(), what), what, limit);
  }

  /** Reads a number below {@code limit} in a given radix, with no prefix. */
  public int number(int radix, String what, int limit) {
    int start = position;
    return (int) below(start, digits(radix, what), what, limit);
  }

  /** Reads the prefix of a number, if it has one, and returns the radix. */
  public int radixPrefix() {
    if (peek() != '0') {
      return 10;
    }
    return (accept("0x") || accept("0X")) ? 16 : accept("0b") ? 2 : accept("0o") ? 8 : 10;
  }

  private long below(int start, long value, String what, int limit) {
    if (Long.compareUnsigned(value, limit) >= 0) {
      throw error(
          start, "range", what + " must be at most " + (limit - 1) + ", not " + since(start));
    }
    return value;
  }

  /** Reads an unsigned 64-bit number. */
  public long digits(int radix, String what) {
    int start = position;
    long value = 0;
    boolean overflow = false;
    for (int digit = digit(radix); digit >= 0; digit = digit(radix)) {
      long scaled = value * radix;
      // The cheap test first: testcases are mostly numbers, and are read before the JIT is warm.
      overflow |=
          (value >>> 59) != 0
              && (Math.unsignedMultiplyHigh(value, radix) != 0
                  || Long.compareUnsigned(scaled + digit, scaled) < 0);
      value = scaled + digit;
      position++;
    }
    if (position == start) {
      throw error(start, "syntax", "expected " + what);
    }
    if (overflow) {
      throw error(start, "range", what + " is too large");
    }
    return value;
  }

  /** Reads binary digits into a word as {@link BitField} lays it out, and counts them all. */
  public int binary(long[] word) {
    int start = position;
    long bits = 0;
    int count = 0;
    for (; start + count < end && (text.charAt(start + count) | 1) == '1'; count++) {
      bits = (bits << 1) | (text.charAt(start + count) & 1);
      word[Math.min(count / Long.SIZE, word.length - 1)] = bits << ~count;
    }
    position += count;
    return count;
  }

  /** Reads exactly two hex digits, or fails with the message for the text from {@code start}. */
  public int hexByte(int start, String message) {
    int value = 0;
    for (int i = 0; i < 2; i++, position++) {
      if (digit(16) < 0) {
        throw error(start, "syntax", message);
      }
      value = value * 16 + digit(16);
    }
    return value;
  }

  /** Returns the value of the next character as a digit, or -1. */
  public int digit(int radix) {
    char c = peek();
    int value = c <= '9' ? c - '0' : (c | 0x20) >= 'a' ? (c | 0x20) - 'a' + 10 : -1;
    return (value >= 0 && value < radix) ? value : -1;
  }

  /** Returns the span from {@code start} to here. */
  public Span span(int start) {
    return span(start, position);
  }

  public Span span(int start, int stop) {
    return new Span(source.name(), line, text, start, stop);
  }

  /** Makes an error that points at the text from {@code start} to here. */
  public InputException error(int start, String rule, String message) {
    return new InputException(Diagnostic.error(span(start), rule, message));
  }
}
