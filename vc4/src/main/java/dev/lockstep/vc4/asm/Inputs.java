package dev.lockstep.vc4.asm;

import static dev.lockstep.vc4.asm.Draft.conflict;
import static dev.lockstep.vc4.isa.Instruction.NONE;

import dev.lockstep.vc4.asm.Value.Numeric;
import dev.lockstep.vc4.asm.Value.Reg;
import dev.lockstep.vc4.isa.Address;
import dev.lockstep.vc4.isa.Field;
import dev.lockstep.vc4.isa.Instruction;
import dev.lockstep.vc4.isa.Register;
import dev.lockstep.vc4.isa.Signal;
import dev.lockstep.vc4.isa.SmallImmediate;
import dev.lockstep.vc4.isa.Unit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Shares out what an ALU word can read: one address of file A, and one of file B or else a small
 * immediate, a rotation or both. It unpacks one source.
 */
final class Inputs {
  private static final String PORT_B_IS_TAKEN =
      "a small immediate or a rotation takes the place of a read from file B";

  private final Draft draft;
  private int addressA = NONE;
  private int addressB = NONE;
  private int small = NONE;
  private @Nullable Operation usesSmall;

  private Inputs(Draft draft) {
    this.draft = draft;
  }

  /** Fills in the inputs of up to two choices, and those of the plain reads among the others. */
  static void route(Draft draft, List<Choice> choices, List<Operation> others) {
    Inputs inputs = new Inputs(draft);
    for (Choice choice : choices) {
      inputs.rotate(choice);
    }
    // Registers that either file can read wait until the others have their ports.
    inputs.routeAll(choices, others, false);
    inputs.routeAll(choices, others, true);
    if (choices.size() > 1 && inputs.addressA == NONE && inputs.addressB != NONE) {
      inputs.moveToIdlePort(choices.getFirst());
    }
    for (Choice choice : choices) {
      inputs.unpack(choice);
    }
    if (Field.UNPACK.isSet(draft.word)) {
      inputs.checkUnpacking(choices);
    }
    draft.set(Field.READ_A, inputs.addressA == NONE ? Address.NOTHING : inputs.addressA);
    draft.set(Field.READ_B, inputs.addressB == NONE ? Address.NOTHING : inputs.addressB);
    if (inputs.usesSmall != null) {
      if (Signal.of(draft.word) != Signal.NONE) {
        throw conflict(
            inputs.usesSmall, "signal", "a signal cannot go with a small immediate or a rotation");
      }
      draft.set(Field.SIGNAL, Signal.SMALL_IMMEDIATE.ordinal());
      draft.set(Field.READ_B, inputs.small);
    }
  }

  private void routeAll(List<Choice> choices, List<Operation> others, boolean flexible) {
    for (Choice choice : choices) {
      for (int i = 0; i < 2 && choice.op().inputs() > 0; i++) {
        Value source = i == 0 ? choice.x() : choice.y();
        if (isFlexible(source) == flexible) {
          draft.set(choice.unit().input(i), input(choice.operation(), source));
        }
      }
    }
    for (Operation other : others) {
      if (other.kind() == Mnemonic.Kind.READ
          && isFlexible(other.x()) == flexible
          && input(other, other.x()) < Unit.INPUT_A) {
        throw conflict(other, "register", "`read` takes no accumulator");
      }
    }
  }

  /** Any two equal inputs give zero. These are the ones that vc4asm picks. */
  private void moveToIdlePort(Choice zero) {
    for (int i = 0; i < zero.op().inputs() && zero.x() == null; i++) {
      draft.set(zero.unit().input(i), Unit.INPUT_A);
    }
  }

  private static boolean isFlexible(@Nullable Value source) {
    return source instanceof Reg reg && reg.register().files() == Register.EITHER_FILE;
  }

  private int input(Operation operation, @Nullable Value source) {
    if (source instanceof Numeric number) {
      int code = SmallImmediate.codeOf(number.bits());
      if (code < 0) {
        throw conflict(
            operation,
            "immediate",
            "0x"
                + Integer.toHexString(number.bits())
                + " is no small immediate (-16 to 15, or a float power of two from 1/256 to 128): move it to a register first");
      }
      claimSmall(operation, code);
    }
    if (!(source instanceof Reg reg)) {
      return Unit.INPUT_B;
    }
    Register register = reg.register();
    int address = register.address();
    if (register.accumulator() >= 0) {
      return register.accumulator();
    }
    if (register.allows(Register.FILE_A) && (addressA == NONE || addressA == address)) {
      addressA = address;
      return Unit.INPUT_A;
    }
    if (register.allows(Register.FILE_B)
        && small == NONE
        && (addressB == NONE || addressB == address)) {
      addressB = address;
      return Unit.INPUT_B;
    }
    boolean displaced = register.allows(Register.FILE_B) && small != NONE;
    throw conflict(
        operation,
        "read-port",
        displaced
            ? PORT_B_IS_TAKEN
            : "a word reads one register of file A and one of file B, so it cannot also read "
                + register.name());
  }

  private void claimSmall(Operation operation, int code) {
    if (addressB != NONE) {
      throw conflict(operation, "read-port", PORT_B_IS_TAKEN);
    }
    if (small != NONE && SmallImmediate.value(small) != SmallImmediate.value(code)) {
      throw conflict(
          operation, "immediate", "a word has room for only one small immediate or rotation");
    }
    small = Math.max(small, code);
    usesSmall = operation;
  }

  private static int rotation(@Nullable Value source) {
    return source instanceof Reg reg ? reg.rotation() : 0;
  }

