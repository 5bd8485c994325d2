package dev.lockstep.mncore2.check;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.Diagnostics;
import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.Input;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.mncore2.isa.Move;
import dev.lockstep.mncore2.isa.MvWord;
import dev.lockstep.mncore2.isa.PeWord;
import dev.lockstep.mncore2.isa.Program;
import dev.lockstep.mncore2.isa.Step;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Checks machine words, one after another, against what the words before them are still doing. The
 * hardware has no interlocks, so a read that comes too soon gets stale data.
 */
public final class HazardChecker {
  /** The name of the rule in its diagnostics. */
  public static final String RULE = "hazard";

  /** The most steps other than nops in a program whose first MV is known to be let off. */
  private static final int SHORT_PROGRAM = 6;

  private final Diagnostics diagnostics;
  private final StaleValues staleValues;

  /** The writes that a rule can still reach, oldest first. */
  private final Deque<Write> pending = new ArrayDeque<>();

  private int step;
  private int busySteps;
  private boolean afterAnyMove;

  /** Whether the last step that set the forwarded values had an L1BM transfer. */
  private boolean l1Forwarded;

  private record Write(int step, Program.Entry entry, Touch touch, boolean afterAnyMove) {}

  /**
   * A read that is {@code missing} cycles too early.
   *
   * @param address where it meets the write, or -1 if any address would
   * @param cycles the cycles of the read that are too early, one bit each
   */
  private record Hazard(
      Write write, Touch read, HazardRule rule, int missing, int address, int cycles) {}

  public HazardChecker(Diagnostics diagnostics) {
    this.diagnostics = diagnostics;
    this.staleValues = new StaleValues(diagnostics);
  }

  /**
   * Checks words that did not come from the assembler, and returns them.
   *
   * @throws InputException with the errors that {@code diagnostics} does not waive
   */
  public static Program check(Program program, Diagnostics diagnostics) {
    HazardChecker checker = new HazardChecker(diagnostics);
    program.entries().stream().takeWhile(_ -> !diagnostics.isFull()).forEach(checker::check);
    diagnostics.throwIfAny();
    return program;
  }

  /** Assumes the best about all earlier words. */
  public void forget() {
    pending.clear();
    l1Forwarded = true;
  }

  /** Checks the next statement of a program. */
  public void check(Program.Entry entry) {
    if (entry.statement() instanceof PeWord word) {
      Step decoded = word.decode();
      checkForwarding(entry, decoded);
      staleValues.follow(decoded);
      advance(entry, Touch.of(decoded), decoded);
    } else if (entry.statement() instanceof MvWord word) {
      Move move = word.decode();
      advance(entry, move == null ? List.of() : Touch.of(move), null);
    }
  }

  private void checkForwarding(Program.Entry entry, Step decoded) {
    Input forward = Input.L1BM_FORWARD;
    if (!l1Forwarded
        && (decoded.aluReads(forward)
            || decoded.mauReads(forward)
            || decoded.matrixWriteReads(forward))) {
      diagnostics.add(
          Diagnostic.error(
                  entry.span(), "forwarding", "`$lbf` is read after a step with no L1BM transfer")
              .withFix("to keep the value through other steps, give them `noforward`"));
    }
    if (decoded.flow() == Step.Flow.NORMAL) {
      l1Forwarded = decoded.l1() != null;
    }
  }

  private void advance(Program.Entry entry, List<Touch> touches, @Nullable Step decoded) {
    while (!pending.isEmpty() && step - pending.getFirst().step() > HazardRule.REACH) {
      pending.removeFirst();
    }
    Hazard worst = null;
    for (Write write : pending) {
      for (int i = 0; i < touches.size(); i++) {
        Hazard hazard = hazard(write, touches.get(i));
        if (hazard != null
            && !isExcused(entry, hazard, decoded)
            && (worst == null || hazard.missing() > worst.missing())) {
          worst = hazard;
        }
      }
    }
    if (worst != null) {
      diagnostics.add(describe(entry, worst));
      // Later reports assume the fix, so that following them all gives a legal program.
      step += nops(worst);
    }
    for (int i = 0; i < touches.size(); i++) {
      if (touches.get(i).route().isWrite()) {
        pending.add(new Write(step, entry, touches.get(i), afterAnyMove));
      }
    }
    // An MV is issued beside the PEs' stream, and gives a write no time to finish.
    step += decoded == null ? 0 : 1;
    busySteps += (decoded == null || decoded.flow() == Step.Flow.NOP) ? 0 : 1;
    afterAnyMove |= decoded == null;
  }

  /**
   * The two cases where the vendor's assembler is known to pass what its manual forbids. Its true
   * rules are unpublished; docs/mncore2-exactness.md has the evidence for these.
   */
  private boolean isExcused(Program.Entry entry, Hazard hazard, @Nullable Step decoded) {
    Touch read = hazard.read();
    if (decoded == null) {
      return hazard.write().touch().covers(read.starts()[0])
          && (hazard.write().afterAnyMove() || busySteps <= SHORT_PROGRAM);
    }
    return read.route() == Route.REGISTER_READ
        && read.memory() != Memory.T
        && !decoded.read(read.memory()).hasStride()
        && staleValues.defer(
            decoded, Input.of(read.memory()), hazard.cycles(), describe(entry, hazard));
  }

  private @Nullable Hazard hazard(Write write, Touch read) {
    Touch written = write.touch();
    if (written.memory() != read.memory() || (written.l1bs() & read.l1bs()) == 0) {
      return null;
    }
    HazardRule rule = HazardRule.between(written.route(), read.route());
    if (rule == null) {
      return null;
    }
    int shortfall = rule.cycles() - (step - write.step()) * Chip.CYCLES;
    if (!rule.sameAddress()) {
      return shortfall > 0 ? new Hazard(write, read, rule, shortfall, -1, -1) : null;
    }
    int worst = 0;
    int address = 0;
    int cycles = 0;
    for (int from = 0; from < Chip.CYCLES; from++) {
      for (int to = 0; to < Chip.CYCLES; to++) {
        int missing = shortfall - (rule.byCycle() ? to - from : 0);
        if (missing > 0 && written.overlaps(from, read, to)) {
          address = missing > worst ? Math.max(written.starts()[from], read.starts()[to]) : address;
          worst = Math.max(worst, missing);
          cycles |= 1 << to;
        }
      }
    }
    return worst == 0 ? null : new Hazard(write, read, rule, worst, address, cycles);
  }

  private static int nops(Hazard hazard) {
    return Math.ceilDiv(hazard.missing(), Chip.CYCLES);
  }

  private static Diagnostic describe(Program.Entry entry, Hazard hazard) {
    Memory memory = hazard.write().touch().memory();
    boolean addressed = hazard.address() >= 0 && memory != Memory.T;
    String resource = memory + (addressed ? " address " + hazard.address() : "");
    String reason =
        hazard.rule().sameAddress()
            ? "written here, and the value takes "
            : "written here, which blocks reads of any address for ";
    return Diagnostic.error(
            entry.span(),
            RULE,
            resource + " is read " + counted(hazard.missing(), "cycle") + " too soon after a write")
        .withNote(hazard.write().entry().span(), reason + hazard.rule().cycles() + " cycles")
        .withFix("insert " + counted(nops(hazard), "nop") + " before line " + entry.line());
  }

  private static String counted(int count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }
}
