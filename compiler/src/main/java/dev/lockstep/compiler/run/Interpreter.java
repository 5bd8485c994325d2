package dev.lockstep.compiler.run;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Arithmetic;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Memory;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.ir.Region;
import dev.lockstep.compiler.ir.Space;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.core.InputException;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs IR in the plainest way, as the reference for every target. The work-items of a group go in
 * step, one node at a time, so a barrier only has to see that all are there.
 */
public final class Interpreter {
  private final Kernel kernel;
  private final Arithmetic arithmetic;
  private final Grid grid;
  private final Arguments arguments;
  private final Consumer<String> printed;
  private final int items;
  private final int[] group = new int[Grid.DIMENSIONS];

  /** By value and work-item. */
  private final long[] @Nullable [] values;

  /** By memory; a private one has a copy for each work-item, one after another. */
  private final @Nullable MemorySegment[] memories;

  private Interpreter(
      Kernel kernel,
      Arithmetic arithmetic,
      Grid grid,
      Arguments arguments,
      Consumer<String> printed) {
    this.kernel = kernel;
    this.arithmetic = arithmetic;
    this.grid = grid;
    this.arguments = arguments;
    this.printed = printed;
    items = grid.groupItems();
    values = new long[kernel.valueCount()][];
    memories = new MemorySegment[kernel.memories().size()];
    for (int i = 0; i < arguments.objects().length; i++) {
      Memory memory = kernel.signature().parameters().get(i).memory();
      Object given = arguments.objects()[i];
      if (memory != null) {
        memories[memory.id()] =
            Buffers.segment(given instanceof LocalBytes(int bytes) ? new byte[bytes] : given);
      }
    }
  }

  /**
   * Runs a launch on one thread.
   *
   * @throws InputException if a work-item fails
   */
  public static void run(
      Kernel kernel,
      Arithmetic arithmetic,
      Grid grid,
      Arguments arguments,
      Consumer<String> printed) {
    Grid sized = grid.requiredBy(kernel.signature()).withDefaultLocal();
    Interpreter run = new Interpreter(kernel, arithmetic, sized, arguments, printed);
    for (long number = 0; number < sized.items() / run.items; number++) {
      long rest = number;
      for (int d = 0; d < Grid.DIMENSIONS; d++) {
        run.group[d] = (int) (rest % (sized.global()[d] / sized.local()[d]));
        rest /= sized.global()[d] / sized.local()[d];
      }
      run.region(kernel.body(), IntStream.range(0, run.items).toArray());
    }
  }

  private int localId(int item, int dimension) {
    int rest = item;
    for (int d = 0; d < dimension; d++) {
      rest /= grid.local()[d];
    }
    return rest % grid.local()[dimension];
  }

  private int globalId(int item, int d) {
    return grid.offset()[d] + group[d] * grid.local()[d] + localId(item, d);
  }

  private String describe(int item) {
    return grid.describe(new int[] {globalId(item, 0), globalId(item, 1), globalId(item, 2)});
  }

  private long get(Value value, int item) {
    if (!value.isLeaf()) {
      return lanes(value)[item];
    }
    return switch (value.op()) {
      case CONSTANT -> value.bits();
      case ARGUMENT -> arguments.numbers()[value.number()];
      case ADDRESS -> kernel.memories().get(value.number()).address();
      case GLOBAL_ID -> globalId(item, value.number());
      case LOCAL_ID -> localId(item, value.number());
      case GROUP_ID -> group[value.number()];
      default -> grid.query(value.op(), value.number());
    };
  }

  private long[] lanes(Value value) {
    long[] lanes = values[value.id()];
    if (lanes == null) {
      lanes = new long[items];
      values[value.id()] = lanes;
    }
    return lanes;
  }

  private void region(Region region, int[] active) {
    for (int i = 0; active.length > 0 && i < region.nodes().size(); i++) {
      Node node = region.nodes().get(i);
      if (node instanceof Node.If branch) {
        side(branch, branch.then(), where(branch.condition(), 1, active));
        side(branch, branch.otherwise(), where(branch.condition(), 0, active));
      } else if (node instanceof Node.Loop loop) {
        loop(loop, active);
      } else if (node instanceof Node.Shuffle shuffle) {
        shuffle(shuffle, active);
      } else if (node instanceof Node.Barrier barrier) {
        meet(barrier, active);
      } else {
        for (int item : active) {
          step(node, item);
        }
      }
    }
  }

