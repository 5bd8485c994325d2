package dev.lockstep.studio.debug;

import dev.lockstep.core.Traceable;
import java.util.List;
import java.util.function.Supplier;

/**
 * A machine that a target has loaded with a kernel.
 *
 * @param results runs the whole launch apart from it, and gives what that prints and computes
 */
public record Launched(Traceable machine, Supplier<List<String>> results) {
  public Debuggee shownBy(Display display) {
    return new Debuggee(machine, display, List.of(), results);
  }
}
