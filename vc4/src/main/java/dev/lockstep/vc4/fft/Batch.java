package dev.lockstep.vc4.fft;

import dev.lockstep.vc4.emu.Emulator;
import dev.lockstep.vc4.emu.Memory;
import dev.lockstep.vc4.isa.Program;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The buffers of some transforms of one length, laid out as GPU_FFT's host code does: every job's
 * first buffer, then every job's second.
 */
final class Batch {
  static final int POINT_BYTES = 2 * Float.BYTES;

  /** Follows each buffer. The shaders read ahead into it. */
  private static final int PAGE = 4096;

  final int jobs;

  /** The bytes from one job's buffer to the next. */
  final int pitch;

  private final Emulator emulator;
  private final Passes passes;
  private final int buffers;

  Batch(Emulator emulator, int length, int jobs) {
    this.emulator = emulator;
    this.jobs = jobs;
    passes = Passes.of(length);
    pitch = ((POINT_BYTES * length) | (PAGE - 1)) + 1;
    buffers = emulator.memory().allocate(2L * jobs * pitch);
  }

  int length() {
    return passes.length();
  }

  int input(int job) {
    return buffers + job * pitch;
  }

  int output(int job) {
    return input(passes.endInSecondBuffer() ? jobs + job : job);
  }

  /** Readies the QPUs to transform the inputs. */
  void launch(Program shader, double turn) {
    Memory memory = emulator.memory();
    int shared = memory.store(passes.sharedTwiddles(turn));
    List<int[]> uniforms = new ArrayList<>();
    for (int qpu = 0; qpu < Passes.QPUS; qpu++) {
      IntStream.Builder words = IntStream.builder();
      words.add(shared).add(memory.store(passes.ownTwiddles(turn, qpu))).add(qpu);
      for (int job = 0; job < jobs; job++) {
        words.add(input(job)).add(input(jobs + job));
      }
      // No more jobs, and whether to interrupt the host.
      uniforms.add(words.add(0).add(qpu == 0 ? 1 : 0).build().toArray());
    }
    emulator.launch(emulator.place(shader), uniforms);
  }

  /** Makes the columns of its outputs the inputs of another batch. */
  void transposeInto(Batch other, Program shader) {
    int[] uniforms = {
      message(), output(0) - buffers, other.message(), 0, pitch, other.pitch, length(), jobs
    };
    emulator.launch(emulator.place(shader), List.of(uniforms));
    emulator.run(Long.MAX_VALUE);
  }

  /** The transposition finds the buffers as the fourth uniform of a launch message's first QPU. */
  private int message() {
    Memory memory = emulator.memory();
    return memory.store(memory.store(0, 0, 0, buffers));
  }
}
