package dev.lockstep.imagine.check;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.imagine.isa.Microcode;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Holds microcode to its machine's rules. It shares nothing with the scheduler. */
public final class Checker {
  /** The most findings in each of the two groups of rules. */
  public static final int MAX_FINDINGS = 50;

  private Checker() {}

  /** Checks what decides whether the machine can run it: buses, ports, latencies and loops. */
  public static List<Diagnostic> hardware(Microcode code) {
    Findings findings = new Findings();
    code.instructions().forEach(instruction -> Buses.check(instruction, findings));
    new Pipelines(code, findings).check();
    return findings.all();
  }

  /** Checks that the names of variables and the comments tell the truth. */
  public static List<Diagnostic> annotations(Microcode code) {
    Findings findings = new Findings();
    new Annotations(code, findings).check();
    return findings.all();
  }

  /** Checks everything, and gives the findings in the order of their lines. */
  public static List<Diagnostic> check(Microcode code) {
    return Stream.concat(hardware(code).stream(), annotations(code).stream())
        .sorted(Comparator.comparingInt(finding -> finding.span().line()))
        .toList();
  }
}
