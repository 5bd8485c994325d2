package dev.lockstep.flow.cases;

import dev.lockstep.flow.Collision;
import dev.lockstep.flow.Precision;
import dev.lockstep.flow.Size;

/**
 * What users choose about a {@link Case}.
 *
 * @param speed of the lid, or the inlet's mean, in cells a step
 */
public record Parameters(
    Size size, double reynolds, double speed, Collision collision, Precision precision) {
  public static final double USUAL_REYNOLDS = 100;

  public Parameters with(Collision otherCollision, Precision otherPrecision) {
    return new Parameters(size, reynolds, speed, otherCollision, otherPrecision);
  }
}
