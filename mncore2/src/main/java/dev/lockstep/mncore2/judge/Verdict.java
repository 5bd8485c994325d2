package dev.lockstep.mncore2.judge;

import dev.lockstep.core.Source;
import dev.lockstep.mncore2.emu.DumpLine;
import dev.lockstep.mncore2.isa.InstructionMode;
import dev.lockstep.mncore2.isa.Program;
import dev.lockstep.mncore2.tensor.TypedTensor;
import java.util.List;

/**
 * What judging a solution found.
 *
 * @param solution all of its statements, also those that were not run
 * @param ran the testcase and the solution as they ran
 * @param bytes the solution's length without comments and spare blanks
 * @param dump the solution's own dump lines, then those of the outputs
 */
public record Verdict(
    Testcase testcase,
    Source source,
    Program solution,
    InstructionMode mode,
    Program ran,
    int bytes,
    boolean setsMemory,
    List<DumpLine> dump,
    List<TypedTensor> actual,
    List<Mismatch> mismatches) {

  /** Tells whether every output is right and the score counts. */
  public boolean accepted() {
    return mismatches.isEmpty() && !setsMemory;
  }

  /** Returns the number of machine words, which is the running time. */
  public int score() {
    return solution.peWords() + (mode == InstructionMode.FLAT ? solution.mvWords() : 0);
  }

  /** Returns the lines that the solution's own {@code d get} statements gave. */
  public List<DumpLine> userDump() {
    return dump.subList(0, dump.size() - testcase.dumps.entries().size());
  }

  /** Counts the output elements that are right. */
  public int correct() {
    int correct = -mismatches.size();
    for (TypedTensor tensor : actual) {
      correct += tensor.elements().length;
    }
    return correct;
  }

  /** Returns the vendor judge's one line for it. */
  public String summary() {
    if (!mismatches.isEmpty()) {
      return correct() + " value(s) correct, but " + mismatches.size() + " value(s) mismatch";
    }
    String words =
        mode == InstructionMode.FLAT ? " j=" + solution.peWords() + " m=" + solution.mvWords() : "";
    return "ACCEPTED!! score=" + score() + words + " bytes=" + bytes;
  }
}
