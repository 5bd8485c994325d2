import dev.lockstep.compiler.Program;
import dev.lockstep.compiler.run.Grid;
import dev.lockstep.targets.Buffer;
import dev.lockstep.targets.CompiledKernel;
import dev.lockstep.targets.Device;
import dev.lockstep.targets.cpu.CpuDevice;
import dev.lockstep.targets.opencl.OpenClDevice;

// A tour of the Java API: heat spreads along a rod. See docs/kernels.md.
// With an argument, it runs on that OpenCL device.

static final String SOURCE =
    """
    kernel void spread(global const float *now, global float *next, float rate) {
      size_t i = get_global_id(0);
      next[i] = now[i] + rate * (now[i - 1] - 2 * now[i] + now[i + 1]);
    }
    """;

void main(String[] args) {
  int cores = Runtime.getRuntime().availableProcessors();
  try (Device device =
      args.length == 0 ? new CpuDevice(cores, IO::print) : new OpenClDevice(args[0])) {
    CompiledKernel spread = device.build(Program.compile(SOURCE), "spread");
    Grid inside = Grid.of(5).withOffset(1);
    float[] even = {0, 0, 0, 64, 0, 0, 0};
    float[] odd = new float[7];

    // Plain arrays hold the results as soon as the launch returns.
    spread.launch(inside, even, odd, 0.25f);
    IO.println(Arrays.toString(odd));

    // Buffers stay on the device between launches.
    try (Buffer a = device.buffer(odd);
        Buffer b = device.buffer(even)) {
      spread.launch(inside, a, b, 0.25f);
      spread.launch(inside, b, a, 0.25f);
      a.download();
    }
    IO.println(Arrays.toString(odd));
  }
}
