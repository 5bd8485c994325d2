package dev.lockstep.targets.imagine;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.pass.Shapes;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/**
 * Memory gives streams in bursts, so the clusters should have neighbouring cells. Where some
 * accesses run along the grid's rows and others along its columns, an iteration takes a square of
 * work-items, and the words of the latter are transposed among the clusters.
 */
final class Tiling {
  /** The largest step between work-items that counts as a burst: a vector of four words. */
  private static final int NEAR = 16;

  /** The most nodes in all the copies of the body. */
  private static final int MOST_NODES = 1200;

  private Tiling() {}

  /** Returns the loads and stores to turn. If there are none, the kernel is not tiled. */
  static Set<Node> turned(Kernel kernel, Survey survey) {
    Set<Node> turned = Collections.newSetFromMap(new IdentityHashMap<>());
    List<Node> all = kernel.body().all();
    int clusters = survey.items.clusters();
    if (clusters == 1
        || all.size() * clusters > MOST_NODES
        || all.stream().anyMatch(node -> isInTheWay(node, survey))) {
      return turned;
    }
    Shapes alongRows = new Shapes(kernel, 0);
    Shapes alongColumns = new Shapes(kernel, 1);
    boolean hasRows = false;
    for (Node outer : kernel.body().nodes()) {
      for (Node node : outer instanceof Node.If branch ? branch.then().nodes() : List.of(outer)) {
        Access place = node.place();
        if (place != null) {
          long across = step(alongRows, place);
          long down = step(alongColumns, place);
          hasRows |= isBurst(across, down);
          if (isBurst(down, across)
              && (!(outer instanceof Node.If) || survey.isPositional(outer.inputs().getFirst()))) {
            turned.add(node);
          }
        }
      }
    }
    return hasRows ? turned : Set.of();
  }

  private static boolean isInTheWay(Node node, Survey survey) {
    Access place = node.place();
    return node instanceof Node.Loop
        || node instanceof Node.Shuffle
        || (place != null && Preparation.isOnChip(place, survey));
  }

  private static long step(Shapes shapes, Access place) {
    return shapes.isVarying(place.offset())
        ? Long.MAX_VALUE
        : Math.abs(shapes.step(place.offset())) * place.unit();
  }

  private static boolean isBurst(long step, long otherStep) {
    return step > 0 && step <= NEAR && otherStep > step;
  }
}
