package dev.lockstep.targets.mncore2.stream;

import dev.lockstep.core.Source;
import dev.lockstep.mncore2.MnCore2;
import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.DramLoad;
import dev.lockstep.mncore2.isa.Program;
import dev.lockstep.targets.EmulatedDevice;
import dev.lockstep.targets.mncore2.pack.Packed;
import java.util.Arrays;
import java.util.List;

/** The host's way to a fresh chip: through its DRAM. It charges the device for all that it does. */
final class Host {
  private static final Source HOST = Source.of("<host>", "");
  private final MnCore2Device device;
  private final MnCore2 machine;

  Host(MnCore2Device device) {
    this.device = device;
    machine = device.machine();
  }

  void write(int group, int address, long[] words) {
    charge(0, words.length);
    Program.Entry load = new Program.Entry(new DramLoad("", group, address, words), HOST, 1);
    machine.load(new Program(List.of(load))).run();
  }

  long[] read(int group, int address, int count) {
    charge(0, count);
    long[] words = new long[count];
    Arrays.setAll(words, i -> machine.read("DRAM", group, address + i));
    return words;
  }

  /**
   * Runs a program on what has been written, after showing the machine to the device's listener.
   */
  void run(Packed program) {
    device.show(machine.load(program.program()));
    machine.run();
    charge(program.lines(), 0);
  }

  private void charge(long steps, long longWords) {
    device.charge(new EmulatedDevice.Cost(steps * Chip.CYCLES, longWords * Long.BYTES));
  }
}
