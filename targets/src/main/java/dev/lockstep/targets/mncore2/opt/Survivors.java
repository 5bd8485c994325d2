package dev.lockstep.targets.mncore2.opt;

import dev.lockstep.mncore2.isa.DebugGet;
import dev.lockstep.mncore2.isa.DebugRange;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.mncore2.isa.PeWord;
import dev.lockstep.mncore2.isa.Program;
import dev.lockstep.mncore2.isa.Step;
import dev.lockstep.mncore2.judge.Testcase;
import dev.lockstep.targets.mncore2.pack.Code;
import java.util.List;

/** Tells the packer which memory a program must leave as it would have. */
final class Survivors {
  private Survivors() {}

  static Code everything() {
    Code code = new Code();
    for (Memory memory : Memory.values()) {
      code.keep(memory, 0, memory.size());
    }
    return code;
  }

  /** Returns empty code that need only leave what a testcase shows. */
  static Code outputsOf(Testcase testcase, Program program) {
    List<Program.Entry> around = testcase.around(program, _ -> false).entries();
    // Where the testcase runs words of its own, they may read anything.
    if (around.stream().anyMatch(entry -> Shortener.isWord(entry.statement()))) {
      return everything();
    }
    Code code = new Code().scratchMatrix();
    for (Memory memory : Memory.values()) {
      code.scratch(memory, 0, memory.size());
    }
    for (Program.Entry entry : around) {
      if (entry.statement() instanceof DebugGet get) {
        keep(get.range(), code);
      }
    }
    if (program.entries().stream().anyMatch(Survivors::indexes)) {
      code.keep(Memory.LM0, 0, Memory.LM0.size());
    }
    return code;
  }

  private static void keep(DebugRange range, Code code) {
    // As in the vendor's emulator, a dump of PDM shows DRAM.
    Memory memory = range.memory() == Memory.PDM ? Memory.DRAM : range.memory();
    for (int index = 0; index < range.count(); index++) {
      for (int word = 0; word < range.words(); word++) {
        int cell = range.cell(index, word);
        code.keep(memory, cell, cell + 1);
      }
    }
    if (memory == Memory.MASK_REGISTER) {
      code.keep(memory, 0, memory.size());
    }
  }

  private static boolean indexes(Program.Entry entry) {
    if (!(entry.statement() instanceof PeWord word)) {
      return false;
    }
    Step step = word.decode();
    return step.reads().stream().anyMatch(Step.Access::indirect)
        || step.stores().stream().anyMatch(store -> store.access().indirect());
  }
}
