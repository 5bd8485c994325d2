package dev.lockstep.vc4.emu;

import dev.lockstep.vc4.isa.Chip;
import org.jspecify.annotations.Nullable;

/** What the QPUs have in common. */
final class Shared {
  final Memory memory = new Memory();
  final Vpm vpm = new Vpm();
  final int[] semaphores = new int[Chip.SEMAPHORES];
  @Nullable Qpu mutexHolder;
  long interrupts;
  @Nullable Observer observer;

  /** Is there during a step that is being traced. */
  @Nullable Lineage lineage;
}
