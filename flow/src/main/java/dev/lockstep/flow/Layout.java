package dev.lockstep.flow;

/**
 * Where populations lie. They stream in place, by Lehmann's Esoteric Pull (Computation 10(6),
 * 2022): the link between two cells has two slots, and the cells change slots with each step. A
 * cell reads what comes in on a link from its slot, and writes there what goes out. A cell that
 * does nothing therefore sends everything back, so walls at rest around the box need no work.
 *
 * <p>A sheet has a number for each cell. The populations at rest have the first, and each {@link
 * Lattice.Pair} has two, one for each slot. A link has the index of the cell that the pair's first
 * velocity leads to. Sheets share as few arrays as they can, which spares a kernel's registers.
 *
 * @param launched the cells that the kernel visits: the active ones, filled up with wall
 * @param stored those and the ends of their links, none of which leads to a lower x
 * @param sheet the distance between sheets
 * @param pairsInArray how many pairs an array has; in the first, one is the sheet at rest
 */
record Layout(Lattice lattice, Box launched, Box stored, int sheet, int pairsInArray) {
  private static final int PADDED_BYTES = 128;
  private static final double CHEAP = 1.04;

  /** A cache has its lines' places in a cycle of this many bytes, or a multiple. */
  private static final int CYCLE_BYTES = 4096;

  /** Sets sheets apart in that cycle, so that they do not evict each other. */
  private static final int STAGGER_BYTES = 384;

  /** Lays out a flow, filled up to a whole number of work-groups. */
  static Layout of(Setup setup, Size group, Tuning.Padding padding, long arrayBytes) {
    Lattice lattice = setup.size().lattice();
    int bytes = setup.precision().bytes();
    Box active = setup.geometry().active();
    Box launched =
        new Box(
            active.x(),
            active.y(),
            active.z(),
            roundUp(active.width(), group.x()),
            roundUp(active.height(), group.y()),
            roundUp(active.depth(), group.z()));
    Box linked = linked(launched, lattice);
    int padded = roundUp(linked.width(), PADDED_BYTES / bytes);
    int pitch =
        switch (padding) {
          case NEVER -> linked.width();
          case WHERE_CHEAP -> padded <= CHEAP * active.width() ? padded : linked.width();
          case ALWAYS -> padded;
        };
    Box stored =
        new Box(linked.x(), linked.y(), linked.z(), pitch, linked.height(), linked.depth());
    Footprint.check(setup.size(), setup.precision(), stored.cells());
    int sheet = roundUp((int) stored.cells(), CYCLE_BYTES / bytes) + STAGGER_BYTES / bytes;
    int pairs = Math.clamp(arrayBytes / bytes / sheet / 2, 1, lattice.pairCount() + 1);
    return new Layout(lattice, launched, stored, sheet, pairs);
  }

  /** Returns some cells with the indices of all their links. */
  static Box linked(Box cells, Lattice lattice) {
    Box grown = cells.grown(lattice.dimensions());
    return new Box(
        cells.x(), grown.y(), grown.z(), cells.width() + 1, grown.height(), grown.depth());
  }

  private static int roundUp(int number, int unit) {
    return Math.ceilDiv(number, unit) * unit;
  }

  int arrayCount() {
    return arrayOf(lattice.pairCount() - 1) + 1;
  }

  int arrayOf(int pair) {
    return (pair + 1) / pairsInArray;
  }

  /** Returns where a pair's first sheet starts in its array. */
  int start(int pair) {
    return (2 * ((pair + 1) % pairsInArray) - (arrayOf(pair) == 0 ? 1 : 0)) * sheet;
  }

  int length(int array) {
    int last = Math.min(lattice.pairCount(), (array + 1) * pairsInArray - 1) - 1;
    return last < 0 ? sheet : start(last) + 2 * sheet;
  }

  /**
   * Returns how far into a pair's sheets a cell has the links at its own index, after some steps.
   */
  int own(long steps) {
    return steps % 2 == 0 ? 0 : sheet;
  }

  /** Returns the distance to the cell that a pair's first velocity leads to. */
  int neighbour(int pair) {
    Lattice.Pair velocity = lattice.pair(pair);
    return stored.index(velocity.x(), velocity.y(), velocity.z()) - stored.index(0, 0, 0);
  }
}
