package dev.lockstep.vc4.isa;

import org.jspecify.annotations.Nullable;

/** Says what a word reads and writes, whichever of the three formats it has. */
public record Instruction(long word) {
  /** Stands for no address. */
  public static final int NONE = -1;

  /** The colour mode that fills all four bytes. Each of those after it writes one. */
  public static final int FIRST_COLOUR_MODE = 3;

  public static final Instruction NOP = new Instruction(0x100009e7_009e7000L);

  public Signal signal() {
    return Signal.of(word);
  }

  public boolean isBranch() {
    return signal() == Signal.BRANCH;
  }

  public boolean alwaysBranches() {
    return isBranch() && Field.BRANCH_CONDITION.get(word) == BranchCondition.ALWAYS;
  }

  public boolean isAlu() {
    return !isBranch() && signal() != Signal.LOAD_IMMEDIATE;
  }

  public boolean endsThread() {
    return signal() == Signal.THREAD_END || signal() == Signal.LOAD_COLOUR_AND_END;
  }

  public boolean isSemaphore() {
    return signal() == Signal.LOAD_IMMEDIATE
        && Field.LOAD_MODE.get(word) == LoadMode.SEMAPHORE.code();
  }

  /** Returns a unit's operation in an ALU word, or null if its code is reserved. */
  public @Nullable AluOp op(Unit unit) {
    int code = unit.op().get(word);
    return unit == Unit.ADD ? AddOp.ofCode(code) : MulOp.ALL.get(code);
  }

  public Condition condition(Unit unit) {
    return isBranch() ? Condition.ALWAYS : Condition.ALL.get(unit.condition().get(word));
  }

  /** Returns where a unit's result goes, whether or not its condition lets it. */
  public Register target(Unit unit) {
    boolean fileA = (unit == Unit.ADD) != Field.WRITE_SWAP.isSet(word);
    return new Register(
        unit.write().get(word), Register.WRITE | (fileA ? Register.FILE_A : Register.FILE_B));
  }

  /** Returns the address that a unit can write, or {@link #NONE}. */
  public int written(Unit unit) {
    int address = unit.write().get(word);
    return (condition(unit) == Condition.NEVER || address == Address.NOTHING) ? NONE : address;
  }

  /** Returns the address read through {@link Register#FILE_A} or B, or {@link #NONE}. */
  public int read(int file) {
    if (isBranch()) {
      boolean reads = file == Register.FILE_A && Field.BRANCH_ADDS_REGISTER.isSet(word);
      return reads ? Field.BRANCH_REGISTER.get(word) : NONE;
    }
    if (!isAlu() || (file == Register.FILE_B && signal() == Signal.SMALL_IMMEDIATE)) {
      return NONE;
    }
    return (file == Register.FILE_A ? Field.READ_A : Field.READ_B).get(word);
  }

  /** Tells whether a unit takes an operand from an input, such as {@link Unit#INPUT_R4}. */
  public boolean uses(Unit unit, int input) {
    AluOp op = isAlu() ? op(unit) : null;
    for (int i = 0; op != null && i < op.inputs(); i++) {
      if (unit.input(i).get(word) == input) {
        return true;
      }
    }
    return false;
  }

  /** Tells whether a unit passes its input on, as {@code mov} makes it. */
  public boolean copies(Unit unit) {
    return isAlu()
        && (op(unit) == AddOp.OR || op(unit) == MulOp.V8MIN)
        && unit.input(0).get(word) == unit.input(1).get(word);
  }

  /** Returns the unit whose result sets the flags, if the word sets them. */
  public Unit flagSource() {
    return (isAlu() && !Field.ADD_OP.isSet(word)) ? Unit.MUL : Unit.ADD;
  }

  /** Returns the lanes by which the MUL result moves up, 0 for "by r5", or {@link #NONE}. */
  public int rotation() {
    int code = signal() == Signal.SMALL_IMMEDIATE ? Field.READ_B.get(word) : 0;
    return code >= SmallImmediate.ROTATION ? code - SmallImmediate.ROTATION : NONE;
  }

  /** Counts the units that write an address from {@code first} to {@code last}. */
  public int writesTo(int first, int last) {
    int add = written(Unit.ADD);
    int mul = written(Unit.MUL);
    return ((add >= first && add <= last) ? 1 : 0) + ((mul >= first && mul <= last) ? 1 : 0);
  }

  public boolean writes(int address) {
    return writesTo(address, address) > 0;
  }

  public boolean reads(int address) {
    return read(Register.FILE_A) == address || read(Register.FILE_B) == address;
  }

  /** Tells whether its signal fills r4 from a TMU or the tile buffer. */
  public boolean loadsR4() {
    return signal().compareTo(Signal.LOAD_COVERAGE) >= 0
        && signal().compareTo(Signal.LOAD_ALPHA_MASK) <= 0;
  }

  public boolean loadsFromTmu() {
    return signal() == Signal.LOAD_TMU0 || signal() == Signal.LOAD_TMU1;
  }

  public boolean usesTileBuffer() {
    return (loadsR4() && !loadsFromTmu()) || writesTo(Address.TILE_BUFFER, Address.VPM - 1) > 0;
  }

  /** Counts its uses of the TMUs, SFU, tile buffer, mutex and semaphores, which share one path. */
  public int peripheralAccesses() {
    int tileWrites = writesTo(Address.TILE_BUFFER, Address.VPM - 1);
    // Reading and writing the tile buffer's colour at once is one access.
    boolean loads = loadsR4() && !(signal() == Signal.LOAD_COLOUR && tileWrites > 0);
    return writesTo(Address.SFU, Register.ADDRESSES - 1)
        + tileWrites
        + (loads ? 1 : 0)
        + (reads(Address.MUTEX) ? 1 : 0)
        + (isSemaphore() ? 1 : 0);
  }

  /** Tells whether it has a code that the guide leaves undefined. */
  public boolean isReserved() {
    if (isBranch()) {
      int condition = Field.BRANCH_CONDITION.get(word);
      return condition >= BranchCondition.SUFFIXES.size() && condition != BranchCondition.ALWAYS;
    }
    int pack = Field.PACK.get(word);
    return (isAlu() ? op(Unit.ADD) : LoadMode.ofCode(Field.LOAD_MODE.get(word))) == null
        || (Field.PACK_MUL.isSet(word) && pack != 0 && colourMode() < FIRST_COLOUR_MODE);
  }

  /**
   * Returns how the MUL unit packs a colour, or 0. vc4asm sets the field's top bit, and the
   * hardware is taken to ignore it.
   */
  public int colourMode() {
    return (!isBranch() && Field.PACK_MUL.isSet(word)) ? Field.PACK.get(word) & 7 : 0;
  }

  /** Returns the byte offset that a relative branch at an offset reaches, without its register. */
  public long branchTarget(int offset) {
    return (long) offset + Chip.LINK_DISTANCE + Field.IMMEDIATE.get(word);
  }
}
