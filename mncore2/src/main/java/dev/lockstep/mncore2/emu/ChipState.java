package dev.lockstep.mncore2.emu;

import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.Memory;
import java.util.Arrays;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All memories of the chip. While the eight L2Bs are equal, one block stands for them. */
final class ChipState {
  private static final long NUMBERED_FROM = 0x80000;

  private final boolean share;
  private final @Nullable Noise noise;
  private final @Nullable Tracer tracer;
  private final PagedMemory[] pdm = new PagedMemory[Chip.GROUPS];
  private final PagedMemory[] dram = new PagedMemory[Chip.GROUPS];
  private Block[] blocks;

  ChipState(Emulator.Options options, @Nullable Tracer tracer) {
    this.share = options.shareRows();
    this.noise = options.dirty() ? new Noise(0) : null;
    Background offChip = options.numberedDram() ? address -> NUMBERED_FROM - address : null;
    this.tracer = tracer;
    for (int group = 0; group < Chip.GROUPS; group++) {
      pdm[group] = new PagedMemory(Memory.PDM, group, offChip, tracer);
      dram[group] = new PagedMemory(Memory.DRAM, group, offChip, tracer);
    }
    blocks = new Block[] {new Block(0, new Rows(share), Noise.derive(noise, 0), tracer)};
    if (!share || noise != null || tracer != null) {
      separate();
    }
  }

  /** Makes this new chip equal to another, and shares its rows. */
  void copyFrom(ChipState other) {
    blocks = new Block[other.blocks.length];
    for (int l2b = 0; l2b < blocks.length; l2b++) {
      blocks[l2b] = new Block(l2b, other.blocks[l2b].rows, Noise.derive(noise, l2b), tracer);
      blocks[l2b].copyFrom(other.blocks[l2b], row -> row);
    }
    for (int group = 0; group < Chip.GROUPS; group++) {
      pdm[group].copyFrom(other.pdm[group]);
      dram[group].copyFrom(other.dram[group]);
    }
  }

  void discard() {
    Stream.of(blocks).forEach(Block::discard);
  }

  long bytes() {
    return Stream.of(blocks).mapToLong(Block::bytes).sum()
        + Stream.of(pdm, dram).flatMap(Stream::of).mapToLong(PagedMemory::bytes).sum();
  }

  /** Returns the blocks that have to run: one or eight. */
  Block[] distinctBlocks() {
    return blocks;
  }

  boolean isSeparate() {
    return blocks.length > 1;
  }

  /** Gives each L2B its own block. */
  void separate() {
    if (isSeparate()) {
      return;
    }
    blocks = Arrays.copyOf(blocks, Chip.L2BS);
    for (int l2b = 1; l2b < Chip.L2BS; l2b++) {
      blocks[l2b] = new Block(l2b, new Rows(share), Noise.derive(noise, l2b), tracer);
      blocks[l2b].copyFrom(blocks[0], blocks[l2b].rows::copy);
    }
  }

  Block block(int l2b) {
    return blocks[l2b % blocks.length];
  }

  /** Returns an L2BM, a PDM or a DRAM. */
  PagedMemory paged(Memory memory, int unit) {
    return memory == Memory.L2BM ? block(unit).l2Memory : (memory == Memory.PDM ? pdm : dram)[unit];
  }
}
