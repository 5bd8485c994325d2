package dev.lockstep.mncore2.check;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.Diagnostics;
import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.Input;
import dev.lockstep.mncore2.isa.Step;
import dev.lockstep.mncore2.isa.Unit;
import java.util.ArrayList;
import java.util.List;

/**
 * Follows values that were read too early through the forwarding paths, and reports the read only
 * if one of them is stored. Short programs read early on purpose in cycles that a mask drops later.
 */
final class StaleValues {
  private final Diagnostics diagnostics;
  private List<Stale> forwarded = new ArrayList<>();

  /**
   * The cycles of a forwarded value that are stale, one bit each, and the read that is to blame.
   */
  private record Stale(Input holder, int cycles, Diagnostic blame) {}

  StaleValues(Diagnostics diagnostics) {
    this.diagnostics = diagnostics;
  }

  /** Takes over the report of an early read, unless its own step stores anything made from it. */
  boolean defer(Step step, Input input, int cycles, Diagnostic blame) {
    if (isStored(step, input, -1)) {
      return false;
    }
    spread(step, new Stale(input, cycles, blame));
    return true;
  }

  /** Moves on to the next step. */
  void follow(Step step) {
    if (forwarded.isEmpty()) {
      return;
    }
    List<Stale> before = forwarded;
    forwarded = new ArrayList<>();
    for (Stale stale : before) {
      if (isStored(step, stale.holder(), stale.cycles())) {
        diagnostics.add(stale.blame());
      } else if (step.flow() == Step.Flow.NORMAL) {
        spread(step, stale);
      } else {
        add(stale);
      }
    }
  }

  private void spread(Step step, Stale stale) {
    if (step.flow() == Step.Flow.NORMAL && step.aluReads(stale.holder())) {
      add(new Stale(Input.ALU_FORWARD, stale.cycles(), stale.blame()));
    }
    if (step.flow() == Step.Flow.NORMAL && step.mauReads(stale.holder())) {
      add(new Stale(Input.MAU_FORWARD, stale.cycles(), stale.blame()));
    }
  }

  /** One blame for each set of cycles is enough, and keeps the list short. */
  private void add(Stale stale) {
    if (forwarded.stream()
        .noneMatch(old -> old.holder() == stale.holder() && old.cycles() == stale.cycles())) {
      forwarded.add(stale);
    }
  }

  private static boolean isStored(Step step, Input input, int cycles) {
    boolean stored = step.matrixWriteReads(input) || step.sends(input);
    for (Step.Store store : step.stores()) {
      boolean fed =
          (store.unit() == Unit.ALU && step.aluReads(input))
              || (store.unit() == Unit.MAU && step.mauReads(input));
      for (int cycle = 0; fed && cycle < Chip.CYCLES; cycle++) {
        stored |= ((cycles >> cycle) & 1) != 0 && !(store.masked() && step.mask().silences(cycle));
      }
    }
    return stored;
  }
}
