package dev.lockstep.flow;

import dev.lockstep.core.InputException;
import dev.lockstep.targets.Device;
import java.util.DoubleSummaryStatistics;

/**
 * A running simulation, in cells and steps. It is for one thread at a time. Whatever reads it
 * throws an {@link InputException} if it has diverged.
 */
public final class Flow implements AutoCloseable {
  private final Setup setup;
  private final Stepper stepper;
  private final Populations populations;
  private final Box stored;
  final Steadiness steadiness;

  /** The step at which the host's arrays were last brought up to date and found sound. */
  private long checked;

  /** A velocity for each cell. */
  public interface Field {
    Vector at(int x, int y, int z);
  }

  Flow(Setup setup, Stepper stepper) {
    this.setup = setup;
    this.stepper = stepper;
    populations = stepper.populations;
    stored = populations.layout.stored();
    steadiness = new Steadiness(setup);
  }

  /**
   * Starts a flow at rest. The device stays the caller's.
   *
   * @throws InputException if it does not fit in memory, or the device cannot run it
   */
  public static Flow start(Setup setup, Device device, Tuning tuning) {
    return new Flow(setup, new Stepper(setup, device, tuning, Hardware.USUAL));
  }

  public static Flow start(Setup setup, Device device) {
    return start(setup, device, Tuning.BEST);
  }

  public Setup setup() {
    return setup;
  }

  /** Returns the OpenCL C of a step. */
  public String source() {
    return stepper.source;
  }

  /** Returns the number of steps taken, with those before a checkpoint. */
  public long steps() {
    return populations.steps;
  }

  /** Takes steps. Many at once are faster than one by one; {@link Run} watches over more. */
  public void advance(long steps) {
    stepper.advance(steps);
  }

  /** Returns how many steps are best taken together. */
  public int stride() {
    return stepper.stride();
  }

  Stepper stepper() {
    return stepper;
  }

  /** Puts all fluid in equilibrium at density 1 and a velocity. */
  public void set(Field velocity) {
    check();
    Geometry geometry = setup.geometry();
    setup
        .size()
        .forEach(
            (x, y, z) -> {
              if (geometry.isFluid(x, y, z)) {
                populations.settle(stored.index(x, y, z), velocity.at(x, y, z));
              }
            });
    stepper.upload();
  }

  /**
   * Looks for cells that have diverged.
   *
   * @throws InputException with the step and the place of the first
   */
  public void check() {
    if (checked != populations.steps) {
      stepper.download();
      Divergence.look(setup, populations);
      checked = populations.steps;
    }
  }

  /** Returns the velocity of a cell: a wall's own, and none at an outlet. */
  public Vector velocity(int x, int y, int z) {
    check();
    if (setup.geometry().isFluid(x, y, z)) {
      return populations.velocity(stored.index(x, y, z));
    }
    return setup.geometry().at(x, y, z) instanceof Material.Wall wall
        ? wall.velocity()
        : Vector.ZERO;
  }

  /** Returns the pressure of a cell, above that at density 1. It is 0 where there is no fluid. */
  public double pressure(int x, int y, int z) {
    check();
    return setup.geometry().isFluid(x, y, z) ? populations.excess(stored.index(x, y, z)) / 3 : 0;
  }

  /** Returns the mass of the fluid, with what is just being turned back by the walls. */
  public double mass() {
    check();
    DoubleSummaryStatistics excess = new DoubleSummaryStatistics();
    setup.size().forEach((x, y, z) -> excess.accept(3 * pressure(x, y, z)));
    return setup.geometry().fluidCells() + excess.getSum() + new Surface(this, _ -> true).mass();
  }

  /** Returns the surface of the walls that have a name, which can tell the force on it. */
  public Surface surface(String name) {
    return new Surface(this, wall -> wall.name().equals(name));
  }

  @Override
  public void close() {
    stepper.close();
  }
}
