package dev.lockstep.flow;

import dev.lockstep.core.Scalar;
import java.util.Locale;

/** The format of the populations, and of the arithmetic on them. */
public enum Precision {
  SINGLE(Scalar.FLOAT32),
  DOUBLE(Scalar.FLOAT64);

  private final Scalar scalar;

  Precision(Scalar scalar) {
    this.scalar = scalar;
  }

  public Scalar scalar() {
    return scalar;
  }

  public int bytes() {
    return scalar.bytes();
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
