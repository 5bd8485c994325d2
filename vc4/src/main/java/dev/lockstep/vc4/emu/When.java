package dev.lockstep.vc4.emu;

import dev.lockstep.vc4.isa.Chip;
import dev.lockstep.vc4.isa.Condition;

/**
 * A choice of lanes by one of the masks in {@link Qpu#flags}.
 *
 * @param flag 0 to 2 for Z, N and C, or 3 for whether this instruction's branch is taken
 * @param force bits to set after inverting
 */
record When(int flag, int invert, int force) {
  static final int ALL_LANES = (1 << Chip.LANES) - 1;
  static final When ALWAYS = new When(0, 0, ALL_LANES);
  static final When TAKEN = new When(3, 0, 0);

  /** Returns the lanes of a write condition other than never. */
  static When of(Condition condition) {
    int code = condition.ordinal() - Condition.ZERO_SET.ordinal();
    return code < 0 ? ALWAYS : flagIs(code / 2, code % 2 == 0);
  }

  static When flagIs(int flag, boolean set) {
    return new When(flag, set ? 0 : ALL_LANES, 0);
  }

  boolean isAlways() {
    return force != 0;
  }

  int lanes(Qpu qpu) {
    return (((int) (qpu.flags >>> (flag * Chip.LANES)) ^ invert) | force) & ALL_LANES;
  }
}
