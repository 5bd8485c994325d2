package dev.lockstep.targets.mncore2.chip.move;

import dev.lockstep.mncore2.isa.Memory;
import java.util.List;

/**
 * A chain of transfers with the digits that ride on its wires. A digit on no wire of a hop is in
 * that hop's loop, and doubles the number of its instructions.
 *
 * @param cost in lines, roughly
 * @param end where the data is afterwards
 * @param turnsAround whether what the PEs send comes straight back, through {@code $lbi}
 */
record Route(List<Leg> legs, Place end, double cost, boolean turnsAround) {
  /**
   * One hop of a route.
   *
   * @param read the contents of the bits of the source's address, from the lowest
   * @param written the same at the target
   * @param before the contents of the slots at the source
   * @param after those at the target
   * @param loop the digits that tell its instructions apart
   * @param merged how many bits above its windows an MV covers as well, by being longer
   * @param reduces whether it reduces over pending digits
   */
  record Leg(
      Hop hop,
      int[] read,
      int[] written,
      int[] before,
      int[] after,
      long loop,
      int merged,
      boolean reduces) {}

  /**
   * Returns about how many lines a chain takes with a number of instructions for each hop. MVs take
   * lines of their own, while the two other paths work side by side.
   */
  static double cost(List<Hop> chain, double[] counts, boolean turnsAround) {
    double alone = 0;
    double l1 = 0;
    double l2 = 0;
    for (int i = 0; i < counts.length; i++) {
      Hop hop = chain.get(i);
      if (hop.isMv()) {
        alone += counts[i] + (hop.source() == Memory.L2BM ? 1 : 0);
      } else if (hop.source() == Hop.PES) {
        l1 += turnsAround ? 1 : counts[i];
        alone += turnsAround ? 0 : 2;
      } else if (hop.target() == Hop.PES) {
        l1 += counts[i];
      } else {
        l2 += counts[i];
        alone += (hop.rises() && !chain.get(i + 1).isMv()) ? 3 : 0;
      }
    }
    return alone + Math.max(l1, l2) + Math.min(1, l2) + Math.min(l1, l2) / 8;
  }
}
