package dev.lockstep.vc4.isa;

import dev.lockstep.core.Span;
import java.util.List;
import java.util.Map;

/**
 * Machine words that are placed together, each with the line that it came from.
 *
 * @param words instructions and data; the low half of each comes first in memory
 * @param labels the byte offsets of named places
 */
public record Program(long[] words, List<Span> spans, Map<String, Integer> labels) {
  public int bytes() {
    return words.length * Chip.INSTRUCTION_BYTES;
  }
}
