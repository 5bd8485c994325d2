package dev.lockstep.bench.flow;

import dev.lockstep.targets.Device;
import dev.lockstep.targets.cpu.CpuDevice;

/** A solver that has a cavity ready. */
interface Rival extends AutoCloseable {
  /** Runs for about some time, and returns the MLUPS. */
  double mlups(double seconds);

  /** Tells whether it waits for the JIT compiler. */
  default boolean needsWarming() {
    return false;
  }

  @Override
  void close();

  /** Times a solver of this process, which takes some steps at each call. */
  static Rival of(Device device, double updates, Runnable steps) {
    return new Rival() {
      @Override
      public double mlups(double seconds) {
        long start = System.nanoTime();
        long calls = 0;
        do {
          steps.run();
          calls++;
        } while (System.nanoTime() - start < seconds * 1e9);
        return 1e3 * updates * calls / (System.nanoTime() - start);
      }

      @Override
      public boolean needsWarming() {
        return device instanceof CpuDevice;
      }

      @Override
      public void close() {
        device.close();
      }
    };
  }
}
