package dev.lockstep.vc4.isa;

/** The dimensions of VideoCore IV's 3D unit: 3 slices of 4 QPUs of 16 lanes. */
public final class Chip {
  public static final int SLICES = 3;
  public static final int QPUS_PER_SLICE = 4;
  public static final int QPUS = SLICES * QPUS_PER_SLICE;
  public static final int LANES = 16;

  /** The lanes that one clock handles, so an instruction takes four clocks. */
  public static final int QUAD = 4;

  /** The registers in each of the files A and B. The addresses above them are I/O. */
  public static final int FILE_REGISTERS = 32;

  public static final int SEMAPHORES = 16;
  public static final int INSTRUCTION_BYTES = Long.BYTES;
  public static final int BRANCH_DELAY_SLOTS = 3;
  public static final int END_DELAY_SLOTS = 2;

  /** From a branch to the address that it links, which is also the base of a relative one. */
  public static final int LINK_DISTANCE = (1 + BRANCH_DELAY_SLOTS) * INSTRUCTION_BYTES;

  private Chip() {}
}
