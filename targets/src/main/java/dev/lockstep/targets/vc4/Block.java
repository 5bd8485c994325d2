package dev.lockstep.targets.vc4;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Straight code, and where it leads. No flags, r4 or r5 live from one block to the next. */
final class Block {
  final int number;

  /** A guess at how often it runs. */
  final double weight;

  /** Whether it is laid out after all others, out of the instruction cache's way. */
  final boolean isSeldom;

  /** What follows unless the branch is taken, or null at the end of the program. */
  @Nullable Block next;

  /** Where a branch leads if its test of the flags holds. */
  @Nullable Block taken;

  String test = "";

  /** Whether it ends by calling the routine whose address it has put in {@link Place#LINK}. */
  boolean calls;

  Block(int number, double weight, boolean isSeldom) {
    this.number = number;
    this.weight = weight;
    this.isSeldom = isSeldom;
  }

  List<Block> successors() {
    return Stream.of(next, taken).filter(Objects::nonNull).toList();
  }
}
