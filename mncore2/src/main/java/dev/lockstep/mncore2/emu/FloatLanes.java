package dev.lockstep.mncore2.emu;

import dev.lockstep.mncore2.isa.Chip;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/**
 * Scratch floats that are filled from, and stored to, rows of bits. The JIT compiler does not
 * vectorise {@link Float#intBitsToFloat}, but a bulk copy has the same effect.
 */
final class FloatLanes {
  final float[] values = new float[Chip.PES_PER_L2B];

  private final MemorySegment bytes = MemorySegment.ofArray(values);

  float[] load(int[] bits) {
    return load(bits, bits.length);
  }

  float[] load(int[] bits, int count) {
    MemorySegment.copy(bits, 0, bytes, ValueLayout.JAVA_INT, 0, count);
    return values;
  }

  void store(int[] bits, int count) {
    MemorySegment.copy(bytes, ValueLayout.JAVA_INT, 0, bits, 0, count);
  }
}
