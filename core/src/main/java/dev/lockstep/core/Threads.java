package dev.lockstep.core;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** Hands what another thread threw to the one that waited for it, as if that had done the work. */
public final class Threads {
  private Threads() {}

  /** Throws a failure as it is, if there is one. */
  public static void rethrow(@Nullable Throwable failure) {
    if (failure instanceof Error error) {
      throw error;
    }
    if (failure != null) {
      throw failure instanceof RuntimeException plain ? plain : new CompletionException(failure);
    }
  }

  /**
   * Waits for a result. Only a checked exception stays wrapped in a {@link CompletionException}.
   */
  public static <T extends @Nullable Object> T await(CompletableFuture<T> result) {
    try {
      return result.join();
    } catch (CompletionException e) {
      rethrow(e.getCause());
      throw e;
    }
  }
}
