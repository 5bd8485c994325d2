package dev.lockstep.targets.mncore2.chip;

import dev.lockstep.core.Span;
import dev.lockstep.targets.mncore2.chip.formula.Table;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where the values of a leaf of a {@link Stage}'s expression come from. */
sealed interface Origin {
  /** Returns the digits that it depends on. */
  long digits();

  /** A tensor in memory. */
  record Stored(List<Piece> pieces, long digits, Span span) implements Origin {}

  /** A function of the index, made where it is needed. */
  record Known(Table table, Table.@Nullable Linear linear, int bits) implements Origin {
    @Override
    public long digits() {
      return table.digits();
    }
  }

  /** The result of an earlier stage. */
  record Computed(Stage stage) implements Origin {
    @Override
    public long digits() {
      return stage.kept();
    }
  }
}
