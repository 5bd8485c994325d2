package dev.lockstep.bench;

import dev.lockstep.core.Source;
import dev.lockstep.core.Tensor;
import dev.lockstep.core.TensorFile;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes inputs of any size for {@link Growth}. No other benchmark uses them. */
final class GrowingInputs {
  private static final String QPU_END = "nop; thrend\nnop\nnop\n";

  /** Each kind of input, by its file's name, and how to make its text for a size. */
  private static final Map<String, IntFunction<String>> TEXTS =
      Map.of(
          "steps.vsm", GrowingInputs::steps,
          "solution.vsm", size -> steps(size) + "nop/4\n" + example("mncore2/saxpy/solution.vsm"),
          "nop.vsm", _ -> "nop",
          "words.qasm", size -> Processes.lines(size, GrowingInputs::qpuLine) + QPU_END,
          "loop.uc", size -> Processes.lines(size, GrowingInputs::imagineInstruction),
          "long.cl", GrowingInputs::longKernel,
          "blend.cl",
              _ ->
                  """
              kernel void blend(global const float *x, global const int *n, global float *y) {
                int i = get_global_id(0);
                y[i] = (n[i] & 1) ? x[i] * x[i] : fmax(x[i], 0.25f) + 2;
              }
              """,
          "x.csv", size -> csv(new Random(1).doubles(size, -4, 4).mapToObj(Double::toString)),
          "n.csv", size -> csv(new Random(2).ints(size, 0, 1000).mapToObj(Integer::toString)),
          "records.txt", GrowingInputs::records);

  private GrowingInputs() {}

  /** Returns the path of a file, which is written if it is an input. */
  static String file(String name, int size) {
    Path path = Path.of(Processes.place(name));
    IntFunction<String> text = TEXTS.get(name);
    if (text != null) {
      Processes.write(name, text.apply(size));
    } else if (name.equals("n.npy")) {
      TensorFile.write(path, Tensor.of(new Random(2).longs(size, 0, 1000).toArray()));
    } else if (name.equals("x.npy") || name.equals("rows.npy")) {
      double[] values = new Random(1).doubles(size, -4, 4).toArray();
      int[] shape = name.equals("x.npy") ? new int[] {size} : new int[] {size / 256, 256};
      TensorFile.write(path, Tensor.of(values, shape));
    }
    return path.toString();
  }

  private static String example(String name) {
    return Source.read(Path.of("examples", name)).text();
  }

  private static String csv(Stream<String> numbers) {
    return numbers.collect(Collectors.joining("\n", "value\n", "\n"));
  }

  /** A chain through both units, which leaves the local memories alone. */
  private static String steps(int lines) {
    Random random = new Random(3);
    List<String> forms =
        List.of(
            "ixor $peid $lm%dv $lr%dv",
            "fvmul $aluf $lm%dv $ls%dv", "fmin $mauf $lm%dv $lr%dv", "fvadd $aluf -$lm%dv $ls%dv");
    return Processes.lines(
        lines, i -> forms.get(i % 4).formatted(8 * random.nextInt(512), 8 * random.nextInt(64)));
  }

  private static String qpuLine(int i) {
    return switch (i % 5) {
      case 0 -> ":at%d\nsub.setf r0, r1, %d".formatted(i, i % 16);
      case 1 -> "brr.anyn -, r:at" + (i - 1) / 50 * 50;
      case 2 -> "mov ra%d, %d".formatted(i % 14, 37 * i);
      case 3 -> "fmin r2, r3, rb%d; mul24 r1, r0, r0".formatted(i % 13);
      default -> "shl.ifz r3, r2, " + i % 16;
    };
  }

  private static String imagineInstruction(int i) {
    return """
        instr: %d
        B:22 = IN:0 VAR: v%2$d DATATYPE: INT,
        RF:%3$d:IN:0:REG:%2$d = B:22 VAR: v%2$d DATATYPE: INT,
        DEAD_REGS: { };"""
        .formatted(i, i % 7, 10 + i % 2);
  }

  private static String longKernel(int statements) {
    Random random = new Random(4);
    return """
        kernel void mix4(global const float *x, global float *y) {
          int i = get_global_id(0);
          float v0 = x[i], v1 = v0 + 1, v2 = v0 * v0, v3 = v1 * v2;
        %s  y[i] = v0 + v1 + v2 + v3;
        }
        """
        .formatted(
            Processes.lines(
                statements,
                i ->
                    "  v%d = fmin(v%d * v%1$d, v%d) + %d.5f;"
                        .formatted(i % 4, (i + 1) % 4, random.nextInt(4), random.nextInt(8))));
  }

  private static String records(int trials) {
    return "results = [\n"
        + Processes.lines(
            trials,
            i -> "((%d, (32, 1), 'single', True, False), [%d, 12.5, 13]),".formatted(8 + i, 9 + i))
        + "]\n";
  }
}
