package dev.lockstep.mncore2.isa;

import org.jspecify.annotations.Nullable;

/**
 * A decoded MV word.
 *
 * @param chunks the size in runs of 16 long words, on the L2BM side if there is one
 * @param tag what a later {@code wait} names, or 0
 */
public record Move(
    MvMode mode,
    End source,
    End destination,
    int chunks,
    @Nullable Reduction reduction,
    int tag,
    int priority) {
  /**
   * One end of the transfer.
   *
   * @param unit the L2B or the group over the whole chip, as far as the mode needs one
   */
  public record End(Memory memory, int unit, int address, @Nullable Indirection indirection) {}

  /**
   * DRAM addresses that come from the DAR.
   *
   * @param run the chunks that follow each entry's address, or 0 for all
   */
  public record Indirection(int firstEntry, int run) {}
}
