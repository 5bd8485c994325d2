package dev.lockstep.mncore2.isa;

import dev.lockstep.core.BitField;
import java.util.ArrayList;
import java.util.List;

/** Where each field lies in a flat PE word, the 426 bits of a {@code j} line. */
public final class PeFields {
  public static final int BITS = 426;

  public static final BitField FLOW = new BitField(0, 2);
  public static final BitField MASK_ENTRY = new BitField(2, 5);
  public static final BitField MASK_DOUBLE_WIDTH = new BitField(7, 1);

  /** One bit a memory, from the left: GRF0, GRF1, T, LM0, LM1, mask register. */
  public static final BitField MASK_TARGETS = new BitField(8, 6);

  public static final BitField FLUSH = new BitField(14, 1);
  public static final BitField FLUSH_UNIT = new BitField(15, 2);
  public static final BitField FLAGS_ENTRY = new BitField(17, 4);
  public static final BitField FLAGS_FROM_MAU = new BitField(21, 1);

  public static final BitField LM0_INDIRECT = new BitField(90, 1);

  public static final BitField MAU_PRECISION = new BitField(116, 2);
  public static final BitField MAU_ENABLED = new BitField(118, 1);
  public static final BitField MAU_MATRIX = new BitField(119, 1);
  public static final BitField MAU_NARROW = new BitField(120, 1);
  public static final BitField MATRIX_WRITE = new BitField(121, 1);

  /** The row written or, without a write, the column read. */
  public static final BitField MATRIX_INDEX = new BitField(122, 4);

  /** The column read beside a write. It lies over fields of the arithmetic, which must be off. */
  public static final BitField MATRIX_COLUMN = new BitField(126, 4);

  public static final BitField MAU_B_IS_ONE = new BitField(128, 1);
  public static final BitField MAU_C_IS_ZERO = new BitField(129, 1);

  /** The lower pair of PEs for a double product; two rows a cycle for a half write. */
  public static final BitField MAU_SIDE = new BitField(130, 1);

  /** Set: the write, or a read alone, uses plane X and the rest Y. Clear: the reverse. */
  public static final BitField MATRIX_PLANES = new BitField(131, 1);

  public static final MauPort MAU_A = mauPort(136, 126, 132);
  public static final MauPort MAU_B = mauPort(139, 135, 133);
  public static final MauPort MAU_C = mauPort(142, 127, 134);

  public static final BitField ALU_PRECISION = new BitField(145, 2);
  public static final BitField ALU_OP = new BitField(147, 5);
  public static final BitField ALU_UNSIGNED = new BitField(152, 1);
  public static final BitField ALU_NARROW_X = new BitField(153, 1);
  public static final BitField ALU_NARROW_Y = new BitField(154, 1);
  public static final BitField ALU_X = new BitField(155, 4);
  public static final BitField ALU_Y = new BitField(159, 3);

  public static final BitField L1_MODE = new BitField(166, 2);
  public static final BitField L1_SEND = new BitField(168, 1);
  public static final BitField L1_REDUCE = new BitField(169, 1);
  public static final BitField L1_ADDRESSED = new BitField(170, 1);
  public static final BitField L1_ADDRESS = new BitField(171, 13);
  public static final BitField L1_SINGLE = new BitField(184, 1);

  /** Floats: the input is half. Integers: the lanes have 16 bits. */
  public static final BitField L1_WIDEN = new BitField(185, 1);

  public static final BitField L1_NARROW = new BitField(186, 1);
  public static final BitField L1_MAB = new BitField(187, 4);
  public static final BitField L1_REDUCTION = new BitField(191, 4);
  public static final BitField L1_SOURCE = new BitField(195, 3);
  public static final BitField L1_DOUBLE_WIDTH = new BitField(198, 1);

  public static final BitField L2_WRITES_L1 = new BitField(199, 1);
  public static final BitField L2_L1_ADDRESS = new BitField(200, 10);
  public static final int L2_L1_ADDRESS_UNIT = 8;
  public static final BitField L2_READS_L1 = new BitField(210, 1);
  public static final BitField L2_MODE = new BitField(211, 2);
  public static final BitField L2_ADDRESS = new BitField(213, 11);
  public static final int L2_ADDRESS_UNIT = 16;
  public static final BitField L2_SET_MEMBER = new BitField(224, 3);
  public static final BitField L2_SET_FREE_BITS = new BitField(227, 3);
  public static final BitField L2_PRECISION = new BitField(230, 2);
  public static final BitField L2_REDUCTION = new BitField(232, 4);

  /** With {@link #DAR_L2B}, lies over the four fields above. */
  public static final BitField DAR_ENTRY = new BitField(224, 10);

