package dev.lockstep.vc4.check;

import static dev.lockstep.vc4.isa.Instruction.NONE;

import dev.lockstep.core.CheckResult;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.Span;
import dev.lockstep.vc4.isa.Address;
import dev.lockstep.vc4.isa.Chip;
import dev.lockstep.vc4.isa.Instruction;
import dev.lockstep.vc4.isa.Program;
import dev.lockstep.vc4.isa.Register;
import dev.lockstep.vc4.isa.Signal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Finds the breaches of the pipeline's restrictions, which the hardware does not detect. It holds
 * each {@link Step} of the {@link Paths} to each {@link Rule}, and then looks at whole paths.
 */
public final class Checker {
  /**
   * What a check found.
   *
   * @param breaches in the order of the words, and at most {@link CheckResult#ENOUGH} of each
   *     severity
   * @param unfollowed the branches with computed targets, of which some may not have been found
   */
  public record Result(List<Breach> breaches, List<Integer> unfollowed) {}

  private final Program program;
  private final Paths paths;
  private final boolean mayHoldData;
  private final List<Breach> breaches = new ArrayList<>();
  private final Set<String> reported = new HashSet<>();
  private final int[] counts = new int[Diagnostic.Severity.values().length];

  private Checker(Program program, Paths paths, boolean mayHoldData) {
    this.program = program;
    this.paths = paths;
    this.mayHoldData = mayHoldData;
  }

  /**
   * Checks a program whose data is known.
   *
   * @param entries the words at which it can be started
   */
  public static Result check(Program program, BitSet data, Collection<Integer> entries) {
    return new Checker(program, new Paths(program.words(), data, entries), false).run();
  }

  /** Checks bare words. Those that no path reaches may be data, so they give only warnings. */
  public static Result check(Program program) {
    return new Checker(program, new Paths(program.words(), new BitSet(), List.of(0)), true).run();
  }

  private Result run() {
    List<TmuQueue> queues = List.of(new TmuQueue(paths, 0), new TmuQueue(paths, 1));
    boolean ends = false;
    for (Step step : paths.steps()) {
      for (Rule rule : Rule.ALL) {
        apply(rule, step);
      }
      for (TmuQueue queue : queues) {
        checkQueue(queue, step);
      }
      checkStart(step);
      ends |= paths.at(step.index).endsThread();
    }
    checkLateNoSwap();
    for (Paths.Exit exit : paths.exits) {
      checkExit(exit, ends);
    }
    breaches.sort(Comparator.comparingInt(Breach::index));
    if (!ends && !paths.steps().isEmpty()) {
      Span file = Span.ofFile(program.spans().getLast().file());
      breaches.add(
          new Breach(
              NONE,
              NONE,
              Diagnostic.warning(file, "no-end", "the program never ends its thread")
                  .withFix("end it with `thrend` and two more instructions")));
    }
    return new Result(breaches, paths.unfollowed.stream().boxed().toList());
  }

  private void apply(Rule rule, Step step) {
    for (int distance = rule.nearest; distance <= rule.furthest; distance++) {
      int cause = step.before(distance);
      if (cause != NONE && rule.isBroken(paths.at(cause), paths.at(step.index))) {
        report(step, distance == 0 ? NONE : cause, explain(rule, step, distance));
        return;
      }
    }
  }

  private Diagnostic explain(Rule rule, Step step, int distance) {
    Diagnostic diagnostic = Diagnostic.error(span(step.index), rule.label(), rule.message);
    if (distance > 0) {
      String when = distance == 1 ? "this runs just before it" : "this runs two words before it";
      diagnostic = diagnostic.withNote(span(step.before(distance)), when);
    }
    if (IntStream.range(0, distance).anyMatch(i -> step.before(i + 1) != step.before(i) - 1)) {
      diagnostic = diagnostic.withNote(span(paths.branchInto(step)), "when this branch is taken");
    }
    int missing = rule.furthest + 1 - distance;
    if (rule.needsDistance()) {
      diagnostic =
          diagnostic.withFix(
              distance == 0
                  ? "move one of them " + missing + " instructions away"
                  : "put "
                      + missing
                      + " more instruction"
                      + (missing == 1 ? "" : "s")
                      + " between them");
    }
    return rule.isWarning() ? diagnostic.asWarning() : diagnostic;
  }

