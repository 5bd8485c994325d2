package dev.lockstep.targets.mncore2.opt;

import dev.lockstep.core.Source;
import dev.lockstep.mncore2.asm.Assembler;
import dev.lockstep.mncore2.check.HazardRule;
import dev.lockstep.mncore2.check.Touch;
import dev.lockstep.mncore2.isa.PeFields;
import dev.lockstep.mncore2.isa.PeWord;
import dev.lockstep.mncore2.isa.Program;
import dev.lockstep.mncore2.isa.Statement;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** Where the nops of a program belong, whatever nops it has. */
final class Spacing {
  /** No rule keeps a read more steps than this behind a write. */
  private static final int REACH = 4;

  private record Write(int step, Touch touch) {}

  private Spacing() {}

  static boolean isBareNop(Statement statement) {
    return statement instanceof PeWord word && word.isNop() && word.get(PeFields.WAIT_TAG) == 0;
  }

  /** Returns how many nops must come before each statement if the bare nops are taken out. */
  static int[] nopsBefore(List<Program.Entry> entries) {
    // The timing of the DAR is not published, so near it the author's nops stay.
    boolean keepsNops = entries.stream().anyMatch(Spacing::usesDar);
    int[] nops = new int[entries.size()];
    Deque<Write> recent = new ArrayDeque<>();
    int step = 0;
    int kept = 0;
    for (int i = 0; i < entries.size(); i++) {
      Statement statement = entries.get(i).statement();
      if (isBareNop(statement)) {
        kept += keepsNops ? 1 : 0;
        continue;
      }
      List<Touch> touches = Touch.of(statement);
      int earliest = step + kept;
      for (Write write : recent) {
        for (Touch touch : touches) {
          earliest = Math.max(earliest, write.step() + HazardRule.steps(write.touch(), touch));
        }
      }
      nops[i] = earliest - step;
      for (Touch touch : touches) {
        recent.addLast(new Write(earliest, touch));
      }
      while (!recent.isEmpty() && recent.getFirst().step() < earliest - REACH) {
        recent.removeFirst();
      }
      step = earliest + (statement instanceof PeWord ? 1 : 0);
      kept = 0;
    }
    return nops;
  }

  private static boolean usesDar(Program.Entry entry) {
    return entry.statement() instanceof PeWord word
        && (word.get(PeFields.DAR_SEND) != 0 || word.get(PeFields.DAR_WRITE) != 0);
  }

  /** Returns a program's own text, with just the nops that it needs. */
  static String respaced(Source source, Program program) {
    List<Program.Entry> entries = program.entries();
    int[] nops = nopsBefore(entries);
    StringBuilder text = new StringBuilder();
    int next = 0;
    for (int line = 1; line <= source.lineCount(); line++) {
      String written = source.line(line);
      for (; next < entries.size() && entries.get(next).line() == line; next++) {
        text.append(nops[next] == 0 ? "" : nops[next] == 1 ? "nop\n" : "nop/" + nops[next] + "\n");
        written =
            isBareNop(entries.get(next).statement())
                ? written.substring(Assembler.codeEnd(written))
                : written;
      }
      text.append(written).append((written.isEmpty() && !source.line(line).isEmpty()) ? "" : "\n");
    }
    return text.toString();
  }
}
