package dev.lockstep.flow.cases;

import dev.lockstep.core.InputException;
import dev.lockstep.flow.Collision;
import dev.lockstep.flow.Flow;
import dev.lockstep.flow.Footprint;
import dev.lockstep.flow.Geometry;
import dev.lockstep.flow.Material;
import dev.lockstep.flow.Precision;
import dev.lockstep.flow.Setup;
import dev.lockstep.flow.Size;
import dev.lockstep.flow.Tuning;
import dev.lockstep.flow.Vector;
import dev.lockstep.targets.Device;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The flows that the command line has. */
public enum Case {
  CAVITY(0.1, 1),

  /** Its speed is the mean. The middle is faster by half, or in 3-D by a factor of 2.25. */
  CHANNEL(0.05, 4);

  /** Slip at the walls grows with the square of the speed over Re, whatever the lattice's size. */
  private static final double MOST_SPEED_OVER_REYNOLDS = 1.0 / 300;

  private final double usualSpeed;
  private final int usualAspect;

  Case(double usualSpeed, int usualAspect) {
    this.usualSpeed = usualSpeed;
    this.usualAspect = usualAspect;
  }

  public static Optional<Case> named(String name) {
    return Stream.of(values()).filter(kind -> kind.toString().equals(name)).findFirst();
  }

  /** Returns its usual speed, lowered where the fluid is so viscous that it would slip. */
  public double speedFor(double reynolds) {
    return Math.min(usualSpeed, MOST_SPEED_OVER_REYNOLDS * reynolds);
  }

  /** Returns the height that goes with a length, which keeps a mask's proportions. */
  public int heightFor(int length, @Nullable Mask mask) {
    double aspect = mask == null ? usualAspect : (double) mask.size().x() / mask.size().y();
    return Math.clamp(Math.round(length / aspect), 1, Integer.MAX_VALUE);
  }

  /** Returns what a size has unless users say otherwise. */
  public Parameters usual(Size size) {
    double reynolds = Parameters.USUAL_REYNOLDS;
    return new Parameters(size, reynolds, speedFor(reynolds), Collision.BGK, Precision.SINGLE);
  }

  /**
   * Sets it up. Only the channel takes a mask.
   *
   * @throws InputException if it cannot be stable, would not fit in memory, or is blocked
   */
  public Setup setUp(Parameters given, @Nullable Mask mask) {
    Footprint.check(given.size(), given.precision());
    Geometry geometry = this == CAVITY ? cavity(given) : Channel.geometry(given, mask);
    return new Setup(
        toString(),
        geometry,
        given.reynolds(),
        this == CAVITY ? given.size().x() : Channel.length(geometry),
        given.speed(),
        given.collision(),
        given.precision());
  }

  /**
   * A box whose top slides along x. Its Reynolds number is that of the lid's speed and length. The
   * lid's first cell dips and its last one rises, so that no fluid cell gains or loses mass by it;
   * with a plain lid, the corners would be a sink and a source.
   */
  private static Geometry cavity(Parameters given) {
    Size size = given.size();
    Geometry geometry = new Geometry(size);
    new Size(size.x(), 1, size.z())
        .forEach(
            (x, _, z) -> {
              double rise = (x == size.x() - 1 ? 0.25 : 0) - (x == 0 ? 0.25 : 0);
              Vector velocity = new Vector(1 - Math.abs(rise), rise, 0).times(given.speed());
              geometry.set(x, size.y(), z, new Material.Wall("lid", velocity));
            });
    return geometry;
  }

  /**
   * Starts it. A channel has the inlet's profile all along, which spares it the shock of a sudden
   * start.
   */
  public Flow start(Setup setup, Device device, Tuning tuning) {
    Flow flow = Flow.start(setup, device, tuning);
    if (this == CHANNEL) {
      flow.set((_, y, z) -> Channel.inflow(setup.size(), setup.speed(), y, z));
    }
    return flow;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
