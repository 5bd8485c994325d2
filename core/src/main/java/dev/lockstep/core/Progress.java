package dev.lockstep.core;

import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A stage of work that may take long. The work only notes how far it is, and whoever wants to show
 * that looks now and then, from a thread of its own.
 */
public final class Progress implements AutoCloseable {
  private static final InheritableThreadLocal<@Nullable Deque<Progress>> WATCHED =
      new InheritableThreadLocal<>();

  private final @Nullable Deque<Progress> open = WATCHED.get();
  private final long startNanos = System.nanoTime();
  private volatile String doing;
  private volatile double done;

  private Progress(String doing) {
    this.doing = doing;
  }

  /**
   * Returns the stages, outermost first, that this thread and those that it starts have open at any
   * time from now on.
   */
  public static Collection<Progress> watch() {
    Deque<Progress> stages = new ConcurrentLinkedDeque<>();
    WATCHED.set(stages);
    return Collections.unmodifiableCollection(stages);
  }

  /** Opens a stage, with a few words such as {@code assembling}. */
  public static Progress of(String doing) {
    Progress stage = new Progress(doing);
    if (stage.open != null) {
      stage.open.add(stage);
    }
    return stage;
  }

  /** Opens a stage of waiting for the user, which is no part of those around it. */
  public static Progress idle() {
    return of("");
  }

  /** Does some work that cannot tell how far it is. */
  public static <T> T during(String doing, Supplier<T> work) {
    try (Progress _ = of(doing)) {
      return work.get();
    }
  }

  /** Notes that a part of the whole is done. */
  public void at(double part, double whole) {
    done = part / whole;
  }

  public void say(String words) {
    doing = words;
  }

  public boolean isIdle() {
    return doing.isEmpty();
  }

  public String doing() {
    return doing;
  }

  /** Returns the part that is done, up to 1, or 0 if that is not known. */
  public double done() {
    double part = done;
    return part > 0 ? Math.min(1, part) : 0;
  }

  public double seconds() {
    return (System.nanoTime() - startNanos) / 1e9;
  }

  @Override
  public void close() {
    if (open != null) {
      open.remove(this);
    }
  }
}
