package dev.lockstep.vc4.isa;

/**
 * The fields of a 64-bit instruction. Which of the overlapping ones apply follows from the signal.
 */
public enum Field {
  SIGNAL(60, 4),
  UNPACK(57, 3),
  /** Set if packing applies to the MUL result and unpacking to r4, and not both to file A. */
  PACK_MUL(56, 1),
  PACK(52, 4),
  ADD_CONDITION(49, 3),
  MUL_CONDITION(46, 3),
  SET_FLAGS(45, 1),
  /** Set if ADD writes to file B and MUL to file A. */
  WRITE_SWAP(44, 1),
  ADD_WRITE(38, 6),
  MUL_WRITE(32, 6),
  MUL_OP(29, 3),
  ADD_OP(24, 5),
  READ_A(18, 6),
  /** Or the code of a small immediate. */
  READ_B(12, 6),
  ADD_X(9, 3),
  ADD_Y(6, 3),
  MUL_X(3, 3),
  MUL_Y(0, 3),

  IMMEDIATE(0, 32),
  LOAD_MODE(57, 3),
  SEMAPHORE_ACQUIRE(4, 1),
  SEMAPHORE(0, 4),

  BRANCH_CONDITION(52, 4),
  BRANCH_RELATIVE(51, 1),
  BRANCH_ADDS_REGISTER(50, 1),
  /** Its lowest bit is also {@link #SET_FLAGS}. */
  BRANCH_REGISTER(45, 5);

  private final int shift;
  private final long mask;

  Field(int shift, int width) {
    this.shift = shift;
    this.mask = (1L << width) - 1;
  }

  public int get(long word) {
    return (int) ((word >>> shift) & mask);
  }

  public boolean isSet(long word) {
    return get(word) != 0;
  }

  /** Tells whether the format of an instruction has this field. */
  public boolean appliesTo(Instruction instruction) {
    return switch (this) {
      case SIGNAL, WRITE_SWAP, ADD_WRITE, MUL_WRITE -> true;
      case PACK_MUL, PACK, ADD_CONDITION, MUL_CONDITION, SET_FLAGS -> !instruction.isBranch();
      case UNPACK, MUL_OP, ADD_OP, READ_A, READ_B, ADD_X, ADD_Y, MUL_X, MUL_Y ->
          instruction.isAlu();
      case IMMEDIATE -> !instruction.isAlu();
      case LOAD_MODE -> instruction.signal() == Signal.LOAD_IMMEDIATE;
      case SEMAPHORE_ACQUIRE, SEMAPHORE -> instruction.isSemaphore();
      case BRANCH_CONDITION, BRANCH_RELATIVE, BRANCH_ADDS_REGISTER, BRANCH_REGISTER ->
          instruction.isBranch();
    };
  }

  /** Returns the word with this field replaced by the low bits of a value. */
  public long with(long word, int value) {
    return (word & ~(mask << shift)) | ((value & mask) << shift);
  }
}
