package dev.lockstep.targets.cpu;

import dev.lockstep.core.Threads;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The threads that help with launches. They start when first needed, and spin for a moment before
 * they sleep, since launches come in series.
 */
final class Crew {
  private static final long SPIN_NANOS = 100_000;

  /** An idle thread ends, so that a device that is never closed leaves nothing behind. */
  private static final long IDLE_NANOS = 2_000_000_000;

  private static final ScopedValue<Integer> ALONE = ScopedValue.newInstance();

  private final @Nullable Thread[] helpers;
  private volatile @Nullable Job job;
  private volatile boolean dismissed;

  /** Work for some threads. Any one of them does all that the others leave. */
  private record Job(int threads, IntConsumer work, AtomicInteger busy) {}

  Crew(int threads) {
    helpers = new Thread[threads];
  }

  /** Runs work on the calling thread as number 0, and on those others that arrive in time. */
  void run(int threads, IntConsumer work) {
    if (threads == 1) {
      work.accept(0);
      return;
    }
    Job offered = new Job(threads, work, new AtomicInteger());
    job = offered;
    for (int number = 1; number < threads; number++) {
      wake(number);
    }
    work.accept(0);
    job = null;
    for (long start = System.nanoTime(); offered.busy().get() > 0; ) {
      pause(System.nanoTime() - start, SPIN_NANOS / 2);
    }
  }

  /** Runs each job on one thread. A thread starts with its own share of them, as in a launch. */
  void share(List<Runnable> jobs) {
    AtomicIntegerArray taken = new AtomicIntegerArray(jobs.size());
    AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    int threads = Math.clamp(jobs.size(), 1, helpers.length);
    IntConsumer work =
        thread -> {
          for (int turn = 0; turn < jobs.size() && failure.get() == null; turn++) {
            int number = (thread * jobs.size() / threads + turn) % jobs.size();
            try {
              if (taken.compareAndSet(number, 0, 1)) {
                ScopedValue.where(ALONE, thread).run(jobs.get(number));
              }
            } catch (RuntimeException | Error thrown) {
              failure.compareAndSet(null, thrown);
            }
          }
        };
    run(threads, work);
    Threads.rethrow(failure.get());
  }

  /** Returns the number of the calling thread if it is in a shared job, and otherwise -1. */
  static int alone() {
    return ALONE.orElse(-1);
  }

  private void wake(int number) {
    Thread helper = helpers[number];
    if (helper == null || !helper.isAlive()) {
      helpers[number] =
          Thread.ofPlatform().daemon().name("lockstep-cpu-" + number).start(() -> help(number));
    } else {
      LockSupport.unpark(helper);
    }
  }

  private static void pause(long waited, long sleep) {
    if (waited < SPIN_NANOS) {
      Thread.onSpinWait();
    } else {
      LockSupport.parkNanos(sleep);
    }
  }

  private void help(int number) {
    AtomicInteger done = null;
    for (long since = System.nanoTime(); !dismissed && System.nanoTime() - since < IDLE_NANOS; ) {
      Job offered = job;
      if (offered == null || offered.busy().equals(done) || number >= offered.threads()) {
        pause(System.nanoTime() - since, IDLE_NANOS);
        continue;
      }
      done = offered.busy();
      done.incrementAndGet();
      try {
        offered.work().accept(number);
      } finally {
        done.decrementAndGet();
      }
      since = System.nanoTime();
    }
  }

  void dismiss() {
    dismissed = true;
    Stream.of(helpers).forEach(LockSupport::unpark);
  }
}
