package dev.lockstep.targets.mncore2.chip;

import dev.lockstep.compiler.ir.Value;
import dev.lockstep.targets.mncore2.chip.move.Spread;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a {@link Stage} is done.
 *
 * @param layout of all its digits; the local ones are looped over
 * @param side the local digits to reduce over that fill idle cycles, and stay pending
 * @param product how the matrix unit does it, or null if the vector units do
 */
record Work(Spread layout, long side, @Nullable Product product) {
  /** Returns the layout of the stage's results. */
  Spread results(Stage stage) {
    Spread results = layout.over(layout.digits() & ~(stage.reduced & layout.local() & ~side));
    return product == null ? results.paired(Spread.FREE) : product.results(results);
  }

  /** Returns each expression that is evaluated apart, with its layout. */
  List<Map.Entry<Value, Spread>> parts(Stage stage) {
    return product == null
        ? List.of(Map.entry(stage.output.masked(stage, stage.term, layout.local() & ~side), layout))
        : List.of(product.matrix().part(stage, this), product.vectors().part(stage, this));
  }
}
