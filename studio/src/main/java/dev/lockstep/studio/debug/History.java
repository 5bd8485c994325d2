package dev.lockstep.studio.debug;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Traceable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/**
 * Moves a machine to any step of its run. It keeps forks along the way, and reaches an earlier step
 * by running forwards from the fork before it. The run's length is learnt by running.
 */
public final class History {
  /** The end of a run that has not been seen to end. */
  public static final long UNKNOWN = Long.MAX_VALUE;

  public static final Duration FOR_EVER = Duration.ofNanos(Long.MAX_VALUE);

  /** The rest is for the few machines that are running, and for the collector to work in. */
  private static final long BUDGET_BYTES =
      Math.min(1200L << 20, Runtime.getRuntime().maxMemory() * 2 / 3);

  private static final int MOST_FORKS = 256;

  /** The least running time between two forks. Large states get more, being dearer to keep. */
  private static final long SPACING_NANOS = 10_000_000;

  private static final int BYTES_PER_NANOSECOND = 4;

  /** After a long way, a fork is left this many steps before the goal for the next steps back. */
  private static final int NEARBY = 32;

  /** Runs one step, and says what it found there. */
  public interface Probe<T> {
    Optional<T> step(Traceable machine);
  }

  /** The step, counted from 0, in which a probe found something, or else where it gave up. */
  public record Search<T>(long step, Optional<T> found) {}

  /** The machine after some steps, which took so long to run. It is only ever forked. */
  private record Fork(long step, long nanos, Traceable machine, long bytes) {
    Fork(long step, long nanos, Traceable machine) {
      this(step, nanos, machine, machine.footprint());
    }
  }

  private final int stride;
  private final BooleanSupplier stopped;
  private final List<Fork> forks = new ArrayList<>();
  private Fork nearby;

  /** Is ahead of all the others, and the only one that can meet a fault. */
  private final Traceable scout;

  private long reached;
  private long nanos;
  private long end = UNKNOWN;
  private List<Diagnostic> fault = List.of();

  /**
   * Takes a machine that has not run, and leaves it so.
   *
   * @param stride how many steps take a few milliseconds at most
   * @param stopped tells when the user has had enough of a long run or search
   */
  public History(Traceable start, int stride, BooleanSupplier stopped) {
    this.stride = stride;
    this.stopped = stopped;
    forks.add(new Fork(0, 0, start));
    nearby = new Fork(0, 0, start.fork());
    scout = start.fork();
  }

  /** Returns how many steps there are before the end or a fault, or {@link #UNKNOWN}. */
  public long end() {
    return end;
  }

  /** Returns how many steps are known to run. */
  public long reached() {
    return reached;
  }

  /** Returns why the machine stops at the end, if it fails there. */
  public List<Diagnostic> fault() {
    return fault;
  }

  /** Runs ahead to a step, the end, a stop, or for some time, whichever is first. */
  public void explore(long goal, Duration patience) {
    long began = nanos;
    while (reached < goal
        && end == UNKNOWN
        && !stopped.getAsBoolean()
        && nanos - began < patience.toNanos()) {
      long before = System.nanoTime();
      try {
        long steps = scout.run(stride);
        reached += steps;
        end = steps < stride ? reached : UNKNOWN;
      } catch (InputException failure) {
        locate(failure);
      }
      nanos += System.nanoTime() - before;
      if (end != UNKNOWN) {
        scout.discard();
      } else if (nanos - forks.getLast().nanos() > SPACING_NANOS) {
        keepFork();
      }
    }
  }

  /** A fault spoils the machine, so its step is found by going there again one at a time. */
  private void locate(InputException failure) {
    Traceable again = at(reached);
    try {
      while (again.step()) {
        reached++;
      }
    } catch (InputException _) {
      fault = failure.diagnostics();
    }
    again.discard();
    end = reached;
  }

  private void keepFork() {
    if (nanos - forks.getLast().nanos() < scout.footprint() / BYTES_PER_NANOSECOND) {
      return;
    }
    forks.add(new Fork(reached, nanos, scout.fork()));
    while (forks.size() > MOST_FORKS
        || (forks.size() > 2 && forks.stream().mapToLong(Fork::bytes).sum() > BUDGET_BYTES)) {
      // The one goes whose neighbours are closest together.
      int needless =
          IntStream.range(1, forks.size() - 1)
              .boxed()
              .min(
                  Comparator.comparingLong(
                      i -> forks.get(i + 1).nanos() - forks.get(i - 1).nanos()))
              .orElseThrow();
      forks.remove(needless).machine().discard();
    }
  }

  private Fork atOrBefore(long step) {
    return forks.reversed().stream().filter(fork -> fork.step() <= step).findFirst().orElseThrow();
  }

  /**
   * Returns a machine for the caller to discard, after a number of steps that have been reached.
   */
  public Traceable at(long step) {
    Fork from = atOrBefore(step);
    from = (nearby.step() <= step && nearby.step() > from.step()) ? nearby : from;
    Traceable machine = from.machine().fork();
    if (step - from.step() <= 2L * NEARBY) {
      machine.run(step - from.step());
      return machine;
    }
    nearby.machine().discard();
    machine.run(step - NEARBY - from.step());
    nearby = new Fork(step - NEARBY, 0, machine.fork());
    machine.run(NEARBY);
    return machine;
  }

  /** Finds the first hit from a step on. Without one, says how far it looked. */
  public <T> Search<T> first(long from, Probe<T> probe) {
    Traceable machine = at(from);
    long step = from;
    Optional<T> found = Optional.empty();
    while (found.isEmpty() && !stopped.getAsBoolean()) {
      explore(step + 1, FOR_EVER);
      if (step == reached) {
        break;
      }
      found = probe.step(machine);
      step += found.isEmpty() ? 1 : 0;
    }
    machine.discard();
    return new Search<>(step, found);
  }

  /** Finds the last hit before a step. Without one, says how far back it looked. */
  public <T> Search<T> last(long before, Probe<T> probe) {
    long until = before;
    while (until > 0) {
      Fork fork = atOrBefore(until - 1);
      // What is sought is most often near.
      Fork from = (nearby.step() < until && nearby.step() > fork.step()) ? nearby : fork;
      Traceable machine = from.machine().fork();
      Search<T> last = null;
      for (long step = from.step(); step < until && !stopped.getAsBoolean(); step++) {
        Optional<T> found = probe.step(machine);
        last = found.isPresent() ? new Search<>(step, found) : last;
      }
      machine.discard();
      if (stopped.getAsBoolean()) {
        return new Search<>(until, Optional.empty());
      }
      if (last != null) {
        return last;
      }
      until = from.step();
    }
    return new Search<>(0, Optional.empty());
  }
}
