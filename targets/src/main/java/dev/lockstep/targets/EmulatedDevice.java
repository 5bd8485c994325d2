package dev.lockstep.targets;

import dev.lockstep.compiler.ir.Arithmetic;
import dev.lockstep.core.Traceable;
import java.util.LinkedHashMap;
import java.util.SequencedMap;
import java.util.function.Consumer;

/** A machine that is emulated. It has its own arithmetic, and counts what its launches cost. */
public abstract class EmulatedDevice implements Device {
  private Consumer<Traceable> listener = _ -> {};
  private Cost cost = Cost.NONE;

  /**
   * What launches took.
   *
   * @param cycles of the machine's clock
   * @param hostBytes what the host copied to and from the machine's memory
   */
  public record Cost(long cycles, long hostBytes) {
    public static final Cost NONE = new Cost(0, 0);

    public Cost plus(Cost other) {
      return new Cost(cycles + other.cycles, hostBytes + other.hostBytes);
    }
  }

  /** Returns the arithmetic under which the interpreter gives this machine's results. */
  public abstract Arithmetic arithmetic();

  /** Returns the cost of all launches so far. */
  public final Cost cost() {
    return cost;
  }

  /** Shows a listener the machine whenever its inputs and program are loaded, before it runs. */
  public final void onLaunch(Consumer<Traceable> other) {
    listener = other;
  }

  /** Is called by the target's kernels with a machine that is about to run. */
  public final void show(Traceable machine) {
    listener.accept(machine);
  }

  /** Is called by the target's kernels with what a run has cost. */
  public final void charge(Cost more) {
    cost = cost.plus(more);
  }

  /** Returns counts of all launches so far that only this machine has, by their JSON names. */
  public SequencedMap<String, Number> counts() {
    return new LinkedHashMap<>();
  }
}
