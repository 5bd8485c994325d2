package dev.lockstep.targets.mncore2.chip.move;

/** Says that a plan turned out not to work, so that another should be tried. */
public final class Unfit extends RuntimeException {
  private static final long serialVersionUID = 1;

  public Unfit(String reason) {
    super(reason, null, false, false);
  }
}
