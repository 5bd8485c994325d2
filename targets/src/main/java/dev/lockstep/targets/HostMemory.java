package dev.lockstep.targets;

import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Memory;
import dev.lockstep.compiler.ir.Space;
import dev.lockstep.compiler.run.Arguments;
import dev.lockstep.compiler.run.Buffers;
import dev.lockstep.compiler.run.Faults;
import dev.lockstep.core.InputException;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The arrays of a launch and its kernel's tables, for a host that gathers and scatters cells. */
public final class HostMemory {
  private final @Nullable MemorySegment[] segments;

  HostMemory(Kernel kernel, Arguments arguments) {
    segments = new MemorySegment[kernel.memories().size()];
    for (Memory memory : kernel.memories()) {
      byte[] contents = memory.contents();
      segments[memory.id()] = contents == null ? null : MemorySegment.ofArray(contents);
    }
    for (int i = 0; i < arguments.objects().length; i++) {
      Memory memory = kernel.signature().parameters().get(i).memory();
      if (memory != null && memory.space() != Space.LOCAL) {
        segments[memory.id()] = Buffers.segment(arguments.objects()[i]);
      }
    }
  }

  public MemorySegment segment(Memory memory) {
    return requireNonNull(segments[memory.id()]);
  }

  /** Returns the bytes of each memory that it has, by the memory's id. */
  Map<Integer, Long> sizes() {
    Map<Integer, Long> sizes = new HashMap<>();
    for (int id = 0; id < segments.length; id++) {
      MemorySegment segment = segments[id];
      if (segment != null) {
        sizes.put(id, segment.byteSize());
      }
    }
    return sizes;
  }

  /** Tells whether an access is in bounds when its offset has a value. */
  public boolean isInside(Access place, long offset) {
    return place.isInside(offset, segment(place.memory()).byteSize());
  }

  /** Returns a cell, or 0 if it is out of bounds. */
  public long read(Access place, long offset) {
    return isInside(place, offset)
        ? place.cell().read(segment(place.memory()), offset * place.unit())
        : 0;
  }

  /** Writes a cell that {@link #isInside}. */
  public void write(Access place, long offset, long value) {
    place.cell().write(segment(place.memory()), offset * place.unit(), value);
  }

  /** Reports the work-item whose access is not inside. */
  public InputException outOfBounds(Access place, long offset, String item) {
    return Faults.outOfBounds(
        place, place.memory(), offset * place.unit(), segment(place.memory()).byteSize(), item);
  }
}
