package dev.lockstep.core;

/** The most instructions that an emulator runs before it takes a program to be endless. */
public record RunLimit(long instructions) {
  public static final RunLimit NONE = new RunLimit(Long.MAX_VALUE);

  /** Reports that some part of a machine has come to the limit, at the line that it would run. */
  public Diagnostic reached(Span place, String runner) {
    String message = runner + " is still running at the limit of " + instructions + " instructions";
    return Diagnostic.error(place, "instruction-limit", message)
        .withFix("if this loop does end, raise the limit with --max-instructions");
  }
}
