package dev.lockstep.vc4.isa;

/** The register addresses above the files. Some mean one thing in file A and another in file B. */
public final class Address {
  public static final int UNIFORM = 32;

  public static final int VARYING = 35;

  /** Read through A it is the lane's number, and through B the QPU's. */
  public static final int NUMBER = 38;

  /** The first of the writes to r0 to r3. */
  public static final int ACCUMULATOR = 32;

  public static final int TMU_NO_SWAP = 36;
  public static final int R5 = 37;
  public static final int INTERRUPT = 38;
  public static final int NOTHING = 39;
  public static final int UNIFORM_POINTER = 40;
  public static final int MULTISAMPLE_MASK = 42;

  /** The first of the tile buffer's stencil, depth, two colours and alpha mask. */
  public static final int TILE_BUFFER = 43;

  public static final int TILE_DEPTH = 44;
  public static final int VPM = 48;

  /** Written it sets up, and read it tells whether DMA is busy: loading in A, storing in B. */
  public static final int VPM_SETUP = 49;

  /** Written it starts DMA, and read it waits for it: loading in A, storing in B. */
  public static final int DMA = 50;

  public static final int MUTEX = 51;

  /** The first of reciprocal, reciprocal square root, exp2 and log2. */
  public static final int SFU = 52;

  /** The first of the coordinates s, t, r and b. Alone, s is a plain address. */
  public static final int TMU0 = 56;

  public static final int TMU1 = 60;

  private Address() {}
}
