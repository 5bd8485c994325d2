package dev.lockstep.targets.vc4;

import dev.lockstep.compiler.ir.Builder;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.vc4.isa.Chip;

/**
 * Shares out the columns of the VPM below those for spills. Each QPU has a few of its own. Since a
 * DMA engine pays for each row, a kernel with longer rows gives up half of those for a block of 16
 * that the QPUs take in turns, under the mutex.
 */
final class Columns {
  /** The first of the columns for spills, one for each QPU. */
  static final int SPILLS = 48;

  /** The words in a row from which the shared block is worth its wait. */
  static final int LONG_ROW = 8;

  private final int own;
  private final boolean hasBlock;
  private boolean missesBlock;

  /** Where a transfer lies. */
  record Area(Value first, boolean isShared) {}

  Columns(Setting setting, boolean hasBlock) {
    int room = SPILLS - (hasBlock ? Chip.LANES : 0);
    this.own = Math.min(Chip.LANES, Integer.highestOneBit(room / setting.qpus()));
    this.hasBlock = hasBlock;
  }

  int own() {
    return own;
  }

  /** Returns how many words of a row go in one transfer. */
  int fitting(int words) {
    boolean wantsBlock = words >= LONG_ROW && own < LONG_ROW;
    missesBlock |= wantsBlock && !hasBlock;
    return Math.min(words, (wantsBlock && hasBlock) ? Chip.LANES : own);
  }

  /** Tells whether some row would have been better off with the shared block. */
  boolean missesBlock() {
    return missesBlock;
  }

  Area area(Builder out, int words) {
    return words > own
        ? new Area(out.constant(Type.I32, SPILLS - Chip.LANES), true)
        : new Area(out.apply(Op.MUL, Uniforms.leaf(out, Uniforms.QPU), own), false);
  }
}
