package dev.lockstep.mncore2.isa;

import java.util.HexFormat;

/**
 * {@code d set}: fills memory.
 *
 * @param text the statement as written
 * @param payload long words; an access of one word takes the upper half of one
 */
public record DebugSet(String text, DebugRange range, long[] payload) implements Statement {
  /** Returns the statement with its payload in the plain form, as the vendor's assembler does. */
  @Override
  public String asmLine() {
    String[] parts = text.split("[#!]", 2);
    String code = parts[0].stripTrailing();
    int start = code.length();
    while (start > 0 && !Character.isWhitespace(code.charAt(start - 1))) {
      start--;
    }
    StringBuilder line = new StringBuilder(code.substring(0, start));
    for (long word : payload) {
      line.append(HexFormat.of().withUpperCase().toHexDigits(word));
    }
    return line.append(text, code.length(), text.length()).toString();
  }
}
