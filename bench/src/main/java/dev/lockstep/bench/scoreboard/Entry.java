package dev.lockstep.bench.scoreboard;

import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.Program;
import dev.lockstep.compiler.ir.Parameter;
import dev.lockstep.compiler.run.Buffers;
import dev.lockstep.compiler.run.Grid;
import dev.lockstep.core.RawArray;
import dev.lockstep.core.Scalar;
import dev.lockstep.core.Source;
import dev.lockstep.core.Tensor;
import dev.lockstep.mncore2.judge.Testcase;
import dev.lockstep.mncore2.judge.TestcaseWriter;
import dev.lockstep.mncore2.judge.Tolerance;
import dev.lockstep.mncore2.tensor.Placement;
import dev.lockstep.targets.CompiledKernel;
import dev.lockstep.targets.Device;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/**
 * A problem of the scoreboard.
 *
 * @param kernel the kernel's name, or null if the file has only one
 * @param published the lines of the best published compiler and of the record, or nothing
 * @param official the name of the contest's own testcase, if it is at hand
 */
record Entry(
    String set,
    String id,
    String name,
    Path file,
    @Nullable String kernel,
    List<String> defines,
    Grid grid,
    List<Input> inputs,
    List<Placement> outputs,
    Tolerance tolerance,
    List<Integer> published,
    @Nullable String official) {

  /** How the numbers of an input are drawn. */
  enum Draw {
    /** From the low bound to below the high one. */
    REAL,
    WHOLE,
    POWERS,
    /** Any bits. */
    BITS
  }

  /** An input, and the numbers that it may hold. */
  record Input(Placement placement, Draw draw, double low, double high) {
    /** A half has 9 bits after the point on the chip, and fewer exponents on the host. */
    private static final double HALF_STEPS = 512;

    Tensor fresh(Random random) {
      int[] shape = placement.layout().shape();
      Scalar scalar = placement.type().scalar();
      long[] elements = new long[Tensor.size(shape, placement.span())];
      for (int i = 0; i < elements.length; i++) {
        int spare = Long.SIZE - scalar.bits();
        if (draw == Draw.BITS) {
          elements[i] =
              scalar.isSigned() ? random.nextLong() >> spare : random.nextLong() >>> spare;
        } else {
          double number = number(random);
          elements[i] = scalar.isFloat() ? Double.doubleToRawLongBits(number) : (long) number;
        }
      }
      return new Tensor(scalar, shape, elements);
    }

    private double number(Random random) {
      if (draw == Draw.WHOLE) {
        return (double) random.nextLong((long) low, (long) high + 1);
      }
      if (draw == Draw.POWERS) {
        return Math.scalb(1.0, random.nextInt(Math.getExponent(low), Math.getExponent(high) + 1));
      }
      return switch (placement.type()) {
        case HALF -> Math.floor(random.nextDouble(low, high) * HALF_STEPS) / HALF_STEPS;
        case FLOAT -> random.nextFloat((float) low, (float) high);
        default -> random.nextDouble(low, high);
      };
    }
  }

  Program program() {
    return Program.compile(Source.read(file), new Program.Options(List.of(), defines));
  }

  /** Makes a testcase of random inputs, whose expected values come from target {@code cpu}. */
  Testcase fresh(Device cpu, long seed) {
    Random random = new Random(seed);
    CompiledKernel compiled = cpu.build(program(), kernel);
    TestcaseWriter writer = new TestcaseWriter();
    Iterator<Input> nextInput = inputs.iterator();
    Iterator<Placement> nextOutput = outputs.iterator();
    List<Object> arguments = new ArrayList<>();
    List<Runnable> results = new ArrayList<>();
    for (Parameter parameter : compiled.signature().parameters()) {
      Scalar scalar = requireNonNull(parameter.scalar());
      Input input = parameter.kind() == Parameter.Kind.INPUT ? nextInput.next() : null;
      Placement placement = input == null ? nextOutput.next() : input.placement();
      int[] shape = placement.layout().shape();
      Object array =
          Buffers.allocate(Buffers.element(scalar), Tensor.size(shape, parameter.span()));
      MemorySegment memory = Buffers.segment(array);
      arguments.add(array);
      if (input == null) {
        results.add(() -> writer.output(placement, tensor(scalar, placement, memory), tolerance));
      } else {
        Tensor values = input.fresh(random);
        RawArray.of(values).copyTo(scalar, memory);
        writer.input(placement, values);
      }
    }
    compiled.launch(grid, arguments.toArray());
    results.forEach(Runnable::run);
    return Testcase.parse(Source.of(name + " (fresh)", writer.text()));
  }

  private static Tensor tensor(Scalar scalar, Placement placement, MemorySegment memory) {
    ByteBuffer bytes = ByteBuffer.allocate((int) memory.byteSize());
    MemorySegment.ofBuffer(bytes).copyFrom(memory);
    return new RawArray(scalar, false, placement.layout().shape(), bytes)
        .toTensor(placement.span());
  }
}
