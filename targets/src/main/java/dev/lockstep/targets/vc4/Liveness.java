package dev.lockstep.targets.vc4;

import java.util.Arrays;
import java.util.BitSet;

/** Finds which virtual registers hold a value that is still needed where blocks meet. */
final class Liveness {
  private final BitSet[] entering;

  Liveness(Code code) {
    entering = new BitSet[code.blocks.size()];
    Arrays.setAll(entering, _ -> new BitSet());
    for (boolean changed = true; changed; ) {
      changed = false;
      for (Block block : code.blocks.reversed()) {
        BitSet live = leaving(block);
        for (Step step : code.steps(block).reversed()) {
          if (step.target().isVirtual()) {
            live.set(step.target().number, step.isConditional());
          }
          for (Place source : step.sources()) {
            if (source.isVirtual()) {
              live.set(source.number);
            }
          }
        }
        changed |= !live.equals(entering[block.number]);
        entering[block.number] = live;
      }
    }
  }

  /** Returns a new set of the registers that are live at the end of a block. */
  BitSet leaving(Block block) {
    BitSet live = new BitSet();
    if (block.next != null) {
      live.or(entering[block.next.number]);
    }
    if (block.taken != null) {
      live.or(entering[block.taken.number]);
    }
    return live;
  }
}
