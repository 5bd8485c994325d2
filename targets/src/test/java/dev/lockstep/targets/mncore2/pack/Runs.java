package dev.lockstep.targets.mncore2.pack;

import dev.lockstep.mncore2.MnCore2;
import dev.lockstep.mncore2.emu.Emulator;
import java.util.ArrayList;
import java.util.List;

/** Runs VSM on a chip that starts with random contents. */
public final class Runs {
  private Runs() {}

  /**
   * Returns what some {@code d get} statements, with {@code |} between them, show after a program.
   */
  public static List<String> dump(String program, String gets) {
    List<String> dump = new ArrayList<>();
    new Emulator(new Emulator.Options(1, true, true))
        .run(
            MnCore2.assemble(program + "\n" + gets.replace('|', '\n')),
            line -> dump.add(line.text()));
    return dump;
  }
}
