package dev.lockstep.mncore2.emu;

import dev.lockstep.core.Threads;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Threads that each run their share of a job, many thousand times a second.
 *
 * <p>A pool would put its threads to sleep between jobs, and waking one takes longer than most jobs
 * do. These spin for a while first.
 */
final class Crew implements AutoCloseable {
  private static final int SPINS_BEFORE_SLEEP = 20_000;

  private final Thread owner = Thread.currentThread();
  private final List<Thread> workers = new ArrayList<>();
  private final AtomicInteger busy = new AtomicInteger();
  private volatile IntConsumer job = _ -> {};
  private volatile int jobNumber;
  private volatile boolean closed;
  private volatile @Nullable Throwable failure;

  /** Starts all members but the first, which is the calling thread. */
  Crew(int size) {
    for (int member = 1; member < size; member++) {
      int share = member;
      workers.add(Thread.ofPlatform().daemon().name("mncore2-" + share).start(() -> work(share)));
    }
  }

  int size() {
    return workers.size() + 1;
  }

  /** Calls the job with each member's number, and returns when all are done. */
  @SuppressWarnings("NonAtomicVolatileUpdate") // Only the owner writes the job's number.
  void run(IntConsumer share) {
    job = share;
    busy.set(workers.size());
    jobNumber++;
    workers.forEach(LockSupport::unpark);
    try {
      share.accept(0);
    } finally {
      for (int spins = 0; busy.get() > 0; spins++) {
        pause(spins);
      }
    }
    Threads.rethrow(failure);
  }

  private void work(int share) {
    for (int done = 0; ; done++) {
      for (int spins = 0; jobNumber == done; spins++) {
        if (closed) {
          return;
        }
        pause(spins);
      }
      try {
        job.accept(share);
      } catch (RuntimeException | Error e) {
        failure = e;
      }
      if (busy.decrementAndGet() == 0) {
        LockSupport.unpark(owner);
      }
    }
  }

  private static void pause(int spins) {
    if (spins < SPINS_BEFORE_SLEEP) {
      Thread.onSpinWait();
    } else {
      LockSupport.park();
    }
  }

  @Override
  public void close() {
    closed = true;
    workers.forEach(LockSupport::unpark);
  }
}
