package dev.lockstep.mncore2.emu;

import org.jspecify.annotations.Nullable;

/** A table of constants that are made on first use and shared by all threads. */
final class LazyTable<T> {
  /** The final field publishes the value safely; an atomic array would cost start-up time. */
  private record Slot<T>(T value) {}

  private final @Nullable Slot<T>[] slots;

  @SuppressWarnings("unchecked")
  LazyTable(int size) {
    slots = (@Nullable Slot<T>[]) new Slot<?>[size];
  }

  @Nullable T get(int index) {
    Slot<T> slot = slots[index];
    return slot == null ? null : slot.value();
  }

  /** Stores a value unless another thread was first, and returns the one that stays. */
  synchronized T put(int index, T value) {
    T first = get(index);
    if (first != null) {
      return first;
    }
    slots[index] = new Slot<>(value);
    return value;
  }
}
