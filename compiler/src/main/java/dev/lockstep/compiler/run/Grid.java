package dev.lockstep.compiler.run;

import dev.lockstep.compiler.ir.Builder;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Span;
import java.util.Arrays;

/**
 * The work-items of a launch, in one to three dimensions. The arrays have three entries.
 *
 * @param local the size of a work-group, or zeros if the target may choose
 */
public record Grid(int dimensions, int[] global, int[] local, int[] offset) {
  public static final int DIMENSIONS = 3;

  /** The most work-items in a group. */
  public static final int MAX_GROUP = 4096;

  private static final int USUAL_GROUP = 256;

  public static Grid of(int... global) {
    if (global.length < 1 || global.length > DIMENSIONS) {
      throw mistake("a launch has 1 to 3 dimensions, not " + global.length);
    }
    return new Grid(global.length, padded(global, 1), new int[DIMENSIONS], new int[DIMENSIONS])
        .withOffset(new int[global.length]);
  }

  /** Sets the size of a work-group, which must divide the global size. */
  public Grid withLocal(int... size) {
    int[] group = matching("local size", size, 1);
    long items = 1;
    for (int d = 0; d < DIMENSIONS; d++) {
      if (group[d] < 1 || global[d] % group[d] != 0) {
        throw mistake(
            "the local size " + group[d] + " does not divide the global size " + global[d]);
      }
      items = Math.min(items * group[d], Integer.MAX_VALUE);
    }
    if (items > MAX_GROUP) {
      throw mistake("a work-group has at most " + MAX_GROUP + " work-items, not " + items);
    }
    return new Grid(dimensions, global, group, offset);
  }

  /** Sets the first global id. */
  public Grid withOffset(int... first) {
    int[] start = matching("offset", first, 0);
    for (int d = 0; d < DIMENSIONS; d++) {
      if (global[d] < 0 || start[d] < 0 || (long) start[d] + global[d] >= Builder.MAX_EXTENT) {
        throw mistake("global sizes and ids are from 0 to " + (Builder.MAX_EXTENT - 1));
      }
    }
    return new Grid(dimensions, global, local, start);
  }

  private int[] matching(String what, int[] given, int filler) {
    if (given.length != dimensions) {
      throw mistake(
          "the "
              + what
              + " has "
              + given.length
              + " dimensions, and the global size "
              + dimensions);
    }
    return padded(given, filler);
  }

  private static int[] padded(int[] given, int filler) {
    int[] all = Arrays.copyOf(given, DIMENSIONS);
    Arrays.fill(all, given.length, DIMENSIONS, filler);
    return all;
  }

  private static InputException mistake(String message) {
    return new InputException(Diagnostic.error(Span.ofFile("<launch>"), "launch", message));
  }

  public boolean hasLocal() {
    return local[0] > 0;
  }

  public long items() {
    return (long) Math.min((double) global[0] * global[1] * global[2], 0x1p62);
  }

  public int groupItems() {
    return local[0] * local[1] * local[2];
  }

  /** Takes the work-group size that a kernel requires, if it has one. */
  public Grid requiredBy(Kernel.Signature kernel) {
    if (kernel.groupSize().isEmpty()) {
      return this;
    }
    int[] required = kernel.groupSize().stream().mapToInt(Integer::intValue).toArray();
    Grid sized = hasLocal() ? this : withLocal(Arrays.copyOf(required, dimensions));
    if (!Arrays.equals(sized.local, required)) {
      throw new InputException(
          Diagnostic.error(
              kernel.span(),
              "launch",
              "kernel '" + kernel.name() + "' requires the work-group size " + kernel.groupSize()));
    }
    return sized;
  }

  /** Chooses a work-group size if none is set: a part of a row. */
  public Grid withDefaultLocal() {
    return withDefaultLocal(USUAL_GROUP);
  }

  /** Does the same, with at most some work-items in a group. */
  public Grid withDefaultLocal(int most) {
    if (hasLocal()) {
      return this;
    }
    int size = Math.clamp(global[0], 1, most);
    while (global[0] % size != 0) {
      size--;
    }
    return new Grid(dimensions, global, new int[] {size, 1, 1}, offset);
  }

  /** Returns the value of a leaf that is the same for all work-items. */
  public int query(Op op, int dimension) {
    return switch (op) {
      case GLOBAL_SIZE -> global[dimension];
      case LOCAL_SIZE -> local[dimension];
      case GLOBAL_OFFSET -> offset[dimension];
      default -> dimensions;
    };
  }

  /** Returns an id of the work-item at a distance from the grid's start, in the id's dimension. */
  public int id(Value leaf, int distance) {
    int d = leaf.number();
    return switch (leaf.op()) {
      case GLOBAL_ID -> offset[d] + distance;
      case LOCAL_ID -> distance % local[d];
      case GROUP_ID -> distance / local[d];
      default -> throw new IllegalArgumentException(leaf + " is no id");
    };
  }

  /** Names the work-item with the given global ids. */
  public String describe(int[] ids) {
    return "work-item "
        + (dimensions == 1
            ? Integer.toString(ids[0])
            : Arrays.toString(Arrays.copyOf(ids, dimensions)).replace('[', '(').replace(']', ')'));
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Grid that
        && dimensions == that.dimensions
        && Arrays.equals(global, that.global)
        && Arrays.equals(local, that.local)
        && Arrays.equals(offset, that.offset);
  }

  @Override
  public int hashCode() {
    return Arrays.deepHashCode(new int[][] {global, local, offset});
  }
}