  private int[] where(Value condition, long truth, int[] active) {
    return Arrays.stream(active).filter(item -> get(condition, item) == truth).toArray();
  }

  private void side(Node.If branch, Region side, int[] active) {
    region(side, active);
    assign(branch.results(), side.yields(), active);
  }

  private void loop(Node.Loop loop, int[] entering) {
    assign(loop.carried(), loop.inputs(), entering);
    for (int[] active = entering; active.length > 0; ) {
      region(loop.body(), active);
      assign(loop.results(), loop.body().yields(), active);
      active = where(loop.again(), 1, active);
      assign(loop.carried(), loop.next(), active);
    }
  }

  private void assign(List<Value> targets, List<Value> sources, int[] active) {
    for (int item : active) {
      long[] read = read(sources, item);
      for (int i = 0; i < read.length; i++) {
        lanes(targets.get(i))[item] = read[i];
      }
    }
  }

  private long[] read(List<Value> sources, int item) {
    long[] read = new long[sources.size()];
    Arrays.setAll(read, i -> get(sources.get(i), item));
    return read;
  }

  private void meet(Node.Barrier barrier, int[] active) {
    for (int item = 0; item < items; item++) {
      if (item == active.length || active[item] != item) {
        throw Faults.missedBarrier(barrier.span(), describe(active[0]), describe(item));
      }
    }
  }

  private void shuffle(Node.Shuffle shuffle, int[] active) {
    for (int item : active) {
      int lane = (int) get(shuffle.lane(), item) & (Node.Shuffle.LANES - 1);
      int sender = (item & -Node.Shuffle.LANES) | lane;
      if (Arrays.binarySearch(active, sender) < 0) {
        throw Faults.missedShuffle(shuffle.span(), describe(item), lane);
      }
      lanes(shuffle.result())[item] = get(shuffle.value(), sender);
    }
  }

  private void step(Node node, int item) {
    if (node instanceof Value value) {
      int last = value.inputs().size() - 1;
      lanes(value)[item] =
          arithmetic.apply(
              value.op(),
              value.type(),
              value.operand(last).type(),
              get(value.operand(0), item),
              get(value.operand(Math.min(1, last)), item),
              get(value.operand(last), item));
    } else if (node instanceof Node.Load load) {
      lanes(load.result())[item] = load.place().cell().read(locate(load.place(), item), 0);
    } else if (node instanceof Node.Store store) {
      store.place().cell().write(locate(store.place(), item), 0, get(store.value(), item));
    } else if (node instanceof Node.Atomic atomic) {
      MemorySegment cell = locate(atomic.place(), item);
      long old = atomic.place().cell().read(cell, 0);
      atomic
          .place()
          .cell()
          .write(
              cell,
              0,
              atomic.op().apply(old, get(atomic.operand(), item), get(atomic.expected(), item)));
      lanes(atomic.result())[item] = old;
    } else if (node instanceof Node.Check check && get(check.holds(), item) == 0) {
      throw Faults.at(check.span(), check.message(), describe(item));
    } else if (node instanceof Node.Print print) {
      printed.accept(print.format().format(read(print.inputs(), item)));
    }
  }

  private MemorySegment locate(Access place, int item) {
    Memory memory = place.memory();
    long offset = get(place.offset(), item) * place.unit();
    if (memory.space() == Space.ANY && (offset >>> Memory.ID_SHIFT) < memories.length) {
      memory = kernel.memories().get((int) (offset >>> Memory.ID_SHIFT));
      offset -= memory.address();
    }
    MemorySegment all = segment(memory);
    boolean isPrivate = memory.space() == Space.PRIVATE;
    long bytes = isPrivate ? memory.bytes() : all.byteSize();
    if (offset < 0 || offset > bytes - place.cell().bytes()) {
      throw Faults.outOfBounds(place, memory, offset, bytes, describe(item));
    }
    return all.asSlice(offset + (isPrivate ? item * bytes : 0));
  }

  private MemorySegment segment(Memory memory) {
    MemorySegment segment = memories[memory.id()];
    if (segment == null) {
      long bytes = memory.bytes() * (memory.space() == Space.PRIVATE ? items : 1);
      byte[] contents = memory.contents();
      segment =
          contents != null
              ? MemorySegment.ofArray(contents)
              : MemorySegment.ofArray(new long[(int) Math.ceilDiv(bytes, Long.BYTES)])
                  .asSlice(0, bytes);
      memories[memory.id()] = segment;
    }
    return segment;
  }
}
