package dev.lockstep.mncore2.check;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.mncore2.isa.Program;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Looks at a whole program's data flow, races and nops. {@link HazardChecker} has passed it. */
public final class Checker {
  static final String UNWRITTEN = "never-written";
  static final String UNUSED = "never-used";
  static final String EARLY_READ = "read-before-wait";
  static final String EARLY_WRITE = "write-before-wait";
  static final String WAIT = "wait";

  private Checker() {}

  public static Findings check(Subject subject) {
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
}
