package dev.lockstep.targets.cpu;

import dev.lockstep.compiler.ir.Arithmetic;
import dev.lockstep.compiler.ir.Cell;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.pass.Grouping;
import dev.lockstep.compiler.pass.Groups;
import dev.lockstep.compiler.pass.Shapes;
import dev.lockstep.compiler.pass.Twins;
import dev.lockstep.compiler.run.Arguments;
import dev.lockstep.compiler.run.Buffers;
import dev.lockstep.compiler.run.Grid;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What code for a kernel takes for granted about its launches.
 *
 * @param twins for each parameter, the first that has the same array
 * @param elements for each parameter, what its array is made of, or null
 * @param group the size of a work-group, or nothing if the kernel cannot tell
 * @param laneDimension the dimension whose neighbours share a vector
 * @param idBits no id or size has more bits, which shows most indices to fit in 32
 */
record Setting(
    List<Integer> twins,
    List<@Nullable Cell> elements,
    List<Integer> group,
    int laneDimension,
    int idBits) {
  private static final int USUAL_ID_BITS = 26;
  private static final int PLANE_ID_BITS = 14;
  private static final int SHORT_ROW = 8;

  /**
   * What is found out about a kernel once.
   *
   * @param groups whether it can tell how its work-items are grouped
   * @param scattered for each dimension, how many accesses would not be to neighbouring cells if
   *     the lanes lay along it
   */
  record Needs(boolean groups, boolean prints, int[] scattered) {
    static Needs of(Kernel kernel) {
      Kernel indexed = CpuKernel.OPTIMIZER.narrow(kernel);
      List<Node> nodes = indexed.body().all();
      int[] scattered = new int[Grid.DIMENSIONS];
      Arrays.setAll(scattered, dimension -> scattered(nodes, new Shapes(indexed, dimension)));
      return new Needs(
          Groups.showIn(indexed),
          nodes.stream().anyMatch(node -> node instanceof Node.Print),
          scattered);
    }

    /** A dimension that no address depends on is not one that the kernel uses. */
    private static int scattered(List<Node> nodes, Shapes shapes) {
      List<Long> steps =
          nodes.stream()
              .map(Node::place)
              .filter(Objects::nonNull)
              .map(place -> shapes.step(place.offset()))
              .filter(step -> step != 0)
              .toList();
      return steps.isEmpty()
          ? Integer.MAX_VALUE
          : (int) steps.stream().filter(step -> step != 1).count();
    }
  }

  static Setting of(Kernel kernel, Needs needs, Grid grid, Arguments arguments) {
    List<@Nullable Cell> elements = new ArrayList<>(arguments.objects().length);
    for (Object object : arguments.objects()) {
      elements.add(Buffers.element(object));
    }
    int[] rows = needs.groups() ? grid.local() : grid.global();
    int lanes = 0;
    int end = 0;
    for (int d = 0; d < Grid.DIMENSIONS; d++) {
      boolean better = rows[lanes] < SHORT_ROW || needs.scattered()[d] < needs.scattered()[lanes];
      lanes = (better && rows[d] >= SHORT_ROW && !needs.prints()) ? d : lanes;
      end |= grid.offset()[d] + grid.global()[d];
    }
    int usual = grid.dimensions() == 1 ? USUAL_ID_BITS : PLANE_ID_BITS;
    return new Setting(
        Twins.of(kernel.signature(), arguments),
        elements,
        needs.groups() ? List.of(rows[0], rows[1], rows[2]) : List.of(),
        lanes,
        (end >> usual) == 0 ? usual : Integer.SIZE - 2);
  }

  /** Returns a kernel that takes all this for granted. Its ids are by axis. */
  Kernel appliedTo(Kernel kernel) {
    return new Grouping(kernel, Arithmetic.IEEE, twins, group, (1L << idBits) - 1) {
      @Override
      protected int axis(int dimension) {
        return swapped(dimension);
      }
    }.run();
  }

  boolean isGrouped() {
    return !group.isEmpty();
  }

  /**
   * Generated code has its lanes along axis 0. Returns the dimension of an axis, or the axis of a
   * dimension.
   */
  int swapped(int number) {
    return number == 0 ? laneDimension : number == laneDimension ? 0 : number;
  }

  /** Returns the size of a work-group along an axis. */
  int extent(int axis) {
    return group.get(swapped(axis));
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Setting that
        && laneDimension == that.laneDimension
        && idBits == that.idBits
        && twins.equals(that.twins)
        && elements.equals(that.elements)
        && group.equals(that.group);
  }

  @Override
  public int hashCode() {
    return twins.hashCode() + group.hashCode();
  }
}
