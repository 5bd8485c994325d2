package dev.lockstep.mncore2.check;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.Diagnostics;
import dev.lockstep.core.InputException;
import dev.lockstep.mncore2.isa.Input;
import dev.lockstep.mncore2.isa.Memory;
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
    } else if (entry.statement() instanceof MvWord) {
      advance(entry, Touch.of(entry.statement()), null);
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
    Write blamed = null;
    for (Write write : pending) {
      for (int i = 0; i < touches.size(); i++) {
        Hazard hazard = Hazard.between(write.touch(), touches.get(i), step - write.step());
        if (hazard != null
            && !isExcused(entry, write, hazard, decoded)
            && (worst == null || hazard.missing() > worst.missing())) {
          worst = hazard;
          blamed = write;
        }
      }
    }
    if (worst != null && blamed != null) {
      diagnostics.add(describe(entry, blamed, worst));
      // Later reports assume the fix, so that following them all gives a legal program.
      step += worst.nops();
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
  private boolean isExcused(
      Program.Entry entry, Write write, Hazard hazard, @Nullable Step decoded) {
    Touch read = hazard.read();
    if (decoded == null) {
      return hazard.write().covers(read.starts()[0])
          && (write.afterAnyMove() || busySteps <= SHORT_PROGRAM);
    }
    return read.route() == Route.REGISTER_READ
        && read.memory() != Memory.T
        && !decoded.read(read.memory()).hasStride()
        && staleValues.defer(
            decoded, Input.of(read.memory()), hazard.cycles(), describe(entry, write, hazard));
  }

  private static Diagnostic describe(Program.Entry entry, Write write, Hazard hazard) {
    String reason =
        hazard.rule().sameAddress()
            ? "written here, and the value takes "
            : "written here, which blocks reads of any address for ";
    return Diagnostic.error(
            entry.span(),
            RULE,
            hazard.resource()
                + " is read "
                + counted(hazard.missing(), "cycle")
                + " too soon after a write")
        .withNote(write.entry().span(), reason + hazard.rule().cycles() + " cycles")
        .withFix("insert " + counted(hazard.nops(), "nop") + " before line " + entry.line());
  }

  private static String counted(int count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }
}
