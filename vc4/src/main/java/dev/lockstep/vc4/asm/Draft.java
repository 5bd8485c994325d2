package dev.lockstep.vc4.asm;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.vc4.isa.Address;
import dev.lockstep.vc4.isa.AluOp;
import dev.lockstep.vc4.isa.Condition;
import dev.lockstep.vc4.isa.Field;
import dev.lockstep.vc4.isa.Register;
import dev.lockstep.vc4.isa.Signal;
import dev.lockstep.vc4.isa.Unit;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A word in the making, with the fields that all three formats share: targets, conditions and
 * packing. A step that conflicts with an earlier one throws, and the draft is then thrown away.
 */
final class Draft {
  long word;
  List<Diagnostic> warnings = List.of();

  private boolean swapIsFixed;
  private boolean packSideIsFixed;

  Draft(Signal signal) {
    word = Field.SIGNAL.with(0, signal.ordinal());
    set(Field.ADD_WRITE, Address.NOTHING);
    set(Field.MUL_WRITE, Address.NOTHING);
  }

  void set(Field field, int value) {
    word = field.with(word, value);
  }

  void warn(Operation operation, String rule, String message) {
    warnings = new ArrayList<>(warnings);
    warnings.add(Diagnostic.warning(operation.span(), rule, message));
  }

  static InputException conflict(Operation operation, String rule, String message) {
    return Mistake.at(operation.span(), rule, message);
  }

  void target(Operation operation, Unit unit) {
    Register target = operation.target().register();
    set(unit.write(), target.address());
    if (target.files() != Register.EITHER_FILE) {
      boolean swap = target.allows(Register.FILE_A) == (unit == Unit.MUL);
      if (swapIsFixed && swap != Field.WRITE_SWAP.isSet(word)) {
        throw conflict(operation, "write-port", "both results go to the same register file");
      }
      swapIsFixed = true;
      set(Field.WRITE_SWAP, swap ? 1 : 0);
    }
  }

  void swapIfFree() {
    if (!swapIsFixed) {
      set(Field.WRITE_SWAP, 1);
    }
  }

  /** Sets all that concerns a unit's result. */
  void result(Operation operation, AluOp op, @Nullable Packing packing) {
    Unit unit = op.unit();
    Suffixes suffixes = operation.suffixes();
    target(operation, unit);
    Condition condition = suffixes.condition() == null ? Condition.ALWAYS : suffixes.condition();
    boolean matters = suffixes.setsFlags() || unit.write().get(word) != Address.NOTHING;
    set(unit.condition(), matters ? condition.ordinal() : Condition.NEVER.ordinal());
    if (suffixes.setsFlags()) {
      set(Field.SET_FLAGS, 1);
    }
    if (packing != null && (packing.part() != 0 || packing.saturates())) {
      pack(operation, op, packing);
    }
  }

  private void pack(Operation operation, AluOp op, Packing packing) {
    boolean bytes = packing.part() >= Packing.REPLICATED;
    boolean colour = bytes && packing.type() == Packing.Type.FLOAT;
    if (operation.target().register().isCellOfA() && !colour) {
      if (!bytes && !packing.type().admits(op.givesFloat())) {
        throw conflict(
            operation,
            "pack",
            op.givesFloat()
                ? "a float result cannot be packed as an integer"
                : "an integer result cannot be packed as a float");
      }
      packSide(operation, false);
      setPack(operation, packing.part() + (packing.saturates() ? Packing.SATURATED : 0));
    } else if (op.unit() == Unit.MUL && bytes && packing.type() != Packing.Type.INTEGER) {
      packSide(operation, true);
      setPack(operation, packing.part());
    } else {
      throw conflict(
          operation,
          "pack",
          colour
              ? "only the MUL unit packs floats into bytes"
              : "this pack mode needs a target from ra0 to ra31");
    }
  }

  private void setPack(Operation operation, int code) {
    if (Field.PACK.isSet(word)) {
      throw conflict(operation, "pack", "only one result of a word can be packed");
    }
    set(Field.PACK, code);
  }

  /** One bit chooses between file A on one side, and r4 and the MUL result on the other. */
  void packSide(Operation operation, boolean mul) {
    if (packSideIsFixed && mul != Field.PACK_MUL.isSet(word)) {
      throw conflict(
          operation,
          "pack",
          "a word packs and unpacks either file A, or r4 and the MUL result, but not both");
    }
    packSideIsFixed = true;
    set(Field.PACK_MUL, mul ? 1 : 0);
  }

  /** Checks that the flags come from the operation that asks for them. */
  void flags(@Nullable Operation add, @Nullable Operation mul) {
    if (mul == null || !mul.suffixes().setsFlags()) {
      return;
    }
    if (add == null) {
      set(Field.ADD_CONDITION, Condition.ALWAYS.ordinal());
    } else if (add.kind() != Mnemonic.Kind.NOP) {
      throw conflict(mul, "flags", "the MUL unit sets the flags only while the ADD unit is idle");
    }
  }
}
