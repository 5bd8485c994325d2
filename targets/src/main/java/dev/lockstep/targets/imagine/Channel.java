package dev.lockstep.targets.imagine;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.core.Span;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One word for each work-item, between the host and the clusters. A channel is known by its
 * identity.
 */
final class Channel {
  /** What the word is. */
  sealed interface Content {}

  /** An id, a size or an argument. */
  record Leaf(Value leaf) implements Content {}

  /**
   * A cell of memory that is loaded or stored.
   *
   * @param conditions those that the host can tell, under which the access is made
   * @param flag an output that tells the rest of the condition, if anything needs it
   * @param isSpeculative whether there is such a rest
   */
  record Traffic(
      Access place, List<Value> conditions, @Nullable Channel flag, boolean isSpeculative)
      implements Content {}

  /** Whether a condition holds. */
  record Flag() implements Content {}

  /** The number of the first check that failed, from 1. */
  record Fault(List<Complaint> checks) implements Content {}

  /** What a work-item that fails a check has done, and where. */
  record Complaint(String message, Span span) {}

  final Content content;
  final boolean isOutput;
  final Items.View view;

  Channel(Content content, boolean isOutput, Items.View view) {
    this.content = content;
    this.isOutput = isOutput;
    this.view = view;
  }

  String name() {
    return switch (content) {
      case Leaf(Value leaf) -> leaf.op().name().toLowerCase(Locale.ROOT) + leaf.number();
      case Traffic traffic -> traffic.place().memory().name();
      case Flag _ -> "flag";
      case Fault _ -> "fault";
    };
  }
}
