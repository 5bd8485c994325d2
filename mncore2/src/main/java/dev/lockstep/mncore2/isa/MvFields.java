package dev.lockstep.mncore2.isa;

import dev.lockstep.core.BitField;
import java.util.HexFormat;

/** Where each field lies in an MV word, the 82 bits of an {@code m} line. */
public final class MvFields {
  public static final int BITS = 82;

  public static final BitField VALID = new BitField(0, 1);
  public static final BitField ROUTE = new BitField(1, 3);
  public static final BitField MODE = new BitField(4, 3);

  /** Twice the group, plus the L2B. */
  public static final BitField DESTINATION_UNIT = new BitField(7, 3);

  public static final BitField SOURCE_UNIT = new BitField(10, 3);

  /** Lies over all of the two unit fields but the destination's group. */
  public static final BitField REDUCTION = new BitField(9, 4);

  public static final BitField PRECISION = new BitField(13, 2);
  public static final BitField TAG = new BitField(15, 8);
  public static final BitField INDIRECT = new BitField(23, 1);
  public static final BitField WIDE_ADDRESS = new BitField(24, 30);

  /** With {@link #DAR_ENTRY}, lies over the wide address. */
  public static final BitField DAR_RUN = new BitField(39, 5);

  public static final BitField DAR_ENTRY = new BitField(44, 10);
  public static final BitField NARROW_ADDRESS = new BitField(54, 15);
  public static final BitField CHUNKS = new BitField(69, 11);
  public static final BitField PRIORITY = new BitField(80, 2);

  /** Addresses and sizes count chunks of this many long words. */
  public static final int CHUNK = 16;

  /** Sizes and L2BM addresses are multiples of this many long words. */
  public static final int BLOCK = 64;

  private MvFields() {}

  /** Spells a tag, as in {@code i0f}. */
  public static String tagName(int tag) {
    return "i" + HexFormat.of().toHexDigits((byte) tag);
  }
}
