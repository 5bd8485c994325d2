package dev.lockstep.mncore2.emu;

import dev.lockstep.core.FloatText;
import dev.lockstep.mncore2.arith.FloatFormat;
import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.DebugGet;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.mncore2.isa.Precision;
import java.util.HexFormat;
import java.util.Locale;

/**
 * One access that a {@code d get} showed.
 *
 * @param unit the PE, L1B, L2B or group, numbered over the whole chip
 * @param upper the first long word, with a single word in its upper half; or a mask entry's flags
 * @param lower the second long word of a double-width access
 */
public record DumpLine(
    DebugGet request, Memory memory, int unit, int address, long upper, long lower) {
  /** Returns the line as the vendor's emulator prints it. */
  public String text() {
    StringBuilder out = new StringBuilder("DEBUG-").append(memory.dumpName());
    out.append('(').append(memory.level().describe(unit)).append(',').append(address).append("):");
    if (memory == Memory.MASK_REGISTER) {
      out.append("Mask{").append(upper).append('}');
    } else if (request.range().words() == Chip.BUS_WORDS) {
      append(out.append('{'), upper, false);
      append(out.append(", "), lower, true);
      out.append('}');
    } else {
      append(out, upper, false);
    }
    return out.append(" #").append(request.asmLine()).toString();
  }

  private void append(StringBuilder out, long value, boolean second) {
    Precision type = request.shownAs();
    if (type == null) {
      appendUntyped(out, value, second);
      return;
    }
    int bits = type.bits();
    int count = Math.min(2, request.range().words()) * Integer.SIZE / bits;
    StringBuilder hex = new StringBuilder();
    for (int i = 0; i < count; i++) {
      long lane = value >>> (Long.SIZE - (i + 1) * bits);
      out.append(i == 0 ? "(" : ", ")
          .append(FloatText.general(FloatFormat.of(type).toDouble(lane)));
      hex.append(i == 0 ? "(0x" : ", 0x").append(HexFormat.of().toHexDigits(lane, bits / 4));
    }
    out.append(") ").append(hex).append(')');
  }

  /** The vendor's stream is still set to capitals when it prints the second long word's float. */
  private static void appendUntyped(StringBuilder out, long value, boolean second) {
    String number = FloatText.general(FloatFormat.DOUBLE.toDouble(value));
    out.append("(f:").append(second ? number.toUpperCase(Locale.ROOT) : number).append(", i:{");
    for (int shift = 48; shift > 0; shift -= 32) {
      out.append('{').append(hex((value >>> shift) & 0xffff)).append(',');
      out.append(hex((value >>> (shift - 16)) & 0xffff)).append(shift == 48 ? "}," : "}");
    }
    out.append("}, v:").append(hex(value)).append(')');
  }

  private static String hex(long value) {
    return "0x" + Long.toHexString(value).toUpperCase(Locale.ROOT);
  }
}
