package dev.lockstep.bench;

import dev.lockstep.core.RawArray;
import dev.lockstep.core.RunLimit;
import dev.lockstep.core.Scalar;
import dev.lockstep.core.TensorFile;
import dev.lockstep.vc4.VideoCore4;
import dev.lockstep.vc4.emu.Emulator;
import dev.lockstep.vc4.isa.Chip;
import dev.lockstep.vc4.isa.Program;
import dev.lockstep.vc4.timing.Costs;
import dev.lockstep.vc4.timing.Timing;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * How fast the QPU emulator is once warm. If the variable GPU_FFT names the folder of that
 * library's hex files, also what its longest transform costs as a whole process.
 */
final class QpuEmulation {
  private static final String END = "nop; thrend\nnop\nnop\n";

  private static final String GCD =
      """
      mov r0, 300000
      add r1, elem_num, 3
      :again
        sub.setf r2, r1, r0
        sub.ifn r0, r0, r1
        sub.setf r2, r0, r1
        brr.anynz -, r:again
        sub.ifn r1, r1, r0
        nop
        nop
      """;

  private static final String SQUARE_AND_ADD =
      """
      itof r0, elem_num
      fmul ra0, r0, 1.0 / 128
      mov rb0, 0.3
      mov ra1, 100000
      mov r0, 0; mov r1, 0
      :again
        sub.setf ra1, ra1, 1; fmul r2, r0, r0
        fadd r0, r0, r0; fmul r3, r1, r1
        brr.anynz -, r:again
        fsub r2, r2, r3; fmul r1, r0, r1
        fadd r0, r2, ra0
        fadd r1, r1, rb0
      """;

  private static final int SAXPY_VECTORS = 2000;
  private static final int FFT_POINTS = 1 << 22;
  private static final int FFT_RUNS = 7;

  private QpuEmulation() {}

  static void measure() {
    System.out.println("| Millions of instructions a second | Default | Interpreted | Timed |");
    System.out.println("|---|--:|--:|--:|");
    report("Greatest common divisor", VideoCore4.assemble(GCD + END), _ -> new int[1][0]);
    report(
        "z² + c, tightly scheduled", VideoCore4.assemble(SQUARE_AND_ADD + END), _ -> new int[1][0]);
    report(
        "saxpy on 12 QPUs",
        VideoCore4.read(Path.of("examples/vc4/saxpy.qasm")),
        machine ->
            IntStream.range(0, Chip.QPUS)
                .mapToObj(_ -> saxpyUniforms(machine))
                .toArray(int[][]::new));
    String shaders = System.getenv("GPU_FFT");
    if (shaders != null) {
      longestFft(shaders);
    }
  }

  private static int[] saxpyUniforms(VideoCore4 machine) {
    int[] x =
        new Random(1)
            .doubles((long) Chip.LANES * SAXPY_VECTORS)
            .mapToInt(value -> Float.floatToIntBits((float) value))
            .toArray();
    return new int[] {x[0], machine.memory().store(x), machine.memory().store(x), SAXPY_VECTORS};
  }

  private static void report(String name, Program program, Function<VideoCore4, int[][]> setUp) {
    VideoCore4[] machines = {
      new VideoCore4(),
      new VideoCore4(new Emulator.Options(RunLimit.NONE, Long.MAX_VALUE)),
      new VideoCore4()
    };
    Timing.of(machines[2].emulator(), Costs.PI_1);
    Runnable[] launches = new Runnable[machines.length];
    for (int i = 0; i < machines.length; i++) {
      VideoCore4 machine = machines[i];
      int entry = machine.load(program);
      int[][] uniforms = setUp.apply(machine);
      launches[i] = () -> machine.launch(entry, uniforms).run();
    }
    launches[0].run();
    double millions = machines[0].emulator().executed() * 1e-6;
    System.out.print("| " + name + " |");
    Arrays.stream(Stopwatch.medians(1.5, launches))
        .forEach(seconds -> System.out.printf(" %.0f |", millions / seconds));
    System.out.println();
  }

  private static void longestFft(String shaders) {
    ByteBuffer points = ByteBuffer.allocate(8 * FFT_POINTS).order(ByteOrder.LITTLE_ENDIAN);
    new Random(1).doubles(2L * FFT_POINTS, -1, 1).forEach(part -> points.putFloat((float) part));
    String input = Processes.place("points.npy");
    TensorFile.writeNpy(
        Path.of(input), new RawArray(Scalar.FLOAT32, true, new int[] {FFT_POINTS}, points.flip()));
    String output = Processes.place("bins.npy");
    Processes.Cost cost =
        Processes.cost(List.of("./lockstep", "fft", shaders, input, "-o", output), FFT_RUNS);
    System.out.printf(
        "%nThe 4096k FFT of random points: %.2f s and %.0f MB%n", cost.seconds(), cost.megabytes());
  }
}
