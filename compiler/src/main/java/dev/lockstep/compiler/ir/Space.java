package dev.lockstep.compiler.ir;

import java.util.Locale;

/** OpenCL's address spaces. */
public enum Space {
  PRIVATE,
  LOCAL,
  GLOBAL,
  CONSTANT,
  /**
   * What a pointer of the built-in library may point to, and an access before its memory is known.
   */
  ANY;

  public String spelling() {
    return "__" + name().toLowerCase(Locale.ROOT);
  }
}
