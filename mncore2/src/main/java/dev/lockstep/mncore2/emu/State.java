package dev.lockstep.mncore2.emu;

import static java.util.Objects.requireNonNull;

import dev.lockstep.core.Machine;
import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.Level;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.mncore2.isa.Unit;
import org.jspecify.annotations.Nullable;

/** The parts of the chip that can be read. A memory has the addresses that {@link Memory} gives. */
public enum State {
  GRF0(Memory.GRF0),
  GRF1(Memory.GRF1),
  T(Memory.T),
  LM0(Memory.LM0),
  LM1(Memory.LM1),
  /** Four flags at the address 4 x entry + cycle. */
  MASK(Memory.MASK_REGISTER, Memory.MASK_REGISTER.size() * Chip.CYCLES),
  /**
   * A bus of four words a cycle for each {@link Unit}, then the turnaround register. What an idle
   * unit forwards reads as zero.
   */
  FORWARD(null, (Unit.ALL.size() + 1) * Bus.SIZE),
  /** A PE's two words of each of the 16 rows of x, then of y. */
  MATRIX(null, 2 * Chip.MATRIX_ROWS * 2),
  LM0_BASE(Memory.LM0_BASE),
  LM1_BASE(Memory.LM1_BASE),
  L1BM(Memory.L1BM),
  L2BM(Memory.L2BM),
  PDM(Memory.PDM),
  DRAM(Memory.DRAM);

  private final @Nullable Memory memory;
  private final int size;

  State(Memory memory) {
    this(memory, memory.size());
  }

  State(@Nullable Memory memory, int size) {
    this.memory = memory;
    this.size = size;
  }

  public static State of(Memory memory) {
    return memory == Memory.MASK_REGISTER ? MASK : valueOf(memory.name());
  }

  Memory memory() {
    return requireNonNull(memory);
  }

  boolean is(Memory other) {
    return memory == other;
  }

  public Level level() {
    return memory == null ? Level.PE : memory.level();
  }

  int size() {
    return size;
  }

  public Machine.Space space() {
    int bits = level() == Level.PE ? Integer.SIZE : Long.SIZE;
    return new Machine.Space(name(), level().units(), size, this == MASK ? 4 : bits);
  }
}
