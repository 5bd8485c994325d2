package dev.lockstep.targets;

import dev.lockstep.compiler.Program;
import dev.lockstep.core.InputException;
import org.jspecify.annotations.Nullable;

/** Something that runs kernels. It is for one thread at a time. */
public interface Device extends AutoCloseable {
  String name();

  /**
   * Builds a kernel, once for any number of launches.
   *
   * @param kernel its name, or null if the program has only one
   * @throws InputException if there is no such kernel, or the device cannot run it
   */
  CompiledKernel build(Program program, @Nullable String kernel);

  /**
   * Returns a buffer that starts as an array's contents, and stays on the device between launches.
   */
  default Buffer buffer(Object array) {
    return new Buffer.InPlace(array);
  }

  /** Waits for all launches. */
  default void finish() {}

  @Override
  default void close() {}
}
