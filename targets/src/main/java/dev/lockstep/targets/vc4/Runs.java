package dev.lockstep.targets.vc4;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.ir.Region;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.compiler.pass.Shapes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * Finds loads of neighbouring words that follow each other, with nothing between them but values.
 */
final class Runs {
  private Runs() {}

  /** Returns a region's runs of two or more loads, of those that a test admits. */
  static List<List<Node.Load>> of(Region region, Predicate<Node.Load> admitted) {
    List<List<Node.Load>> runs = new ArrayList<>();
    Access before = null;
    for (Node node : region.nodes()) {
      if (!(node instanceof Node.Load load)) {
        before = node instanceof Value ? before : null;
      } else if (Port.of(load.place()) == null
          && !load.place().cell().isNarrow()
          && admitted.test(load)) {
        Value address = load.place().offset();
        if (before == null
            || !before.memory().equals(load.place().memory())
            || address.withoutAddend() != before.offset().withoutAddend()
            || address.addend() != before.offset().addend() + Integer.BYTES) {
          runs.add(new ArrayList<>());
        }
        runs.getLast().add(load);
        before = load.place();
      }
    }
    runs.removeIf(run -> run.size() == 1);
    return runs;
  }

  /** Returns the runs that all lanes share, which come cheapest as uniforms. */
  static List<List<Node.Load>> streams(Region region, Shapes shapes) {
    return of(region, load -> shapes.isUniform(load.result()));
  }
}
