package dev.lockstep.vc4.emu;

import dev.lockstep.vc4.VideoCore4;
import java.util.stream.IntStream;

/** Runs short programs, whose lines a bar separates, and reads their vectors. */
public final class Launch {
  public static final String END = "|nop; thrend|nop|nop";

  private Launch() {}

  /** Readies one QPU, or one for each list of uniforms. */
  public static VideoCore4 on(VideoCore4 machine, String program, int[]... uniforms) {
    int entry = machine.load(VideoCore4.assemble((program + END).replace('|', '\n')));
    return machine.launch(entry, uniforms.length == 0 ? new int[1][0] : uniforms);
  }

  static VideoCore4 run(String program, int[]... uniforms) {
    VideoCore4 machine = on(new VideoCore4(), program, uniforms);
    machine.run();
    return machine;
  }

  static int[] vector(VideoCore4 machine, String space, int number) {
    return IntStream.range(0, 16).map(i -> (int) machine.read(space, 0, 16 * number + i)).toArray();
  }

  /** Reads hexadecimal numbers, and repeats them to fill 16 lanes. */
  static int[] lanes(String numbers) {
    String[] parts = numbers.split(" ", 0);
    return IntStream.range(0, 16)
        .map(lane -> Integer.parseUnsignedInt(parts[lane % parts.length], 16))
        .toArray();
  }
}