  private void checkQueue(TmuQueue queue, Step step) {
    if (queue.starves(step)) {
      warn(step, "tmu-queue", "no request to this TMU is outstanding, so this waits for ever");
    }
    if (queue.overflows(step)) {
      warn(
          step,
          "tmu-queue",
          "a TMU is reliable with "
              + TmuQueue.RELIABLE_DEPTH
              + " requests outstanding, and this is one more");
    }
  }

  private void checkStart(Step step) {
    Instruction now = paths.at(step.index);
    boolean early = step.index < 2 && step.before(step.index + 1) == NONE;
    if (early && (now.signal() == Signal.SCOREBOARD_WAIT || now.usesTileBuffer())) {
      String message =
          "the first two instructions cannot wait for the scoreboard or use the tile buffer";
      report(step, NONE, Diagnostic.error(span(step.index), "early-scoreboard", message));
    }
  }

  private void checkLateNoSwap() {
    Deque<Step> afterRequest = new ArrayDeque<>();
    for (Step step : paths.steps()) {
      if (paths.at(step.index).writesTo(Address.TMU0, Register.ADDRESSES - 1) > 0) {
        afterRequest.addAll(step.next);
      }
    }
    BitSet seen = new BitSet();
    while (!afterRequest.isEmpty()) {
      Step step = afterRequest.removeFirst();
      if (!seen.get(step.number)) {
        seen.set(step.number);
        afterRequest.addAll(step.next);
        if (paths.at(step.index).writes(Address.TMU_NO_SWAP)) {
          warn(step, "late-noswap", "tmu_noswap belongs before the first use of a TMU");
        }
      }
    }
  }

  /** A program that never ends gets one warning for that, and none for its last word. */
  private void checkExit(Paths.Exit exit, boolean programEnds) {
    Step step = exit.step();
    boolean inside = exit.offset() >= 0 && exit.offset() < program.bytes();
    String place = inside ? "into data" : "out of the program";
    if (exit.byBranch()) {
      int branch = step.branchCandidate();
      boolean aligned = exit.offset() % Chip.INSTRUCTION_BYTES == 0;
      String message =
          "this branch leads "
              + (aligned ? place : "into the middle of a word")
              + ", to byte "
              + exit.offset();
      Diagnostic error = Diagnostic.error(span(branch), "branch-target", message);
      report(step, branch, NONE, aligned ? error.asWarning() : error);
      return;
    }
    for (int distance = 0; distance < Chip.BRANCH_DELAY_SLOTS; distance++) {
      Instruction owner = paths.at(step.before(distance));
      int slots =
          owner.isBranch()
              ? Chip.BRANCH_DELAY_SLOTS
              : owner.endsThread() ? Chip.END_DELAY_SLOTS : 0;
      if (distance < slots) {
        String message =
            "this has " + distance + " of its " + slots + " delay slots, and then runs " + place;
        Diagnostic error = Diagnostic.error(span(step.before(distance)), "delay-slots", message);
        report(step, step.before(distance), NONE, inside ? error.asWarning() : error);
        return;
      }
    }
    // Unreached words at the end are often padding.
    if (step.reached && programEnds) {
      warn(step, "runs-off", "after this, execution runs " + place);
    }
  }

  private Span span(int index) {
    return program.spans().get(index);
  }

  private void warn(Step step, String rule, String message) {
    report(step, NONE, Diagnostic.warning(span(step.index), rule, message));
  }

  private void report(Step step, int cause, Diagnostic diagnostic) {
    report(step, step.index, cause, diagnostic);
  }

  private void report(Step step, int index, int cause, Diagnostic diagnostic) {
    Diagnostic shown =
        (mayHoldData && !step.reached)
            ? diagnostic.asWarning().withFix("none, if this is data: no known path leads here")
            : diagnostic;
    int severity = shown.severity().ordinal();
    if (counts[severity] < CheckResult.ENOUGH && reported.add(shown.rule() + index + " " + cause)) {
      counts[severity]++;
      breaches.add(new Breach(index, cause, shown));
    }
  }
}
