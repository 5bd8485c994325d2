package dev.lockstep.targets.mncore2.stream;

import dev.lockstep.core.Source;
import dev.lockstep.core.Traceable;
import dev.lockstep.mncore2.MnCore2;
import dev.lockstep.mncore2.isa.DramLoad;
import dev.lockstep.mncore2.isa.Program;
import dev.lockstep.targets.mncore2.pack.Packed;
import java.util.List;
import java.util.function.Consumer;

/** The host's way to a chip's DRAM, which counts what passes. */
final class Dram {
  private static final Source HOST = Source.of("<host>", "");

  private final MnCore2 machine;
  private long bytes;

  Dram(MnCore2 machine) {
    this.machine = machine;
  }

  long bytes() {
    return bytes;
  }

  void write(int group, int address, long[] words) {
    bytes += (long) words.length * Long.BYTES;
    Program.Entry load = new Program.Entry(new DramLoad("", group, address, words), HOST, 1);
    machine.load(new Program(List.of(load))).run();
  }

  long read(int group, int address) {
    bytes += Long.BYTES;
    return machine.read("DRAM", group, address);
  }

  /** Runs a program on what has been written, after showing the machine to a listener. */
  void run(Packed program, Consumer<Traceable> listener) {
    listener.accept(machine.load(program.program()));
    machine.run();
  }
}
