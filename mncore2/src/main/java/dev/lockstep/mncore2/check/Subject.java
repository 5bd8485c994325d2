package dev.lockstep.mncore2.check;

import dev.lockstep.mncore2.isa.Program;
import java.util.List;

/**
 * A program in its surroundings.
 *
 * @param entries all that runs; the program's own are those from {@code first} to before {@code
 *     end}
 * @param hasTestcase whether the others give all inputs and show all outputs
 */
public record Subject(List<Program.Entry> entries, int first, int end, boolean hasTestcase) {
  public static Subject alone(Program program) {
    return new Subject(program.entries(), 0, program.entries().size(), false);
  }

  boolean isOwn(int index) {
    return index >= first && index < end;
  }

  List<Program.Entry> own() {
    return entries.subList(first, end);
  }
}
