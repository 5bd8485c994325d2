package dev.lockstep.cli.kernel;

import dev.lockstep.cli.Flags;
import dev.lockstep.cli.Values;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.FloatText;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Threads;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/**
 * Gives up on a kernel that runs too long. Neither generated code nor a driver can be interrupted,
 * so the kernel goes on until the process ends.
 */
record TimeLimit(double seconds) {
  private static final int DEFAULT = 60;
  private static final long STACK_BYTES = 512L << 20;

  static final Option OPTION =
      Flags.valued(
          null,
          "time-limit",
          "SECONDS",
          "stop the kernel after this, not " + DEFAULT + "; 0 is never");

  static TimeLimit of(CommandLine line) {
    return new TimeLimit(Values.fromZero(line, OPTION, DEFAULT));
  }

  /** Runs a launch, and returns the seconds that it took. */
  double run(Kernel.Signature kernel, Runnable launch) {
    long start = System.nanoTime();
    long limit = Math.round(seconds * 1e9);
    try {
      Threads.await(
          CompletableFuture.runAsync(
                  launch, Thread.ofPlatform().daemon().stackSize(STACK_BYTES)::start)
              .orTimeout(limit == 0 ? Long.MAX_VALUE : limit, TimeUnit.NANOSECONDS));
    } catch (CompletionException e) {
      if (e.getCause() instanceof TimeoutException) {
        String message =
            "kernel '" + kernel.name() + "' did not finish in " + FloatText.general(seconds) + " s";
        throw new InputException(
            Diagnostic.error(kernel.span(), "time-limit", message)
                .withFix("look for an endless loop, or raise --time-limit; 0 is no limit"));
      }
      throw e;
    }
    return (System.nanoTime() - start) / 1e9;
  }
}
