package dev.lockstep.targets.mncore2.chip;

import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.schedule.Budget;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Progress;
import dev.lockstep.targets.mncore2.Problem;
import dev.lockstep.targets.mncore2.chip.formula.Formula;
import dev.lockstep.targets.mncore2.chip.move.Unfit;
import dev.lockstep.targets.mncore2.pack.Code;
import dev.lockstep.targets.mncore2.pack.Packed;
import dev.lockstep.targets.mncore2.pack.Packer;
import dev.lockstep.targets.mncore2.select.Choices;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Compiles kernels that move data, reduce it or multiply matrices for the whole chip. Estimates
 * rank the ways to do each stage, and the packer decides among the best. See docs/mncore2-chip.md.
 */
public final class ChipCompiler {
  /** About how many lines are packed, in all, to choose the way of a stage. */
  private static final double TRIAL_LINES = 1200;

  private static final int MOST_LINES = 200_000;
  private static final int MOST_TRIALS = 24;

  /** How many of the trials are packed again with some search. */
  private static final int FINALISTS = 4;

  /** Sharing work out and collecting it never takes fewer lines than this. */
  private static final int SHORTEST_SPREAD = 8;

  private record Trial(Map<Stage, Work> works, Selections selections, Code code, Packed packed) {}

  private final Task task;
  private final Problem problem;
  private final List<Trial> trials = new ArrayList<>();
  private @Nullable RuntimeException failure;

  private ChipCompiler(Problem problem) {
    this.problem = problem;
    task = new Task(problem);
  }

  /**
   * Compiles a problem.
   *
   * @throws InputException at the line of what the chip's transfers cannot do
   */
  public static Packed compile(Problem problem) {
    return requireNonNull(new ChipCompiler(problem).search(Integer.MAX_VALUE));
  }

  /** Tells whether a kernel was refused for its indices or its size, and not for its form. */
  public static boolean understood(InputException refusal) {
    return refusal.diagnostics().getFirst().rule().equals(Formula.RULE);
  }

  /** Returns a program for a problem, or a shorter one that spreads its work over idle units. */
  public static Packed improve(Problem problem, Packed program) {
    if (program.lines() < SHORTEST_SPREAD) {
      return program;
    }
    try {
      Packed other = new ChipCompiler(problem).search(program.lines());
      return (other != null && other.lines() < program.lines()) ? other : program;
    } catch (InputException _) {
      return program;
    }
  }

  /** Returns null if the estimate gives no hope of fewer lines than some. */
  private @Nullable Packed search(int rival) {
    Map<Stage, Work> works = new HashMap<>();
    Map<Stage, List<LayoutSearch.Candidate>> ranked = new LinkedHashMap<>();
    double estimate = 0;
    for (Output output : task.outputs) {
      for (Stage stage : output.stages) {
        if (Costs.keepsTooMuch(stage)) {
          throw Formula.refusal(
              stage.span,
              "all results of this loop are kept for what follows, and take more than "
                  + Costs.KEPT_CELLS
                  + " long words in each PE");
        }
        if (estimate + Costs.atLeast(stage, task.known) > MOST_LINES) {
          throw tooLong(stage);
        }
        List<LayoutSearch.Candidate> ways =
            Progress.during(
                "choosing layouts",
                () -> LayoutSearch.run(stage, new Costs(output, works), task.known));
        if (ways.isEmpty()) {
          String goal =
              stage.isLast() ? "home" : "into " + Costs.KEPT_CELLS + " long words of each PE";
          throw Formula.refusal(
              stage.span,
              "no chain of transfers brings the operands of this together and its results " + goal);
        }
        if (estimate + ways.getFirst().cost() > MOST_LINES) {
          throw tooLong(stage);
        }
        ranked.put(stage, ways);
        works.put(stage, ways.getFirst().work());
        estimate += ways.getFirst().cost();
      }
    }
    if (estimate > rival) {
      return null;
    }
    int count = (int) Math.clamp(TRIAL_LINES / (estimate + 1) / ranked.size(), 1, MOST_TRIALS);
    Selections plain = new Selections(task.known, new Choices());
    attempt(works, plain);
    ranked.forEach(
        (stage, ways) -> vary(stage, ways, trials.isEmpty() ? works : best().works, count, plain));
    if (trials.isEmpty()) {
      throw failure instanceof InputException known
          ? known
          : Formula.refusal(
              task.outputs.getLast().span, requireNonNull(requireNonNull(failure).getMessage()));
    }
    choose(count);
    return finish(count);
  }

  private static InputException tooLong(Stage stage) {
    return Formula.refusal(
        stage.span,
        "the machine has no loops, and this would take more than " + MOST_LINES + " lines");
  }

  private void vary(
      Stage stage,
      List<LayoutSearch.Candidate> ways,
      Map<Stage, Work> others,
      int count,
      Selections selections) {
    double hopeless = 1.25 * ways.getFirst().cost() + 5;
    for (int i = 1; i < Math.min(ways.size(), MOST_TRIALS); i++) {
      if (trials.isEmpty() || (i < count && ways.get(i).cost() < hopeless)) {
        Map<Stage, Work> works = new HashMap<>(others);
        works.put(stage, ways.get(i).work());
        attempt(works, selections);
      }
    }
  }

  /** Changes one decision of the selection after another, for as long as that helps. */
  private void choose(int count) {
    Set<String> tried = new HashSet<>(List.of(new Choices().toString()));
    while (tried.size() < count) {
      Trial from = best();
      Choices other =
          from.selections.choices().neighbours().stream()
              .filter(each -> tried.add(each.toString()))
              .findFirst()
              .orElse(null);
      if (other == null) {
        return;
      }
      attempt(from.works, new Selections(task.known, other));
    }
  }

  private Trial best() {
    return Collections.min(trials, Comparator.comparingInt(trial -> trial.packed.lines()));
  }

  private void attempt(Map<Stage, Work> works, Selections selections) {
    try {
      Code code = new Generator(task, works, selections).write();
      trials.add(
          new Trial(works, selections, code, Packer.pack(code, problem.contest(), Budget.QUICK)));
    } catch (Unfit | InputException unfit) {
      failure = failure == null ? unfit : failure;
    }
  }

  private Packed finish(int count) {
    trials.sort(Comparator.comparingInt(trial -> trial.packed.lines()));
    List<Trial> finalists = trials.subList(0, Math.min(trials.size(), Math.min(count, FINALISTS)));
    Packed best = finalists.getFirst().packed;
    // The trials have been packed quickly already.
    for (Trial trial : problem.budget().isQuick() ? List.<Trial>of() : finalists) {
      Packed packed =
          Packer.pack(trial.code, problem.contest(), problem.budget().part(1.0 / finalists.size()));
      best = packed.lines() < best.lines() ? packed : best;
    }
    return best;
  }
}
