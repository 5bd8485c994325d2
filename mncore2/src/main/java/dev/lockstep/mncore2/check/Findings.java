package dev.lockstep.mncore2.check;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.mncore2.isa.Program;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * What can be said of a legal program without running it.
 *
 * @param warnings what passes on the emulator and may fail on the hardware or on other data, in the
 *     order of the lines
 */
public record Findings(
    List<Diagnostic> warnings,
    int steps,
    int moves,
    List<Occupancy> occupancy,
    List<NopAdvice> nops) {
  static final String UNWRITTEN = "never-written";
  static final String UNUSED = "never-used";
  static final String EARLY_READ = "read-before-wait";
  static final String EARLY_WRITE = "write-before-wait";
  static final String WAIT = "wait";

  public static Findings of(Subject subject) {
    Program own = new Program(subject.own());
    String file = own.entries().isEmpty() ? "" : own.entries().getFirst().source().name();
    List<Diagnostic> warnings =
        Stream.concat(Dataflow.warnings(subject).stream(), TransferRaces.warnings(subject).stream())
            .sorted(
                Comparator.comparing((Diagnostic warning) -> !warning.span().file().equals(file))
                    .thenComparingInt(warning -> warning.span().line()))
            .toList();
    return new Findings(
        warnings, own.peWords(), own.mvWords(), Occupancy.of(own.entries()), NopAdvice.of(subject));
  }

  /** Tells whether a program touches memory that an MV may still be working on. */
  public static boolean hasRace(Subject subject) {
    return TransferRaces.warnings(subject).stream()
        .anyMatch(warning -> !warning.rule().equals(WAIT));
  }

  /** Returns the unit or port that needs the most steps. */
  public Occupancy bottleneck() {
    return Collections.max(occupancy, Comparator.comparingInt(Occupancy::least));
  }

  /**
   * Returns a number of lines that these instructions need, however they are ordered and packed.
   */
  public int lowerBound() {
    return bottleneck().least() + moves;
  }
}
