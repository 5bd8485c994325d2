package dev.lockstep.measure.sweep;

import dev.lockstep.compiler.Program;
import dev.lockstep.compiler.run.Grid;
import dev.lockstep.targets.CompiledKernel;
import dev.lockstep.targets.Device;
import java.util.Collections;

/** Measures a device's memory, by updating in place several streams that no cache holds. */
public final class Bandwidth {
  private static final int STREAMS = 8;
  private static final int LARGEST_STREAM = 1 << 24;

  /** Streams that lie a power of two apart would evict each other. */
  private static final int GAP = 1120;

  private static final int GROUP = 256;
  private static final int SAMPLES = 5;
  private static final String KERNEL =
      """
      kernel void update(global float *a, int apart) {
        int i = get_global_id(0);
        #pragma unroll
        for (int stream = 0; stream < %s; stream++) a[stream * apart + i] += 1;
      }
      """
          .formatted(STREAMS);

  private Bandwidth() {}

  /** Returns the best of some samples, in GB/s read plus written. */
  public static double measure(Device device) {
    return Collections.max(Sampler.rates(prepare(device), device, SAMPLES));
  }

  /** Returns the probe, whose unit is the gigabyte. */
  public static Subject.Prepared prepare(Device device) {
    long room = Runtime.getRuntime().maxMemory() / 3 / STREAMS / Float.BYTES;
    int length = Integer.highestOneBit((int) Math.min(LARGEST_STREAM, room));
    CompiledKernel kernel = device.build(Program.compile(KERNEL), null);
    Object[] arguments = {device.buffer(new float[STREAMS * (length + GAP)]), length + GAP};
    double gigabytes = 2e-9 * STREAMS * Float.BYTES * length;
    return KernelSweep.launches(
        device, kernel, Grid.of(length).withLocal(GROUP), arguments, gigabytes);
  }
}
