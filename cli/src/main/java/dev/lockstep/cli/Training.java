package dev.lockstep.cli;

import dev.lockstep.core.Source;
import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.Level;
import dev.lockstep.mncore2.judge.Judge;
import dev.lockstep.mncore2.judge.Testcase;

/** Uses each command once, so that the launcher can record which classes to load ahead of time. */
public final class Training {
  private static final String DENSE_STEPS =
      """
      gbfn $lm0 $nowrite; fvfma $lm0 $lm0 $lm0 $lr0v; l1bmrffadd $lm0 $lb0
      gmmul $lx $aluf $ls0v; iadd $lm0 $mauf $ln0v
      """;

  private Training() {}

  /** Takes a testcase, its solution, and programs to assemble and run. */
  public static void main(String[] args) {
    Terminal terminal = Main.standardTerminal();
    Main.run(new String[] {"judge", args[0], args[1]}, terminal);
    Main.run(new String[] {"judge", "-v", args[0], args[args.length - 1]}, terminal);
    Main.run(new String[] {"judge", args[1], args[0]}, terminal);
    Main.run(new String[] {"judge", "--json", args[0], args[1], args[2]}, terminal);
    for (int i = 2; i < args.length; i++) {
      Main.run(new String[] {"asm", args[i]}, terminal);
      Main.run(new String[] {"run", args[i]}, terminal);
      Main.run(new String[] {"disasm", args[i]}, terminal);
      Main.run(new String[] {"check", args[i], "--testcase", args[0]}, terminal);
      Main.run(new String[] {"assemble3", args[i]}, terminal);
    }
    Judge.standard()
        .judge(Testcase.parse(denseTestcase()), Source.of("dense", DENSE_STEPS.repeat(16)));
  }

  /** Different data in every PE, so that the emulator's fast paths are loaded too. */
  private static Source denseTestcase() {
    StringBuilder inputs = new StringBuilder();
    StringBuilder outputs = new StringBuilder();
    for (int pe = 0; pe < Chip.L2BS * Chip.PES_PER_L2B; pe++) {
      String cell = "$lm0" + Level.PE.describe(pe) + " 1 ";
      inputs.append("d set " + cell + "l" + Integer.toHexString(Float.floatToIntBits(pe)) + "\n");
      outputs.append(
          "d getd "
              + cell
              + "# expect=[0.0, "
              + pe
              + ".0] / Float @["
              + pe
              + ",0],["
              + pe
              + ",1]\n");
    }
    return Source.of("dense", inputs + Testcase.SOLUTION_MARKER + "\n" + outputs);
  }
}
