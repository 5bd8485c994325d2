package dev.lockstep.targets.mncore2.select;

import dev.lockstep.targets.mncore2.pack.Code;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/** The constants that a program has in registers. An immediate takes the ALU for a whole step. */
final class Constants {
  /** Older ones are made again when they are needed, so that they do not fill the registers. */
  private static final int MOST_KEPT = 32;

  private static final List<String> UNTOUCHED = List.of("$ls510", "$lr510");

  private final Code code;
  private final int zeroFrom;
  private final SequencedMap<Long, String> kept = new LinkedHashMap<>();

  /** Takes 0 to make zero like any constant, or else which register to read it from unwritten. */
  Constants(Code code, int zeroFrom) {
    this.code = code;
    this.zeroFrom = zeroFrom;
  }

  /** Returns the instruction for a constant up to its destinations, or null if it takes two. */
  static @Nullable String immediate(long bits, String flush) {
    int high = (int) (bits >> Integer.SIZE);
    if (bits == 0) {
      return "zero" + flush;
    }
    if (high != (int) bits && (int) bits != 0) {
      return null;
    }
    return (high == (int) bits ? "imm" : "immu") + flush + " " + literal(high);
  }

  private static String literal(int bits) {
    float number = Float.intBitsToFloat(bits);
    float size = Math.abs(number);
    if (size > 1e-3 && size < 1e9) {
      return "f\"" + (size < 0x1p23 ? Float.toString(number) : Long.toString((long) number)) + "\"";
    }
    return Math.abs((long) bits) < Byte.MAX_VALUE
        ? "i\"" + bits + "\""
        : "ui\"0x" + Integer.toHexString(bits) + "\"";
  }

  /** Returns an operand that holds some bits, after writing what it takes. */
  String operand(long bits) {
    if (bits == 0 && zeroFrom > 0) {
      return UNTOUCHED.get(zeroFrom - 1);
    }
    String name = kept.remove(bits);
    if (name == null) {
      name = code.fresh("k");
      String single = immediate(bits, "");
      code.add(
          (single == null ? "imm " + literal((int) (bits >> Integer.SIZE)) : single) + " " + name);
      if (single == null) {
        code.add("imm " + literal((int) bits) + " " + name + ":1v2");
      }
    }
    kept.put(bits, name);
    if (kept.size() > MOST_KEPT) {
      kept.pollFirstEntry();
    }
    return name;
  }
}