  public static final BitField DAR_L2B = new BitField(234, 2);
  public static final BitField DAR_SEND = new BitField(236, 1);
  public static final BitField DAR_WRITE = new BitField(237, 1);

  public static final BitField WAIT_TAG = new BitField(238, 8);

  /** The code in {@link Adjustment#lastPe} that, with adjustment off, means the base register. */
  public static final int BASE_REGISTER = 3;

  /** The selector and modifiers of one of the MAU's three inputs. */
  public record MauPort(BitField source, BitField negate, BitField convert) {}

  /** The width, and the address in each cycle, of one direction of a memory. */
  public record Port(BitField width, List<BitField> addresses) {}

  /** Whether a memory is written, and by which unit. */
  public record Writer(BitField enabled, BitField unit) {}

  /** Whether the first PEs of a MAB add one access to a local address, and the last that does. */
  public record Adjustment(BitField enabled, BitField lastPe) {}

  private static final int LM0_WRITE = 75;
  private static final List<Writer> WRITERS =
      List.of(writerAt(25), writerAt(50), writerAt(22), writerAt(LM0_WRITE), writerAt(96));
  private static final Adjustment LM0_ADJUSTMENT =
      new Adjustment(new BitField(91, 1), new BitField(92, 2));
  private static final Adjustment LM1_ADJUSTMENT =
      new Adjustment(new BitField(111, 1), new BitField(112, 2));

  private static final Port LM0_PORT = port(94, 78, 36, 12);
  private static final Port LM1_PORT = port(114, 99, 48, 12);
  private static final List<Port> GRF_WRITE_PORTS =
      List.of(port(37, 28, 0, 9), port(62, 53, 18, 9));
  private static final List<Port> GRF_READ_PORTS = List.of(port(39, 41, 9, 9), port(64, 66, 27, 9));

  /** An immediate has no field: these lend it their bits, most significant first. */
  public static final List<BitField> IMMEDIATE =
      List.of(
          ALU_PRECISION,
          new BitField(153, 9),
          new BitField(LM0_WRITE, 3),
          new BitField(90, 6),
          LM0_PORT.addresses().getFirst());

  private PeFields() {}

  public static Writer writer(Memory memory) {
    return WRITERS.get(memory.ordinal());
  }

  public static Adjustment adjustment(Memory local) {
    return local == Memory.LM0 ? LM0_ADJUSTMENT : LM1_ADJUSTMENT;
  }

  /** Returns a port of a register file, or the one that a local memory has for both ways. */
  public static Port port(Memory memory, boolean write) {
    if (memory.isLocal()) {
      return memory == Memory.LM0 ? LM0_PORT : LM1_PORT;
    }
    return (write ? GRF_WRITE_PORTS : GRF_READ_PORTS).get(memory.ordinal());
  }

  /** The addresses of cycles 1 to 3 follow the other fields, in three blocks of 60 bits. */
  private static Port port(int width, int firstAddress, int offsetInBlock, int addressBits) {
    List<BitField> addresses = new ArrayList<>(List.of(new BitField(firstAddress, addressBits)));
    for (int block = 246; block < BITS; block += 60) {
      addresses.add(new BitField(block + offsetInBlock, addressBits));
    }
    return new Port(new BitField(width, 2), List.copyOf(addresses));
  }

  /** Returns the bit of {@link #MASK_TARGETS} for a memory. */
  public static int maskTarget(Memory memory) {
    return 1 << (Memory.MASK_REGISTER.ordinal() - memory.host().ordinal());
  }

  /** Returns the bits of a nop: what the vendor's assembler leaves in unused fields. */
  public static long[] defaults() {
    long[] bits = BitField.newWord(BITS);
    port(Memory.GRF0, true).width().set(bits, 1);
    port(Memory.GRF0, false).width().set(bits, 1);
    port(Memory.GRF1, true).width().set(bits, 1);
    for (BitField source :
        List.of(MAU_A.source(), MAU_B.source(), MAU_C.source(), ALU_Y, L1_SOURCE)) {
      source.set(bits, Input.L1BM_FORWARD.ordinal());
    }
    ALU_X.set(bits, Input.MSB.aluCode());
    ALU_PRECISION.set(bits, Precision.PSEUDO_SINGLE.ordinal());
    L2_PRECISION.set(bits, Precision.PSEUDO_SINGLE.ordinal());
    return bits;
  }

  private static Writer writerAt(int write) {
    return new Writer(new BitField(write, 1), new BitField(write + 1, 2));
  }

  private static MauPort mauPort(int source, int negate, int convert) {
    return new MauPort(new BitField(source, 3), new BitField(negate, 1), new BitField(convert, 1));
  }
}
