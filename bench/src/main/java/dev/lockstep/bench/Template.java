package dev.lockstep.bench;

/** A line of a generated program, whose addresses move on each time that it is written. */
record Template(String text) {
  /**
   * Fills the blanks: {@code DATA}, {@code WIDE} and {@code BLOCK} are PE addresses in the dense
   * data, {@code L1} and {@code L2} addresses in those memories, and {@code ROW} is a matrix row.
   */
  String line(int turn) {
    int address = turn * 8 % DenseChip.DATA_WORDS;
    return text.replace("DATA", Integer.toString(address))
            .replace("WIDE", Integer.toString(2 * address % DenseChip.DATA_WORDS))
            .replace("BLOCK", Integer.toString(DenseChip.BLOCK_FLOATS + address))
            .replace("L1", Integer.toString(address * 32))
            .replace("L2", Integer.toString(turn * 256 % 8192))
            .replace("ROW", Integer.toString(turn * 4 % 8))
        + "\n";
  }
}
