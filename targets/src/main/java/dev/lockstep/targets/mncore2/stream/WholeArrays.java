package dev.lockstep.targets.mncore2.stream;

import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.ir.Cell;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Memory;
import dev.lockstep.compiler.ir.Parameter;
import dev.lockstep.compiler.run.Grid;
import dev.lockstep.compiler.schedule.Budget;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Scalar;
import dev.lockstep.mncore2.judge.Tolerance;
import dev.lockstep.mncore2.tensor.ElementType;
import dev.lockstep.mncore2.tensor.Placement;
import dev.lockstep.targets.HostMemory;
import dev.lockstep.targets.Particulars;
import dev.lockstep.targets.mncore2.Problem;
import dev.lockstep.targets.mncore2.chip.ChipCompiler;
import dev.lockstep.targets.mncore2.pack.Packed;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A launch in which the host copies each array to DRAM or back just as it is, and the chip's own
 * transfers do all the rearranging.
 */
record WholeArrays(Problem problem, Packed program) implements Plan {
  /** Arrays begin at multiples of this many long words, so that every MV is aligned. */
  private static final int ALIGNMENT = 1 << 12;

  /**
   * Returns null unless the kernel makes its outputs from its inputs in a way that the {@link
   * ChipCompiler} can follow.
   */
  static @Nullable WholeArrays of(Kernel kernel, Particulars launch, Budget budget) {
    if (!launch.areApart()) {
      return null;
    }
    List<Placement> inputs = new ArrayList<>();
    List<Placement> outputs = new ArrayList<>();
    long address = 0;
    try {
      for (Parameter parameter : kernel.signature().parameters()) {
        Memory memory = parameter.memory();
        Scalar scalar = parameter.scalar();
        if (memory == null) {
          continue;
        }
        long words = launch.bytes(memory) / Long.BYTES;
        if (!parameter.isBuffer()
            || scalar == null
            || scalar.bits() < Integer.SIZE
            || words * Long.BYTES != launch.bytes(memory)) {
          return null;
        }
        String lanes = scalar.bits() == Long.SIZE ? "" : ", 2_W:1";
        String text =
            "((%s:1%s))@DRAM:%s / %s"
                .formatted(words, lanes, address, ElementType.of(scalar).spelling());
        (parameter.kind() == Parameter.Kind.INPUT ? inputs : outputs).add(Placement.parse(text));
        address += Math.ceilDiv(words, ALIGNMENT) * ALIGNMENT;
      }
      List<Tolerance> exact = Collections.nCopies(outputs.size(), new Tolerance(0, 0));
      Problem problem = new Problem(kernel, launch.grid(), inputs, outputs, exact, false, budget);
      return outputs.isEmpty() ? null : new WholeArrays(problem, ChipCompiler.compile(problem));
    } catch (InputException _) {
      return null;
    }
  }

  @Override
  public void run(Grid grid, HostMemory arrays, Host host) {
    forEach(
        Parameter.Kind.INPUT,
        (memory, tensor) -> {
          MemorySegment array = arrays.segment(memory);
          long[] words = new long[(int) (array.byteSize() / Long.BYTES)];
          Arrays.setAll(words, i -> swapped(tensor, Cell.I64.read(array, (long) i * Long.BYTES)));
          host.write(0, tensor.address(), words);
        });
    host.run(program);
    forEach(
        Parameter.Kind.OUTPUT,
        (memory, tensor) -> {
          MemorySegment array = arrays.segment(memory);
          long[] words = host.read(0, tensor.address(), (int) (array.byteSize() / Long.BYTES));
          for (int i = 0; i < words.length; i++) {
            Cell.I64.write(array, (long) i * Long.BYTES, swapped(tensor, words[i]));
          }
        });
  }

  /** The chip has the first of two words in the upper half, and the host in the lower. */
  private static long swapped(Placement tensor, long word) {
    return Long.rotateLeft(word, tensor.type().bits());
  }

  private void forEach(Parameter.Kind kind, BiConsumer<Memory, Placement> action) {
    for (Parameter parameter : problem.kernel().signature().parameters()) {
      if (parameter.kind() == kind) {
        Memory memory = requireNonNull(parameter.memory());
        action.accept(memory, requireNonNull(problem.placement(memory)));
      }
    }
  }
}
