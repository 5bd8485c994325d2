package dev.lockstep.flow;

/**
 * The sizes that a flow's memory and work are cut to.
 *
 * @param arrayBytes the largest array, unless one pair of populations needs more
 * @param blockBytes what stays in a core's own cache
 * @param rowBytes the shortest piece of a row that keeps the prefetcher ahead
 */
record Hardware(long arrayBytes, int blockBytes, int rowBytes) {
  /** Few drivers allocate much more at once, and few cores have less than 512 KiB. */
  static final Hardware USUAL = new Hardware(1L << 31, 448 << 10, 16 << 10);
}
