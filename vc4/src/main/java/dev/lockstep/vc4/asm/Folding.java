package dev.lockstep.vc4.asm;

import dev.lockstep.vc4.isa.AddOp;
import dev.lockstep.vc4.isa.Address;
import dev.lockstep.vc4.isa.AluOp;
import dev.lockstep.vc4.isa.Condition;
import dev.lockstep.vc4.isa.Field;
import dev.lockstep.vc4.isa.Instruction;
import dev.lockstep.vc4.isa.MulOp;
import dev.lockstep.vc4.isa.Register;
import dev.lockstep.vc4.isa.Signal;
import dev.lockstep.vc4.isa.SmallImmediate;
import dev.lockstep.vc4.isa.Unit;

/**
 * Turns a lone operation with a known result, such as {@code xor r0, r1, r1} or {@code add r0, 8,
 * 8}, into a load immediate. vc4asm does so to save power.
 */
final class Folding {
  private Folding() {}

  static long apply(long word) {
    Instruction instruction = new Instruction(word);
    Unit unit = Field.ADD_OP.isSet(word) ? Unit.ADD : Unit.MUL;
    AluOp op = instruction.op(unit);
    int input = unit.input(0).get(word);
    if (op == null
        || op.inputs() == 0
        || unit.other().write().get(word) != Address.NOTHING
        || input != unit.input(1).get(word)
        || (Field.PACK.isSet(word) && unit == Unit.MUL)) {
      return word;
    }
    boolean setsFlags = Field.SET_FLAGS.isSet(word);
    boolean zeroes = op == AddOp.XOR || op == AddOp.SUB || (op == MulOp.V8SUBS && !setsFlags);
    int small = SmallImmediate.value(Field.READ_B.get(word));
    boolean computes =
        instruction.signal() == Signal.SMALL_IMMEDIATE
            && input == Unit.INPUT_B
            && !setsFlags
            && !unit.other().op().isSet(word)
            && !Field.PACK.isSet(word)
            && Recipe.isExact(op, small);
    if (!zeroes && !computes) {
      return word;
    }
    boolean plain =
        instruction.signal() == Signal.NONE && Field.READ_B.get(word) == Address.NOTHING;
    if ((plain || computes)
        && Field.READ_A.get(word) == Address.NOTHING
        && !unit.other().op().isSet(word)) {
      return load(instruction, unit, computes ? Recipe.meaning(op).applyAsInt(small, small) : 0);
    }
    // The idle unit's condition does not matter, and this is what vc4asm leaves there.
    return unit == Unit.ADD ? Field.MUL_CONDITION.with(word, Condition.ALWAYS.ordinal()) : word;
  }

  private static long load(Instruction instruction, Unit unit, int value) {
    Register target = instruction.target(unit);
    boolean swaps = Register.dependsOnFile(target.address()) && target.allows(Register.FILE_B);
    Draft draft = new Draft(Signal.LOAD_IMMEDIATE);
    draft.set(Field.IMMEDIATE, value);
    draft.set(Field.ADD_WRITE, target.address());
    draft.set(Field.WRITE_SWAP, swaps ? 1 : 0);
    draft.set(Field.ADD_CONDITION, instruction.condition(unit).ordinal());
    draft.set(Field.PACK, Field.PACK.get(instruction.word()));
    draft.set(Field.SET_FLAGS, Field.SET_FLAGS.get(instruction.word()));
    return draft.word;
  }
}
