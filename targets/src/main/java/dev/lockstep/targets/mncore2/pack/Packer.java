package dev.lockstep.targets.mncore2.pack;

import dev.lockstep.compiler.schedule.Budget;
import dev.lockstep.compiler.schedule.Reservations;
import dev.lockstep.compiler.schedule.Schedule;
import dev.lockstep.compiler.schedule.Scheduler;
import dev.lockstep.compiler.schedule.StuckException;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Progress;
import dev.lockstep.core.Source;
import dev.lockstep.mncore2.asm.Assembler;
import java.util.List;

/** Packs {@link Code} into as few lines of legal VSM as it can find. See docs/scheduler.md. */
public final class Packer {
  /** The most nops before MVs that are tried for removal; each try assembles the whole program. */
  private static final int MOST_HASTENED = 8;

  /** The share of the budget for each of two forms of the code, before the better gets the rest. */
  private static final double TRIAL = 0.2;

  private Packer() {}

  /**
   * Packs code.
   *
   * @param contest whether MVs count as over when they are issued, and so get no waits
   * @throws InputException if more values are live than scratch memory holds
   */
  public static Packed pack(Code code, boolean contest, Budget budget) {
    List<Line> lines = Progress.during("packing", () -> schedule(code, budget));
    return contest ? hastenMoves(lines) : assemble(Waits.addedTo(lines));
  }

  /** Packs code whose MVs have their tags and waits already, and adds none. */
  public static Packed packAsTagged(Code code, Budget budget) {
    return assemble(Progress.during("packing", () -> schedule(code, budget)));
  }

  /** Schedules the code as it is or with late stores, whichever looks better at first. */
  private static List<Line> schedule(Code code, Budget budget) {
    Analysis given = Analysis.of(code.instructions(), code.scratchCells());
    List<Instruction> late = LateStores.of(code.instructions());
    if (late.isEmpty()) {
      return schedule(given, budget);
    }
    Analysis batched = Analysis.of(late, code.scratchCells());
    List<Line> first = schedule(given, budget.part(TRIAL));
    List<Line> second;
    try {
      second = schedule(batched, budget.part(TRIAL));
    } catch (InputException _) {
      // The registers have no room for the stores to wait in.
      return schedule(given, budget.part(1 - TRIAL));
    }
    boolean batches = second.size() < first.size();
    List<Line> best = batches ? second : first;
    if (budget.isQuick()) {
      return best;
    }
    List<Line> longer =
        schedule(batches ? batched : given, budget.part(1 - 2 * TRIAL).withSeed(budget.seed() + 1));
    return longer.size() <= best.size() ? longer : best;
  }

  private static List<Line> schedule(Analysis analysis, Budget budget) {
    Reservations table = new Reservations(Ports.COUNT);
    StepPlacer placer = new StepPlacer(analysis, table);
    try {
      Schedule schedule = Scheduler.schedule(Dependences.of(analysis), table, placer, budget);
      return Listing.lines(analysis, schedule, placer, table);
    } catch (StuckException stuck) {
      Node node = analysis.nodes.get(stuck.operation());
      boolean masks = node.writes.stream().anyMatch(use -> use.web != null && use.web.isMask());
      throw node.tooLarge(
          masks
              ? "more masks are needed here at once than the 15 that a PE has"
              : "more values are needed here at once than the registers and free local memory hold");
    }
  }

  /**
   * In some places the vendor's assembler lets an MV follow the write of its source at once. The
   * checker knows where, so a nop before an MV goes if the program passes without it.
   */
  private static Packed hastenMoves(List<Line> lines) {
    Packed best = assemble(lines);
    int tries = 0;
    for (int i = lines.size() - 2; i >= 0 && tries < MOST_HASTENED; i--) {
      if (lines.get(i).isNop() && lines.get(i + 1).isMove) {
        tries++;
        Line nop = lines.remove(i);
        try {
          best = checked(Listing.text(lines));
        } catch (InputException _) {
          lines.add(i, nop);
        }
      }
    }
    return best;
  }

  private static Packed assemble(List<Line> lines) {
    String text = Listing.text(lines);
    try {
      return checked(text);
    } catch (InputException rejected) {
      throw new IllegalStateException(
          "the packed program breaks a rule:\n" + rejected.getMessage(), rejected);
    }
  }

  private static Packed checked(String text) {
    Source source = Source.of("<packed>", text);
    return new Packed(
        text, Assembler.assemble(source, 1, source.lineCount(), Assembler.Comments.DROP));
  }
}
