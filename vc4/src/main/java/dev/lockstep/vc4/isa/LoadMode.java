package dev.lockstep.vc4.isa;

import org.jspecify.annotations.Nullable;

/** What a load immediate does with its low word. */
public enum LoadMode {
  WORD(0),
  SIGNED_LANES(1),
  UNSIGNED_LANES(3),
  SEMAPHORE(4);

  private final int code;

  LoadMode(int code) {
    this.code = code;
  }

  /** Returns the mode with a code, or null if the code is reserved. */
  public static @Nullable LoadMode ofCode(int code) {
    for (LoadMode mode : values()) {
      if (mode.code == code) {
        return mode;
      }
    }
    return null;
  }

  public int code() {
    return code;
  }

  /** Returns what a lane gets from the low word. */
  public int lane(int bits, int lane) {
    int high = (bits >>> (Chip.LANES + lane)) & 1;
    return switch (this) {
      case WORD, SEMAPHORE -> bits;
      case SIGNED_LANES -> ((bits >>> lane) & 1) - 2 * high;
      case UNSIGNED_LANES -> ((bits >>> lane) & 1) + 2 * high;
    };
  }
}
