package dev.lockstep.targets.mncore2.pack;

import dev.lockstep.mncore2.isa.Program;

/**
 * A packed program.
 *
 * @param text commented VSM
 * @param program its words, which have passed the assembler's checks
 */
public record Packed(String text, Program program) {
  /** Returns its score: the number of PE words and MV words. */
  public int lines() {
    return program.entries().size();
  }
}
