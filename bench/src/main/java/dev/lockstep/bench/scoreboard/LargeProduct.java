package dev.lockstep.bench.scoreboard;

import dev.lockstep.compiler.Program;
import dev.lockstep.compiler.run.Grid;
import dev.lockstep.compiler.schedule.Budget;
import dev.lockstep.core.Source;
import dev.lockstep.core.Tensor;
import dev.lockstep.mncore2.MnCore2;
import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.Level;
import dev.lockstep.mncore2.tensor.Placement;
import dev.lockstep.targets.Foreknown;
import dev.lockstep.targets.mncore2.MnCore2Compiler;
import dev.lockstep.targets.mncore2.Tensors;
import dev.lockstep.targets.mncore2.pack.Packed;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * Compiles a product of large matrices in DRAM, checks every element on the emulator, and prints
 * which share of the matrix unit's peak the program reaches.
 */
public final class LargeProduct {
  private static final Path KERNELS = Path.of("examples/mncore2/problems/products.cl");
  private static final int SIZE = Integer.getInteger("size", 1024);
  private static final int MABS = Level.MAB.units();

  private LargeProduct() {}

  public static void main(String[] args) {
    measure();
  }

  public static void measure() {
    System.out.println("| Product | Numbers | Format | Steps | Share of the peak | Compiled in |");
    System.out.println("|---|---|---|--:|--:|--:|");
    measure("a_b", 600, "pseudo-single", 8);
    measure("a_b", 100, "half", 16);
  }

  /** Takes the rows of the matrix that the MAB multiplies with a vector in each cycle. */
  private static void measure(String kernel, int most, String format, int rows) {
    List<Placement> places = IntStream.range(0, 3).mapToObj(LargeProduct::placement).toList();
    Program program =
        Program.compile(
            Source.read(KERNELS),
            new Program.Options(List.of(), List.of("K=" + SIZE, "LEAST=" + -most, "MOST=" + most)));
    long start = System.nanoTime();
    Tensors tensors = new Tensors(places.subList(0, 2), places.subList(2, 3), 0);
    Packed code =
        MnCore2Compiler.compile(
            program,
            kernel,
            tensors,
            new Foreknown(Grid.of(SIZE, SIZE), Map.of()),
            false,
            Budget.QUICK);
    double seconds = (System.nanoTime() - start) / 1e9;
    if (!code.text().contains(rows == Chip.MATRIX_ROWS ? "hmfma" : "gmfma")) {
      throw new IllegalStateException("the product is not in " + format + " precision");
    }
    double peak = Math.pow(SIZE, 3) / ((double) MABS * rows * rows * Chip.CYCLES);
    System.out.printf(
        Locale.ROOT,
        "| %d x %1$d x %1$d | whole, to %d | %s | %d | %.0f%% | %.1f s |%n",
        SIZE,
        most,
        format,
        code.lines(),
        100 * peak / code.lines(),
        seconds);
    Random random = new Random(1);
    double[] a = random.ints((long) SIZE * SIZE, -most, most + 1).asDoubleStream().toArray();
    double[] b = random.ints((long) SIZE * SIZE, -most, most + 1).asDoubleStream().toArray();
    MnCore2 chip =
        new MnCore2()
            .load(places.get(0), Tensor.of(a, SIZE, SIZE))
            .load(places.get(1), Tensor.of(b, SIZE, SIZE));
    chip.load(code.program()).run();
    check(a, b, chip.read(places.get(2)).toDoubles());
  }

  /** Each group holds a quarter of the rows. */
  private static Placement placement(int index) {
    return Placement.parse(
        "((4_L2B:2, %d:%d), (%2$d:1, 2_W:1))@DRAM:%d / Float"
            .formatted(SIZE / 4, SIZE / 2, index * SIZE * SIZE));
  }

  /** Sums above 2^24 are rounded, by an amount that depends on their order. */
  private static void check(double[] a, double[] b, double[] actual) {
    for (int i = 0; i < SIZE; i++) {
      double[] row = new double[SIZE];
      for (int k = 0; k < SIZE; k++) {
        for (int j = 0; j < SIZE; j++) {
          row[j] += a[i * SIZE + k] * b[k * SIZE + j];
        }
      }
      for (int j = 0; j < SIZE; j++) {
        if (Math.abs(actual[i * SIZE + j] - row[j]) > (Math.abs(row[j]) < 0x1p23 ? 0 : 32)) {
          throw new IllegalStateException(
              "element " + i + ", " + j + " is " + actual[i * SIZE + j] + ", not " + row[j]);
        }
      }
    }
  }
}
