package dev.lockstep.targets.cpu;

import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Builder;
import dev.lockstep.compiler.ir.Cell;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Memory;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Space;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.compiler.run.Arguments;
import dev.lockstep.compiler.run.Buffers;
import dev.lockstep.compiler.run.Grid;
import dev.lockstep.compiler.run.LocalBytes;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import java.lang.foreign.MemorySegment;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The arrays that a variant's code uses, by the ids of their memories: arguments, constants, and
 * what each thread has for itself.
 */
final class Storage {
  private static final long MOST_BYTES = 1L << 30;

  /**
   * A tile without a work-group to fix its size is so small that its private memory stays in the
   * cache.
   */
  private static final int CACHED_BYTES = 128 << 10;

  private static final int LEAST_ITEMS = 16;
  private static final int MOST_ITEMS = 128;

  private final Setting setting;
  private final Kernel.Signature signature;
  private final Map<Memory, Cell> elements = new LinkedHashMap<>();
  private final Set<Memory> ofMixedCells = new HashSet<>();
  private final int items;
  private int count;

  Storage(Kernel kernel, Setting setting) {
    this.setting = setting;
    signature = kernel.signature();
    count = kernel.memories().size();
    for (int i = 0; i < signature.parameters().size(); i++) {
      Cell element = setting.elements().get(i);
      if (element != null) {
        elements.put(signature.parameters().get(i).memory(), element);
      }
    }
    kernel.body().all().stream().map(Node::place).filter(Objects::nonNull).forEach(this::note);
    long bytes =
        elements.keySet().stream()
            .filter(memory -> memory.space() == Space.PRIVATE)
            .mapToLong(Memory::bytes)
            .sum();
    items =
        setting.isGrouped()
            ? setting.extent(0) * setting.extent(1) * setting.extent(2)
            : Integer.highestOneBit(
                Math.clamp(CACHED_BYTES / (bytes + 1), LEAST_ITEMS, MOST_ITEMS));
    if (bytes * items > MOST_BYTES) {
      throw new InputException(
          Diagnostic.error(
              signature.span(),
              "limit",
              items
                  + " work-items that run together would have more than "
                  + (MOST_BYTES >> 20)
                  + " MiB of private memory"));
    }
  }

  private void note(Access place) {
    Cell cell = place.cell();
    elements.putIfAbsent(place.memory(), cell.isNarrow() ? Cell.integer(cell.bytes()) : cell);
    if (!isDirect(place)) {
      ofMixedCells.add(place.memory());
    }
  }

  /** Returns how many work-items a tile can have, if it has memory for each. */
  int items() {
    return items;
  }

  boolean hasMemoryForEachItem() {
    return elements.keySet().stream().anyMatch(memory -> memory.space() == Space.PRIVATE);
  }

  Cell element(Memory memory) {
    return requireNonNull(elements.get(memory));
  }

  /** Tells whether an access is to one element of its array. */
  boolean isDirect(Access place) {
    return place.unit() == place.cell().bytes() && place.unit() == element(place.memory()).bytes();
  }

  /**
   * Tells whether the work-items' copies of a private memory can lie element by element, as vectors
   * want them.
   */
  boolean isInterleaved(Memory memory) {
    return !ofMixedCells.contains(memory);
  }

  /** Adds a memory for one value: of each work-item, or of the tile. */
  Memory slot(Type type, boolean shared) {
    Cell cell = type == Type.BOOL ? Cell.I32 : Cell.of(type);
    Memory memory =
        new Memory(
            count++,
            "slot",
            shared ? Space.LOCAL : Space.PRIVATE,
            shared ? Tile.MARGIN_BYTES : cell.bytes(),
            cell,
            null);
    elements.put(memory, cell);
    return memory;
  }

  void drop(Memory slot) {
    elements.remove(slot);
  }

  /** Returns the number of the work-item in its tile. */
  Value item(Builder out) {
    Value item = out.leaf(Op.LOCAL_ID, Type.I32, 0);
    for (int axis = 1, stride = 1; setting.isGrouped() && axis < Grid.DIMENSIONS; axis++) {
      stride *= setting.extent(axis - 1);
      item =
          out.apply(
              Op.ADD,
              item,
              out.apply(
                  Op.MUL,
                  out.leaf(Op.LOCAL_ID, Type.I32, axis),
                  setting.extent(axis) == 1 ? 0 : stride));
    }
    return item;
  }

  /**
   * Returns the bytes from one work-item's copy of a private memory to the next, if they are not
   * interleaved.
   */
  static long pitch(Memory memory) {
    return Math.ceilDiv(memory.bytes(), Long.BYTES) * Long.BYTES;
  }

  /** Makes the arrays of one thread, but for the arguments. */
  Object[] allocate() {
    Object[] arrays = new Object[count];
    elements.forEach(
        (memory, element) -> {
          byte[] contents = memory.contents();
          long bytes =
              memory.space() != Space.PRIVATE
                  ? memory.bytes()
                  : (isInterleaved(memory) ? memory.bytes() : pitch(memory)) * items;
          arrays[memory.id()] =
              Buffers.allocate(element, (int) Math.ceilDiv(Math.max(0, bytes), element.bytes()));
          if (contents != null) {
            Buffers.segment(arrays[memory.id()]).copyFrom(MemorySegment.ofArray(contents));
          }
        });
    return arrays;
  }

  /**
   * Puts the arguments among a thread's arrays, or with null takes the caller's arrays out again.
   */
  void pass(@Nullable Arguments arguments, @Nullable Object[] arrays) {
    for (int i = 0; i < signature.parameters().size(); i++) {
      Memory memory = signature.parameters().get(i).memory();
      if (memory != null && memory.space() != Space.LOCAL) {
        arrays[memory.id()] = arguments == null ? null : arguments.objects()[i];
      } else if (arguments != null
          && elements.containsKey(memory)
          && arguments.objects()[i] instanceof LocalBytes(int bytes)) {
        Cell element = element(requireNonNull(memory));
        boolean fits =
            Buffers.length(requireNonNull(arrays[memory.id()])) == bytes / element.bytes();
        arrays[memory.id()] =
            fits ? arrays[memory.id()] : Buffers.allocate(element, bytes / element.bytes());
      }
    }
  }
}
