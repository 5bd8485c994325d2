package dev.lockstep.core;

/**
 * A part of one line of a file.
 *
 * @param line the number of the line from 1, or 0 for the file as a whole
 * @param text the whole line
 * @param start the index in {@code text} of the first character
 * @param end the index after the last character
 */
public record Span(String file, int line, String text, int start, int end) {
  /** Stands for a file as a whole. */
  public static Span ofFile(String file) {
    return new Span(file, 0, "", 0, 0);
  }

  /** Returns {@code file:line:column}, the form that editors and terminals follow. */
  public String position() {
    return line == 0 ? file : file + ":" + line + ":" + (start + 1);
  }
}