  /** Sources other than r0 to r3 move only within their group of four lanes. */
  private static boolean staysInQuad(@Nullable Value source) {
    int accumulator = source instanceof Reg reg ? reg.register().accumulator() : NONE;
    return accumulator == NONE || accumulator >= Unit.INPUT_R4;
  }

  private static boolean agrees(@Nullable Value source, int amount) {
    int own = rotation(source);
    boolean byR5 = own == Reg.BY_R5 || amount == Reg.BY_R5;
    return own == amount || (!byR5 && staysInQuad(source) && (own - amount) % 4 == 0);
  }

  private void rotate(Choice choice) {
    Operation operation = choice.operation();
    int x = rotation(choice.x());
    int y = rotation(choice.y());
    int ofSources = (x == 0 || (y != 0 && staysInQuad(choice.x()))) ? y : x;
    // `r0 << 1` as a target sends each lane up, as `r0 >> 1` does as a source.
    int ofTarget = operation.target().rotation();
    int amount = ofTarget == 0 ? ofSources : ofTarget == Reg.BY_R5 ? ofTarget : -ofTarget & 15;
    if (amount == 0) {
      return;
    }
    if (choice.unit() != Unit.MUL) {
      throw conflict(operation, "rotation", "only the MUL unit can rotate");
    }
    for (int i = 0; i < 2 && ofSources != 0; i++) {
      Value source = i == 0 ? choice.x() : choice.y();
      if (rotation(source) != 0 && !agrees(source, amount)) {
        throw conflict(operation, "rotation", "a word has room for only one rotation");
      }
      if (source instanceof Reg reg) {
        warnOfRotation(operation, reg, amount);
      }
    }
    claimSmall(operation, SmallImmediate.ROTATION + (amount & 15));
  }

  private void warnOfRotation(Operation operation, Reg source, int amount) {
    int own = source.rotation();
    if (!agrees(source, amount)) {
      draft.warn(operation, "rotation", "the result is rotated, so both sources are");
    } else if (own != 0 && source.register().accumulator() == Unit.INPUT_R5) {
      draft.warn(operation, "rotation", "rotating r5 changes nothing: its groups of four are even");
    } else if (staysInQuad(source) && own > 3 && own < 13) {
      draft.warn(operation, "rotation", "only r0 to r3 rotate beyond their group of four lanes");
    }
  }

  /** Returns a source's unpack mode, from its own suffix or from that of the mnemonic. */
  private static @Nullable Packing unpacking(Choice choice, @Nullable Value source) {
    if (!(source instanceof Reg reg)) {
      return null;
    }
    Packing shared = choice.operation().suffixes().unpacking();
    Packing mode =
        (reg.unpacking() == null && shared != null && canUnpack(choice, reg, shared))
            ? shared
            : reg.unpacking();
    return (mode == null || mode.part() == 0) ? null : mode;
  }

  private static boolean canUnpack(Choice choice, Reg source, Packing mode) {
    boolean r4 = source.register().accumulator() == Unit.INPUT_R4;
    return (r4 || source.register().isCellOfA())
        && (!mode.converts() || mode.type().admits(r4 || choice.op().readsFloats()));
  }

  private void unpack(Choice choice) {
    Operation operation = choice.operation();
    boolean applied = false;
    for (int i = 0; i < 2; i++) {
      Value source = i == 0 ? choice.x() : choice.y();
      Packing mode = unpacking(choice, source);
      if (mode == null || !(source instanceof Reg reg)) {
        continue;
      }
      if (!canUnpack(choice, reg, mode)) {
        throw conflict(
            operation,
            "unpack",
            "only r4 (to floats) and ra0 to ra31 (to the type that the operation reads) can be unpacked");
      }
      if (Field.UNPACK.isSet(draft.word) && Field.UNPACK.get(draft.word) != mode.part()) {
        throw conflict(operation, "unpack", "a word has room for only one unpack mode");
      }
      draft.packSide(operation, !reg.register().isCellOfA());
      draft.set(Field.UNPACK, mode.part());
      applied = true;
    }
    Packing shared = operation.suffixes().unpacking();
    if (shared != null && shared.part() != 0 && !applied) {
      draft.warn(operation, "unpack", "none of the sources can be unpacked in this way");
    }
  }

  /** Unpacking acts on the port, so on all that read it, and gives floats if one of them wants. */
  private void checkUnpacking(List<Choice> choices) {
    int port = Field.PACK_MUL.isSet(draft.word) ? Unit.INPUT_R4 : Unit.INPUT_A;
    Choice reader = null;
    for (Choice choice : choices) {
      if (!new Instruction(draft.word).uses(choice.unit(), port)) {
        continue;
      }
      Operation operation = choice.operation();
      Packing x = unpacking(choice, choice.x());
      Packing y = unpacking(choice, choice.y());
      Packing mode = x != null ? x : y;
      if (mode == null) {
        throw conflict(operation, "unpack", "the other operation's unpack mode would act here too");
      }
      if ((x == null || y == null)
          && choice.unit().input(x == null ? 0 : 1).get(draft.word) == port) {
        draft.warn(operation, "unpack", "the unpack mode acts on both sources");
      }
      if (reader != null
          && port == Unit.INPUT_A
          && mode.converts()
          && reader.op().readsFloats() != choice.op().readsFloats()) {
        throw conflict(
            operation, "unpack", "file A cannot be unpacked to integers and to floats at once");
      }
      reader = choice;
    }
  }
}
