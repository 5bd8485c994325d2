package dev.lockstep.imagine.isa;

import dev.lockstep.core.Span;

/**
 * Instructions that repeat. With several stages, iterations overlap: pass p through the
 * instructions runs stage s of iteration p - s, if there is such an iteration.
 *
 * @param first the place of its first instruction in the {@link Program}
 * @param argument the count, the microcontroller register or the stream
 */
public record Loop(int first, int last, Control control, int argument, int stages, Span span) {
  /** What decides the number of iterations. Each is named as its field in a listing. */
  public enum Control {
    COUNT,
    /** A microcontroller register holds the count. */
    UCRF,
    /** As many as empty an input stream. */
    STREAM,
    /** One, and another while the latest {@link Opcode#TEST} held in any cluster. */
    WHILE
  }

  public int length() {
    return last - first + 1;
  }

  public boolean contains(int place) {
    return place >= first && place <= last;
  }
}
