import dev.lockstep.compiler.Program;
import dev.lockstep.compiler.run.Grid;
import dev.lockstep.compiler.schedule.Budget;
import dev.lockstep.core.Source;
import dev.lockstep.core.Tensor;
import dev.lockstep.mncore2.MnCore2;
import dev.lockstep.mncore2.tensor.Placement;
import dev.lockstep.targets.CompiledKernel;
import dev.lockstep.targets.Device;
import dev.lockstep.targets.Foreknown;
import dev.lockstep.targets.cpu.CpuDevice;
import dev.lockstep.targets.mncore2.MnCore2Compiler;
import dev.lockstep.targets.mncore2.Tensors;
import dev.lockstep.targets.mncore2.pack.Packed;

// Trains a perceptron on the emulated MN-Core 2 and on the CPU, from the same kernels. On the chip
// everything stays in DRAM, and the host only reads the loss. See docs/mncore2-chip.md.
// Its argument is the file of kernels.

static final int BATCH = 64;
static final int INPUTS = 16;
static final int HIDDEN = 32;
static final int CLASSES = 16;
static final int STEPS = 30;

/** How far a product may be off in the worst case. It is enough for pseudo-singles. */
static final double TOLERANCE = 0.05;

/** A matrix on the host, and its place on the chip. */
record Matrix(int rows, int columns, float[] values, Placement placement) {}

/** A kernel with its arguments, of which the last is the result. */
record Call(CompiledKernel onCpu, Packed onChip, Grid grid, List<Matrix> arguments) {}

final Random random = new Random(1);
final MnCore2 chip = new MnCore2();
int nextAddress;

void main(String[] args) {
  Program program = Program.compile(Source.read(Path.of(args[0])), Program.Options.NONE);
  // Each sample is the centre of its class, plus noise.
  double[] centres = random.doubles(CLASSES * INPUTS, -1, 1).toArray();
  Matrix x = matrix(BATCH, INPUTS, i -> centres[i % centres.length] + random.nextDouble(-1, 1));
  Matrix wanted = matrix(BATCH, CLASSES, i -> i / CLASSES % CLASSES == i % CLASSES ? 1 : 0);
  Matrix w1 = matrix(INPUTS, HIDDEN, _ -> random.nextDouble(-0.3, 0.3));
  Matrix w2 = matrix(HIDDEN, CLASSES, _ -> random.nextDouble(-0.3, 0.3));
  Matrix bias = zeros(1, HIDDEN);
  Matrix h = zeros(BATCH, HIDDEN);
  Matrix z = zeros(BATCH, CLASSES);
  Matrix p = zeros(BATCH, CLASSES);
  Matrix loss = zeros(1, 1);
  Matrix blame = zeros(BATCH, HIDDEN);
  Matrix next1 = zeros(INPUTS, HIDDEN);
  Matrix next2 = zeros(HIDDEN, CLASSES);
  Matrix nextBias = zeros(1, HIDDEN);

  try (Device cpu = new CpuDevice()) {
    List<Call> step =
        List.of(
            call(cpu, program, "hidden", x, w1, bias, h),
            call(cpu, program, "scores", h, w2, z),
            call(cpu, program, "softmax", z, p),
            call(cpu, program, "cross_entropy", p, wanted, loss),
            call(cpu, program, "back", p, wanted, w2, h, blame),
            call(cpu, program, "descend2", w2, h, p, wanted, next2),
            call(cpu, program, "descend1", w1, x, blame, next1),
            call(cpu, program, "descend_bias", bias, blame, nextBias),
            call(cpu, program, "copy", next1, w1),
            call(cpu, program, "copy", next2, w2),
            call(cpu, program, "copy", nextBias, bias));
    IO.println("lines a step: " + step.stream().mapToInt(call -> call.onChip().lines()).sum());
    IO.println("step  mncore2      cpu");
    for (int done = 0; done <= STEPS; done++) {
      for (Call call : step) {
        call.onCpu().launch(call.grid(), call.arguments().stream().map(Matrix::values).toArray());
        chip.load(call.onChip().program()).run();
      }
      if (done % 10 == 0) {
        double onChip = chip.read(loss.placement()).toDoubles()[0];
        IO.println(String.format(Locale.ROOT, "%4d %8.5f %8.5f", done, onChip, loss.values()[0]));
      }
    }
  }
}

Matrix zeros(int rows, int columns) {
  return matrix(rows, columns, _ -> 0);
}

/** Makes a matrix, and puts it row by row in the DRAM of group 0. */
Matrix matrix(int rows, int columns, IntToDoubleFunction element) {
  int size = rows * columns;
  String layout = size == 1 ? "((1:1))" : "((%d:1, 2_W:1))".formatted(size / 2);
  Placement placement = Placement.parse(layout + "@DRAM:" + nextAddress + " / Float");
  nextAddress += 1 << 16;
  float[] values = new float[size];
  double[] doubles = new double[size];
  for (int i = 0; i < size; i++) {
    values[i] = (float) element.applyAsDouble(i);
    doubles[i] = values[i];
  }
  chip.load(placement, Tensor.of(doubles));
  return new Matrix(rows, columns, values, placement);
}

Call call(Device cpu, Program program, String kernel, Matrix... arguments) {
  List<Placement> places = Stream.of(arguments).map(Matrix::placement).toList();
  Matrix result = arguments[arguments.length - 1];
  Grid grid = Grid.of(result.columns(), result.rows());
  // The softmax and the loss get no slack, or their exp and log would be rough.
  double tolerance = List.of("softmax", "cross_entropy").contains(kernel) ? 0 : TOLERANCE;
  Tensors tensors =
      new Tensors(places.subList(0, places.size() - 1), List.of(result.placement()), tolerance);
  Packed code =
      MnCore2Compiler.compile(
          program, kernel, tensors, new Foreknown(grid, Map.of()), false, Budget.QUICK);
  return new Call(cpu.build(program, kernel), code, grid, List.of(arguments));
}
