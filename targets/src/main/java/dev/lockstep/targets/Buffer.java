package dev.lockstep.targets;

/**
 * The device's copy of a Java array. A device that works in the host's memory uses the array
 * itself.
 */
public interface Buffer extends AutoCloseable {
  Object array();

  /** Copies the array to the device. */
  default void upload() {}

  /** Waits for all launches, and copies the device's contents to the array. */
  default void download() {}

  @Override
  default void close() {}

  /** An array that needs no copy. */
  record InPlace(Object array) implements Buffer {}
}
