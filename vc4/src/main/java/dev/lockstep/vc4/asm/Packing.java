package dev.lockstep.vc4.asm;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A pack or unpack suffix, such as {@code 16bsi}: a part of a word, then {@code s} to saturate,
 * then {@code i} or {@code f} to insist on integers or floats.
 *
 * @param part the index in {@link #PARTS}, which is its code in both fields
 */
record Packing(int part, boolean saturates, Type type) {
  /** What the unpacked value is. */
  enum Type {
    ANY,
    INTEGER,
    FLOAT;

    boolean admits(boolean isFloat) {
      return this == ANY || (this == FLOAT) == isFloat;
    }
  }

  static final List<String> PARTS = List.of("32", "16a", "16b", "8888", "8a", "8b", "8c", "8d");

  /** One byte in all four places. Unpacking calls it {@code 8dr}. */
  static final int REPLICATED = 3;

  /** Added to the part in the pack field of file A. */
  static final int SATURATED = 8;

  static @Nullable Packing parse(String suffix) {
    String name =
        suffix
            .replace("8abcd", "8888")
            .replace("8ddupe", "8888")
            .replace("8dr", "8888")
            .replace("clamp", "s");
    for (int part = 0; part < PARTS.size(); part++) {
      if (name.startsWith(PARTS.get(part))) {
        String rest = name.substring(PARTS.get(part).length());
        boolean saturates = rest.startsWith("s");
        int type = List.of("", "i", "f").indexOf(rest.substring(saturates ? 1 : 0));
        return type < 0 ? null : new Packing(part, saturates, Type.values()[type]);
      }
    }
    return null;
  }

  boolean isHalf() {
    return part > 0 && part < REPLICATED;
  }

  /** Tells whether unpacking gives different values to integer and float operations. */
  boolean converts() {
    return part != 0 && part != REPLICATED;
  }
}
