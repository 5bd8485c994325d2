package dev.lockstep.mncore2.isa;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A decoded PE word: what every unit does in one step. All reads see the state before the step.
 *
 * @param waitTag the tag of the MV to wait for first, or 0
 * @param reads the memories read, each once whichever units use it
 * @param flushed the unit whose result the mask turns to zero
 * @param matrixRead the column read, which happens in every step whether asked for or not
 */
public record Step(
    Flow flow,
    int waitTag,
    List<Access> reads,
    List<Store> stores,
    Mask mask,
    @Nullable Unit flushed,
    @Nullable Alu alu,
    @Nullable Mau mau,
    @Nullable MatrixWrite matrixWrite,
    MatrixRead matrixRead,
    @Nullable L1Transfer l1,
    @Nullable L2Transfer l2,
    @Nullable DarSend darSend,
    boolean darWrite) {

  /** Whether the step runs, and whether its results replace the forwarded ones. */
  public enum Flow {
    NOP(0),
    NORMAL(1),
    NO_FORWARD(3);

    private final int code;

    Flow(int code) {
      this.code = code;
    }

    public int code() {
      return code;
    }
  }

  /**
   * The words of a PE memory that the four cycles touch.
   *
   * @param addresses one a cycle, before the base register, T and the adjustment are added
   * @param indirect whether T is added
   * @param adjustedPes how many of a MAB's PEs, from the first, add one access to the address
   */
  public record Access(
      Memory memory, int words, int[] addresses, boolean indirect, int adjustedPes) {
    /** Tells whether the addresses step evenly, so that they need no list. */
    public boolean hasStride() {
      int stride = addresses[1] - addresses[0];
      return (((addresses[2] - addresses[1] - stride) | (addresses[3] - addresses[2] - stride))
              & (memory.size() - 1))
          == 0;
    }

    /** Spells the operand. */
    public String text() {
      if (memory == Memory.T || memory == Memory.MASK_REGISTER) {
        return "$" + memory.letters() + (memory == Memory.T ? "" : Integer.toString(addresses[0]));
      }
      String name = "$" + "l".repeat(words / 2) + memory.letters() + (indirect ? "t" : "");
      if (memory.host() != memory) {
        return name;
      }
      int stride = (addresses[1] - addresses[0]) & (memory.size() - 1);
      String cells =
          hasStride()
              ? addresses[0] + (stride == 0 ? "" : stride == words ? "v" : "v" + stride)
              : Arrays.toString(addresses).replace(" ", "");
      return name + cells + (adjustedPes == 0 ? "" : "j" + (adjustedPes - 1));
    }
  }

  /** A write of a unit's result or, to the mask register, of its flags. */
  public record Store(Access access, Unit unit, boolean masked) {}

  /**
   * The mask register entry that a step reads. Entry 0 is all on, and the entries from 16 are the
   * fixed patterns of cycles.
   *
   * @param doubleWidth whether a flag governs a word of the bus rather than a half-word
   */
  public record Mask(int entry, boolean doubleWidth) {
    public static final int FIRST_PATTERN = 16;

    public boolean isFixed() {
      return entry == 0 || entry >= FIRST_PATTERN;
    }

    /** Tells whether a cycle is off in all PEs, whatever the data. */
    public boolean silences(int cycle) {
      return entry >= FIRST_PATTERN && ((entry >> (Chip.CYCLES - 1 - cycle)) & 1) == 0;
    }
  }

  /**
   * An input of a unit.
   *
   * @param converted whether it is widened ({@code e}) or, where halves are wanted, rounded
   */
  public record Operand(Input input, boolean negated, boolean converted) {}

  /**
   * The ALU's work.
   *
   * @param constant an immediate's bits, or the mantissa bits that a half block float drops
   */
  public record Alu(
      AluOp op,
      Precision precision,
      boolean unsigned,
      @Nullable Operand x,
      @Nullable Operand y,
      int constant) {}

  /**
   * The MAU's work: a times b plus c. A missing b is 1 and a missing c is 0.
   *
   * @param plane the matrix that stands for b, if one does
   */
  public record Mau(
      Precision precision,
      Operand a,
      @Nullable Operand b,
      @Nullable Operand c,
      @Nullable Plane plane,
      boolean lowerPes,
      boolean narrow) {}

  /** The two halves of the matrix register. */
  public enum Plane {
    X,
    Y
  }

  /** A write of one row a cycle, or two. */
  public record MatrixWrite(
      Precision precision, Operand source, Plane plane, int row, boolean twoRows) {}

  /** A read of one column a cycle, or two for halves. */
  public record MatrixRead(Precision precision, Plane plane, int column) {}

  /**
   * A transfer between L1BM and the PEs. While the PEs send, they receive what they sent last.
   *
   * @param address the address in the first cycle
   * @param addressed whether L1BM is used, and not only the turnaround register
   * @param rotation by how many MABs a distribution is turned, towards lower numbers
   * @param send what the PEs send, if they do
   */
  public record L1Transfer(
      L1Mode mode,
      int address,
      boolean addressed,
      boolean doubleWidth,
      int rotation,
      @Nullable Send send) {
    /**
     * Tells whether it is a bare read of {@code $lbi}, which is encoded as a send of {@code $lbf}.
     */
    public boolean onlyReceives() {
      return !addressed && send != null && send.source().input() == Input.L1BM_FORWARD;
    }
  }

  /**
   * What the PEs send towards L1BM.
   *
   * @param mab which of the MABs that share a place fills it, unless they are reduced
   */
  public record Send(Operand source, int mab, @Nullable Reduction reduction, boolean narrow) {}

  /**
   * A transfer between L2BM and L1BM.
   *
   * @param l2Address for a multicast, the address in the receiving L1BMs
   */
  public record L2Transfer(
      L2Form form, int l2Address, int l1Address, L1bSet set, @Nullable Reduction reduction) {
    /** Returns the L1Bs that are written, one bit each. */
    public int receivers() {
      return form == L2Form.MULTICAST ? set.members() ^ L1bSet.EVERY.members() : set.members();
    }

    /** Returns the first address written in their L1BMs. */
    public int receivingAddress() {
      return form == L2Form.MULTICAST ? l2Address : l1Address;
    }
  }

  /** A copy of DRAM addresses from one L2BM of each group towards its DAR. */
  public record DarSend(int l2Address, int l2b, int entry) {
    /** How much of L2BM it reads. */
    public static final int LONG_WORDS = 256;
  }

  /** Returns the access to a memory that an operand names. */
  public Access read(Memory memory) {
    return reads.stream().filter(access -> access.memory() == memory).findFirst().orElseThrow();
  }

  /** Returns the write of the mask register, if there is one. */
  public @Nullable Store flagStore() {
    Store last = stores.isEmpty() ? null : stores.getLast();
    return (last != null && last.access().memory() == Memory.MASK_REGISTER) ? last : null;
  }

  public boolean storesFrom(Unit unit) {
    for (int i = 0; i < stores.size(); i++) {
      if (stores.get(i).unit() == unit) {
        return true;
      }
    }
    return false;
  }

  public boolean aluReads(Input input) {
    return alu != null && (reads(alu.x(), input) || reads(alu.y(), input));
  }

  public boolean mauReads(Input input) {
    return mau != null && (reads(mau.a(), input) || reads(mau.b(), input) || reads(mau.c(), input));
  }

  public boolean matrixWriteReads(Input input) {
    return matrixWrite != null && reads(matrixWrite.source(), input);
  }

  /** Tells whether the PEs send an input towards L1BM. */
  public boolean sends(Input input) {
    return l1 != null && l1.send() != null && reads(l1.send().source(), input);
  }

  private static boolean reads(@Nullable Operand operand, Input input) {
    return operand != null && operand.input() == input;
  }
}
