package dev.lockstep.vc4.isa;

/** Clears the bits of a word that change nothing, which each assembler fills in its own way. */
public final class NormalForm {
  private NormalForm() {}

  /** Words with the same normal form do the same. The reverse need not hold. */
  public static long of(long word) {
    Instruction instruction = new Instruction(word);
    long normal = word;
    boolean packsFileA =
        !instruction.isBranch() && Field.PACK.isSet(word) && !Field.PACK_MUL.isSet(word);
    if (!packsFileA
        && !Register.dependsOnFile(Field.ADD_WRITE.get(word))
        && !Register.dependsOnFile(Field.MUL_WRITE.get(word))) {
      normal = Field.WRITE_SWAP.with(normal, 0);
    }
    if (instruction.isBranch()) {
      if (!Field.BRANCH_ADDS_REGISTER.isSet(word)) {
        normal = Field.BRANCH_REGISTER.with(normal, Field.SET_FLAGS.get(word));
      }
      return Field.PACK_MUL.with(Field.UNPACK.with(normal, 0), 0);
    }
    for (Unit unit : Unit.ALL) {
      boolean setsFlags = Field.SET_FLAGS.isSet(word) && unit == instruction.flagSource();
      if (unit.write().get(word) == Address.NOTHING && !setsFlags) {
        normal = unit.condition().with(normal, Condition.NEVER.ordinal());
      }
      AluOp op = instruction.isAlu() ? instruction.op(unit) : null;
      for (int i = op == null ? 2 : op.inputs(); i < 2; i++) {
        normal = unit.input(i).with(normal, 0);
      }
    }
    if (instruction.colourMode() != 0) {
      return Field.PACK.with(normal, instruction.colourMode());
    }
    boolean packs = Field.PACK.isSet(word) || (instruction.isAlu() && Field.UNPACK.isSet(word));
    return packs ? normal : Field.PACK_MUL.with(normal, 0);
  }
}
