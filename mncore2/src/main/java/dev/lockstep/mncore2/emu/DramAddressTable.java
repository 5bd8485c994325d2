package dev.lockstep.mncore2.emu;

import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.mncore2.isa.Move;
import dev.lockstep.mncore2.isa.MvFields;
import dev.lockstep.mncore2.isa.Step;
import java.util.Arrays;

/** The DARs of the four groups, and the buffers through which they are filled. */
final class DramAddressTable {
  private static final int BUFFER_ENTRIES = 2 * Step.DarSend.LONG_WORDS;

  private final int[][] entries = new int[Chip.GROUPS][Chip.DAR_ENTRIES];
  private final int[][] buffers = new int[Chip.GROUPS][BUFFER_ENTRIES];
  private int l2b;
  private int nextEntry;
  private int nextBuffered;

  void copyFrom(DramAddressTable other) {
    Arrays.setAll(entries, group -> other.entries[group].clone());
    Arrays.setAll(buffers, group -> other.buffers[group].clone());
    l2b = other.l2b;
    nextEntry = other.nextEntry;
    nextBuffered = other.nextBuffered;
  }

  /** Fills the buffers. A send that directly follows another keeps that one's L2B and places. */
  void send(Step.DarSend send, boolean followsSend, ChipState chip) {
    if (!followsSend) {
      l2b = send.l2b();
      nextEntry = send.entry();
      nextBuffered = 0;
    }
    long[] words = new long[BUFFER_ENTRIES / 2];
    for (int group = 0; group < Chip.GROUPS; group++) {
      chip.paged(Memory.L2BM, group * Chip.L2BS_PER_GROUP + l2b)
          .read(send.l2Address(), words, 0, words.length);
      for (int i = 0; i < BUFFER_ENTRIES; i++) {
        buffers[group][i] = (int) (words[i / 2] >>> (i % 2 == 0 ? Integer.SIZE : 0));
      }
    }
  }

  /** Moves one address a cycle from the buffers to the tables. */
  void write() {
    for (int cycle = 0; cycle < Chip.CYCLES; cycle++) {
      for (int group = 0; group < Chip.GROUPS; group++) {
        entries[group][nextEntry] = buffers[group][nextBuffered];
      }
      nextEntry = (nextEntry + 1) % Chip.DAR_ENTRIES;
      nextBuffered = (nextBuffered + 1) % BUFFER_ENTRIES;
    }
  }

  /** Returns the DRAM address of a chunk of an indirect transfer. */
  int address(int group, Move.Indirection indirection, int chunk) {
    int run = indirection.run() == 0 ? Integer.MAX_VALUE : indirection.run();
    int entry = (indirection.firstEntry() + chunk / run) % Chip.DAR_ENTRIES;
    return (entries[group][entry] + chunk % run) * MvFields.CHUNK;
  }
}
