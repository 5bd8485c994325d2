package dev.lockstep.targets.mncore2.chip;

import dev.lockstep.compiler.ir.Value;
import dev.lockstep.targets.mncore2.chip.move.Spread;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a {@link Stage} is done: by the matrix unit, by a table, or else by the vector units.
 *
 * @param layout of all its digits; the local ones are looped over
 * @param side the local digits to reduce over that fill idle cycles, and stay pending
 */
record Work(Spread layout, long side, @Nullable Product product, @Nullable Membership search) {
  /** Returns the layout of the stage's results. */
  Spread results(Stage stage) {
    Spread results = layout.over(layout.digits() & ~(stage.reduced & layout.local() & ~side));
    return product == null ? results.paired(Spread.FREE) : product.results(results);
  }

  /** Returns each expression that is evaluated apart, with its layout. */
  List<Map.Entry<Value, Spread>> parts(Stage stage) {
    if (product != null) {
      return List.of(product.matrix().part(stage, this), product.vectors().part(stage, this));
    }
    return search != null
        ? search.parts(stage, layout)
        : List.of(
            Map.entry(stage.output.masked(stage, stage.term, layout.local() & ~side), layout));
  }
}
