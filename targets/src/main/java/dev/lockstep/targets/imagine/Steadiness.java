package dev.lockstep.targets.imagine;

import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Region;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.compiler.run.Evaluation;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Finds the values that each cluster has the same in every iteration, such as its lane in a
 * sub-group. Those need no stream. All of a kernel's values are watched together, each until it has
 * changed, and only for as long as a question is open.
 */
final class Steadiness {
  private final Survey survey;
  private final Items.View view;

  /** The words in the first iteration, of the values that have not changed yet. */
  private final Map<Value, int[]> steady = new HashMap<>();

  private long seen;

  Steadiness(Kernel kernel, Survey survey, Items.View view) {
    this.survey = survey;
    this.view = view;
    kernel
        .body()
        .walk(
            node ->
                Region.uses(node).stream()
                    .filter(survey::followsFromIds)
                    .forEach(
                        value ->
                            steady.computeIfAbsent(value, _ -> new int[survey.items.clusters()])));
  }

  /** Returns each cluster's word of a value of the kernel, if that never changes. */
  Optional<int[]> of(Value value) {
    while (steady.containsKey(value) && seen < survey.period(value)) {
      watch(survey.stretchFrom(seen));
    }
    return Optional.ofNullable(steady.get(value));
  }

  private void watch(int iterations) {
    Items items = survey.items;
    Items.Lanes lanes = items.lanes(view, seen, iterations);
    Value[] values = steady.keySet().toArray(Value[]::new);
    int[][] words = Stream.of(values).map(steady::get).toArray(int[][]::new);
    Evaluation evaluation = new Evaluation(List.of(values), ImagineArithmetic.INSTANCE);
    BitSet changed = new BitSet();
    for (int lane = 0; lane < lanes.size(); lane++) {
      evaluation.compute(items.ids(lanes, lane));
      int cluster = lane % items.clusters();
      for (int i = 0; i < values.length; i++) {
        int word = (int) evaluation.of(values[i]);
        if (seen == 0 && lane == cluster) {
          words[i][cluster] = word;
        } else if (word != words[i][cluster]) {
          changed.set(i);
        }
      }
    }
    changed.stream().forEach(i -> steady.remove(values[i]));
    seen += iterations;
  }
}
