package dev.lockstep.targets;

import dev.lockstep.compiler.ir.Arithmetic;
import dev.lockstep.core.Traceable;
import java.util.LinkedHashMap;
import java.util.SequencedMap;
import java.util.function.Consumer;

/** A machine that is emulated. It has its own arithmetic, and counts what its launches cost. */
public interface EmulatedDevice extends Device {
  /**
   * What launches took.
   *
   * @param cycles of the machine's clock
   * @param hostBytes what the host copied to and from the machine's memory
   */
  record Cost(long cycles, long hostBytes) {
    public static final Cost NONE = new Cost(0, 0);

    public Cost plus(Cost other) {
      return new Cost(cycles + other.cycles, hostBytes + other.hostBytes);
    }
  }

  /** Returns the arithmetic under which the interpreter gives this machine's results. */
  Arithmetic arithmetic();

  /** Returns the cost of all launches so far. */
  Cost cost();

  /** Shows a listener the machine whenever its inputs and program are loaded, before it runs. */
  void onLaunch(Consumer<Traceable> listener);

  /** Returns counts of all launches so far that only this machine has, by their JSON names. */
  default SequencedMap<String, Number> counts() {
    return new LinkedHashMap<>();
  }
}
