package dev.lockstep.vc4.check;

import static dev.lockstep.vc4.isa.Instruction.NONE;
import static dev.lockstep.vc4.isa.Register.FILE_A;
import static dev.lockstep.vc4.isa.Register.FILE_B;

import dev.lockstep.vc4.isa.Address;
import dev.lockstep.vc4.isa.Chip;
import dev.lockstep.vc4.isa.Condition;
import dev.lockstep.vc4.isa.Instruction;
import dev.lockstep.vc4.isa.Register;
import dev.lockstep.vc4.isa.Unit;
import java.util.List;
import java.util.Locale;

/**
 * The restrictions on one word, and on a word and another shortly before it. They are those of
 * Broadcom's guide (page 37) and of the addendum in vc4asm's manual, which comes from experiments.
 */
enum Rule {
  RESERVED(0, 0, "this word has a reserved operation, mode or condition"),
  PERIPHERALS(
      0,
      0,
      "a word can use only one of the TMUs, the SFU, the tile buffer, the mutex and the semaphores"),
  DOUBLE_WRITE(
      0,
      0,
      "both units write one register, which only an accumulator with opposite conditions allows"),
  CONDITIONAL_QUEUE(0, 0, "a write to a TMU or the VPM is queued even where its condition fails"),
  CONDITIONAL_IO(0, 0, "this I/O register may not heed the condition of a write"),
  PARTIAL_IO(0, 0, "an I/O register cannot be written one byte at a time"),
  VPM_CONFLICT(
      0, 0, "the VPM is reliable with one access in a word, or with one read and one write"),
  ROTATION(0, 0, "only r0 to r3 rotate beyond their group of four lanes"),
  READ_AFTER_WRITE(1, 1, "this reads a register of file A or B before its new value has arrived"),
  ROTATE_AFTER_WRITE(1, 1, "this rotates an accumulator, or by an r5, that was only just written"),
  SFU_BUSY(1, 2, "r4 and the SFU cannot be used until the SFU has given its result"),
  UNIFORM_POINTER(1, 2, "uniforms cannot be read so soon after their pointer was written"),
  MULTISAMPLE_MASK(1, 2, "the multisample mask cannot be read so soon after a depth write"),
  TMU_NOSWAP(0, 2, "a TMU cannot be written so soon after tmu_noswap"),
  BRANCH_DISTANCE(1, 2, "a branch cannot be in the first two delay slots of another"),
  END_IO(0, 2, "the last three instructions cannot use uniforms, varyings, the VPM or DMA"),
  END_DMA_WAIT(0, 2, "the guide forbids the last three instructions to look at or wait for DMA"),
  END_REGISTER_14(0, 2, "the last three instructions cannot use ra14 or rb14"),
  END_WRITE(0, 0, "the instruction that ends the thread cannot write to file A or B"),
  END_DEPTH(2, 2, "the last instruction cannot write the tile buffer's depth");

  static final List<Rule> ALL = List.of(values());

  private static final int CLOBBERED_AT_END = 14;
  private static final int LAST_ADDRESS = Register.ADDRESSES - 1;

  /** The least and the greatest distance between the two words, of which 0 is the word itself. */
  final int nearest;

  final int furthest;
  final String message;

  Rule(int nearest, int furthest, String message) {
    this.nearest = nearest;
    this.furthest = furthest;
    this.message = message;
  }

  String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** The others are certain to go wrong on the hardware, and these are likely to. */
  boolean isWarning() {
    return this == CONDITIONAL_IO
        || this == VPM_CONFLICT
        || this == ROTATION
        || this == END_DMA_WAIT;
  }

  /** Tells whether more instructions between the two words mend it. */
  boolean needsDistance() {
    return furthest > 0 && compareTo(END_IO) < 0;
  }

