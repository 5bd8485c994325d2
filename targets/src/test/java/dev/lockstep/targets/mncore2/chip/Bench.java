package dev.lockstep.targets.mncore2.chip;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.compiler.Program;
import dev.lockstep.compiler.run.Buffers;
import dev.lockstep.compiler.run.Grid;
import dev.lockstep.compiler.schedule.Budget;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.RawArray;
import dev.lockstep.core.Source;
import dev.lockstep.core.Tensor;
import dev.lockstep.mncore2.MnCore2;
import dev.lockstep.mncore2.emu.Emulator;
import dev.lockstep.mncore2.judge.Judge;
import dev.lockstep.mncore2.judge.Testcase;
import dev.lockstep.mncore2.judge.TestcaseWriter;
import dev.lockstep.mncore2.judge.Tolerance;
import dev.lockstep.mncore2.judge.Verdict;
import dev.lockstep.mncore2.tensor.ElementType;
import dev.lockstep.mncore2.tensor.Placement;
import dev.lockstep.targets.Device;
import dev.lockstep.targets.Foreknown;
import dev.lockstep.targets.cpu.CpuDevice;
import dev.lockstep.targets.mncore2.Extents;
import dev.lockstep.targets.mncore2.MnCore2Compiler;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compiles a kernel for some layouts, and judges the program against target {@code cpu}. */
final class Bench {
  private final String source;
  private final Random random;
  private final List<Placement> inputs = new ArrayList<>();
  private final List<Placement> outputs = new ArrayList<>();
  private final List<Tensor> values = new ArrayList<>();
  private Tolerance tolerance = new Tolerance(0, 0);
  private @Nullable Grid grid;

  Bench(String source, long seed) {
    this.source = source;
    random = new Random(seed);
  }

  /** Adds an input of whole numbers from {@code least} to {@code most}, times a scale. */
  Bench input(String placement, int least, int most, double scale) {
    Placement parsed = Placement.parse(placement);
    int[] shape = parsed.layout().shape();
    long[] numbers = random.longs(Tensor.size(shape, parsed.span()), least, most + 1L).toArray();
    inputs.add(parsed);
    values.add(
        parsed.type().scalar().isFloat()
            ? Tensor.of(
                LongStream.of(numbers)
                    .mapToDouble(
                        number ->
                            parsed.type() == ElementType.DOUBLE
                                ? number * scale
                                : (float) (number * scale))
                    .toArray(),
                shape)
            : Tensor.of(numbers, shape));
    return this;
  }

  Bench input(String placement, int least, int most) {
    return input(placement, least, most, 1);
  }

  Bench output(String placement) {
    outputs.add(Placement.parse(placement));
    return this;
  }

  Bench within(double absolute) {
    tolerance = new Tolerance(absolute, 0);
    return this;
  }

  Bench over(int... global) {
    grid = Grid.of(global);
    return this;
  }

  private Grid grid() {

    return grid != null ? grid : Grid.of(Extents.elements(outputs.getFirst()));
  }

  /** Makes a testcase, whose expected values are zeros unless the kernel is run. */
  private Testcase testcase(boolean run) {
    List<Placement> all = Stream.concat(inputs.stream(), outputs.stream()).toList();
    Object[] arrays = new Object[all.size()];
    TestcaseWriter writer = new TestcaseWriter();
    for (int i = 0; i < arrays.length; i++) {
      Placement tensor = all.get(i);
      arrays[i] =
          Buffers.allocate(Buffers.element(tensor.type().scalar()), Extents.elements(tensor));
      if (i < inputs.size()) {
        RawArray.of(values.get(i)).copyTo(tensor.type().scalar(), Buffers.segment(arrays[i]));
        writer.input(tensor, values.get(i));
      }
    }
    if (run) {
      try (Device cpu = new CpuDevice(1, _ -> {})) {
        cpu.build(Program.compile(source), null).launch(grid(), arrays);
      }
    }
    for (int i = inputs.size(); i < arrays.length; i++) {
      Placement tensor = all.get(i);
      ByteBuffer bytes = ByteBuffer.wrap(new byte[(int) Buffers.segment(arrays[i]).byteSize()]);
      MemorySegment.ofBuffer(bytes).copyFrom(Buffers.segment(arrays[i]));
      writer.output(
          tensor,
          new RawArray(tensor.type().scalar(), false, tensor.layout().shape(), bytes)
              .toTensor(tensor.span()),
          tolerance);
    }
    return Testcase.parse(Source.of("testcase", writer.text()));
  }

  private String compile(Testcase testcase, boolean contest) {
    Foreknown known = new Foreknown(grid(), Map.of());
    return MnCore2Compiler.compile(
            Program.compile(source), null, testcase, known, contest, Budget.QUICK)
        .text();
  }

  /** Compiles without running anything. */
  String compile() {
    return compile(testcase(false), false);
  }

  /** Returns the contest's program, once it is accepted. */
  String contest() {
    Testcase testcase = testcase(true);
    return accepted(testcase, compile(testcase, true), false);
  }

  /** Returns the default program, once it is accepted on dirty memory and has no warning. */
  String careful() {
    Testcase testcase = testcase(true);
    String program = accepted(testcase, compile(testcase, false), true);
    assertThat(
            MnCore2.check(Source.of("solution", program), testcase).diagnostics().stream()
                .map(Diagnostic::render))
        .as("%s%n%s", this, program)
        .isEmpty();
    return program;
  }

  private String accepted(Testcase testcase, String program, boolean dirty) {
    Emulator.Options machine = new Emulator.Options(1, true, dirty, dirty);
    Verdict verdict =
        new Judge(machine, false, false).judge(testcase, Source.of("solution", program));
    assertThat(verdict.summary()).as("%s%n%s", this, program).startsWith("ACCEPTED");
    return program;
  }

  @Override
  public String toString() {
    return Stream.concat(inputs.stream(), outputs.stream())
        .map(
            each ->
                each.layout()
                    + "@"
                    + each.memory()
                    + ":"
                    + each.address()
                    + " / "
                    + each.type().spelling())
        .collect(Collectors.joining("\n", source + "\n", ""));
  }
}
