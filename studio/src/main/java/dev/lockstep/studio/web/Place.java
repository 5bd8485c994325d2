package dev.lockstep.studio.web;

import dev.lockstep.core.Span;

/** A {@link Span} as the page knows it: its file is named from the folder. */
record Place(String file, int line, int start, int end, String text) {
  private static final int LONGEST_TEXT = 300;

  static Place of(Span span, Folder folder) {
    String text = span.text().strip();
    return new Place(
        folder.shorten(span.file()),
        span.line(),
        span.start(),
        span.end(),
        text.substring(0, Math.min(text.length(), LONGEST_TEXT)));
  }
}
