package dev.lockstep.imagine.check;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.imagine.isa.Program;
import java.util.List;

/** Holds microcode to its machine's rules. It shares nothing with the scheduler. */
public final class Checker {
  private Checker() {}

  /** Checks what decides whether the machine can run it: buses, ports, latencies and loops. */
  public static List<Diagnostic> hardware(Program code) {
    Breaches breaches = new Breaches();
    code.instructions().forEach(instruction -> Buses.check(instruction, breaches));
    new Pipelines(code, breaches).check();
    return breaches.all();
  }

  /** Checks that the names of variables and the comments tell the truth. */
  public static List<Diagnostic> annotations(Program code) {
    Breaches breaches = new Breaches();
    new Annotations(code, breaches).check();
    return breaches.all();
  }

  public static Findings check(Program code) {
    return new Findings(hardware(code), code.instructions().size()).with(annotations(code));
  }
}
