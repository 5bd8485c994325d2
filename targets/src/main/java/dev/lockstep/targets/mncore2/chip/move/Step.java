package dev.lockstep.targets.mncore2.chip.move;

/** One step of a plan, with the layout that it leads to. */
sealed interface Step {
  Place end();

  /** Each unit that has a copy keeps its own part, which it finds by adding T to the addresses. */
  record Slice(Spread end) implements Step {}

  /** Changes what the two words of a long word hold. */
  record Lanes(Spread end) implements Step {}

  /** Exchanges the slots of a MAB from {@code first} for local digits, in the matrix register. */
  record Transpose(Spread end, int first) implements Step {}

  /** Reduces over the four PEs of a MAB, by passing values round them. */
  record Circle(Spread end) implements Step {}

  /** Reduces over the pending digits that are local. */
  record Fold(Spread end) implements Step {}

  /** Goes through the memories above the PEs. */
  record Trip(Route route) implements Step {
    @Override
    public Place end() {
      return route.end();
    }
  }
}