  boolean isBroken(Instruction earlier, Instruction now) {
    return switch (this) {
      case RESERVED -> now.isReserved();
      case PERIPHERALS -> now.peripheralAccesses() > 1;
      case DOUBLE_WRITE -> writesTwice(now);
      case CONDITIONAL_QUEUE ->
          writesConditionally(now, Address.VPM, Address.VPM)
              || writesConditionally(now, Address.TMU0, LAST_ADDRESS);
      case CONDITIONAL_IO ->
          writesConditionally(now, Address.VPM_SETUP, Address.TMU0 - 1)
              || writesConditionally(now, Address.TMU_NO_SWAP, Address.TMU_NO_SWAP)
              || writesConditionally(now, Address.UNIFORM_POINTER, Address.UNIFORM_POINTER);
      case PARTIAL_IO ->
          now.colourMode() > Instruction.FIRST_COLOUR_MODE
              && now.written(Unit.MUL) >= Address.TMU_NO_SWAP;
      case VPM_CONFLICT -> vpmAccesses(now) > 1;
      case ROTATION -> rotatesTooFar(now);
      case READ_AFTER_WRITE ->
          readsResult(earlier, Unit.ADD, now) || readsResult(earlier, Unit.MUL, now);
      case ROTATE_AFTER_WRITE ->
          rotatesResult(earlier, Unit.ADD, now) || rotatesResult(earlier, Unit.MUL, now);
      case SFU_BUSY -> startsSfu(earlier) && (startsSfu(now) || now.loadsR4() || readsR4(now));
      case UNIFORM_POINTER -> earlier.writes(Address.UNIFORM_POINTER) && now.reads(Address.UNIFORM);
      case MULTISAMPLE_MASK ->
          earlier.writes(Address.TILE_DEPTH) && now.read(FILE_A) == Address.MULTISAMPLE_MASK;
      case TMU_NOSWAP ->
          earlier.writes(Address.TMU_NO_SWAP) && now.writesTo(Address.TMU0, LAST_ADDRESS) > 0;
      case BRANCH_DISTANCE -> earlier.isBranch() && now.isBranch();
      case END_IO ->
          earlier.endsThread() && (readsStream(now) || now.writesTo(Address.VPM, Address.DMA) > 0);
      case END_DMA_WAIT ->
          earlier.endsThread() && (now.reads(Address.VPM_SETUP) || now.reads(Address.DMA));
      case END_REGISTER_14 ->
          earlier.endsThread() && (now.reads(CLOBBERED_AT_END) || now.writes(CLOBBERED_AT_END));
      case END_WRITE -> now.endsThread() && now.writesTo(0, Chip.FILE_REGISTERS - 1) > 0;
      case END_DEPTH -> earlier.endsThread() && now.writes(Address.TILE_DEPTH);
    };
  }

  private static boolean isConditional(Instruction instruction, Unit unit) {
    return instruction.condition(unit).compareTo(Condition.ALWAYS) > 0;
  }

  private static boolean writesConditionally(Instruction instruction, int first, int last) {
    for (Unit unit : Unit.ALL) {
      int address = instruction.written(unit);
      if (address >= first && address <= last && isConditional(instruction, unit)) {
        return true;
      }
    }
    return false;
  }

  private static boolean writesTwice(Instruction instruction) {
    int address = instruction.written(Unit.ADD);
    if (address == NONE
        || address != instruction.written(Unit.MUL)
        || (Register.dependsOnFile(address) && address != Address.R5)) {
      return false;
    }
    // Opposite conditions differ in the lowest bit of their codes.
    int difference =
        instruction.condition(Unit.ADD).ordinal() ^ instruction.condition(Unit.MUL).ordinal();
    return difference != 1 || address > Address.R5;
  }

  /** Counts a read and a write of its data as one, and a TMU load as another beside them. */
  private static int vpmAccesses(Instruction instruction) {
    int accesses = instruction.writesTo(Address.VPM_SETUP, Address.DMA);
    accesses += (instruction.reads(Address.VPM) || instruction.writes(Address.VPM)) ? 1 : 0;
    for (int file = FILE_A; file <= FILE_B; file++) {
      int address = instruction.read(file);
      accesses += (address == Address.VPM_SETUP || address == Address.DMA) ? 1 : 0;
    }
    return (accesses > 0 && instruction.loadsFromTmu()) ? accesses + 1 : accesses;
  }

  private static boolean rotatesTooFar(Instruction instruction) {
    int lanes = Math.min(instruction.rotation(), Chip.LANES - instruction.rotation());
    return lanes >= Chip.QUAD
        && instruction.written(Unit.MUL) != NONE
        && Unit.MUL.input(0).get(instruction.word()) >= Unit.INPUT_R4
        && Unit.MUL.input(1).get(instruction.word()) >= Unit.INPUT_R4;
  }

  private static boolean readsResult(Instruction writer, Unit unit, Instruction reader) {
    int address = writer.written(unit);
    return address != NONE
        && address < Chip.FILE_REGISTERS
        && reader.read(writer.target(unit).files()) == address;
  }

  /** With a fixed amount, conditions can leave out the lanes that arrive late. */
  private static boolean rotatesResult(Instruction writer, Unit unit, Instruction reader) {
    int address = writer.written(unit);
    if (reader.rotation() == NONE || address < Address.ACCUMULATOR) {
      return false;
    }
    if (address == Address.R5) {
      return reader.rotation() == 0;
    }
    return address < Address.TMU_NO_SWAP
        && reader.uses(Unit.MUL, address - Address.ACCUMULATOR)
        && (reader.rotation() == 0
            || !(isConditional(writer, unit) || isConditional(reader, Unit.MUL)));
  }

  private static boolean readsStream(Instruction instruction) {
    return instruction.reads(Address.UNIFORM)
        || instruction.reads(Address.VARYING)
        || instruction.reads(Address.VPM);
  }

  private static boolean startsSfu(Instruction instruction) {
    return instruction.writesTo(Address.SFU, Address.TMU0 - 1) > 0;
  }

  private static boolean readsR4(Instruction instruction) {
    return instruction.uses(Unit.ADD, Unit.INPUT_R4) || instruction.uses(Unit.MUL, Unit.INPUT_R4);
  }
}
