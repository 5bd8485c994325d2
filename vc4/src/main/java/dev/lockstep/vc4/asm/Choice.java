package dev.lockstep.vc4.asm;

import dev.lockstep.vc4.asm.Mnemonic.Kind;
import dev.lockstep.vc4.asm.Value.Int;
import dev.lockstep.vc4.asm.Value.Numeric;
import dev.lockstep.vc4.asm.Value.Reg;
import dev.lockstep.vc4.isa.AddOp;
import dev.lockstep.vc4.isa.AluOp;
import dev.lockstep.vc4.isa.MulOp;
import dev.lockstep.vc4.isa.Unit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One way to carry out an operation on a unit.
 *
 * @param x the first input, or null if any will do so long as both are the same
 */
record Choice(
    Operation operation,
    AluOp op,
    @Nullable Value x,
    @Nullable Value y,
    @Nullable Packing packing) {
  private static final List<AluOp> COPIES =
      List.of(AddOp.OR, MulOp.V8MIN, AddOp.AND, AddOp.MIN, AddOp.MAX, MulOp.V8MAX);
  private static final List<AluOp> ZEROES =
      List.of(AddOp.XOR, MulOp.V8SUBS, AddOp.SUB, AddOp.V8SUBS);
  private static final List<AluOp> SHIFTS = List.of(AddOp.SHL, AddOp.SHR, AddOp.ASR, AddOp.ROR);

  /**
   * Returns the ways for an operation, the preferred one first.
   *
   * @param withTwins whether to add what gives the same on the other unit when inputs are equal
   */
  static List<Choice> of(Operation operation, boolean withTwins) {
    List<Choice> choices = new ArrayList<>(2);
    if (operation.kind() == Kind.MOVE && operation.x() instanceof Numeric constant) {
      addConstants(operation, constant.bits(), choices);
      return choices;
    }
    for (AluOp op : operation.mnemonic().ops()) {
      choices.add(plain(operation, op));
    }
    AluOp only = operation.mnemonic().ops().getFirst();
    if (withTwins
        && operation.kind() == Kind.ALU
        && choices.size() == 1
        && isSame(operation.x(), operation.y())) {

      List<AluOp> twins = COPIES.contains(only) ? COPIES : ZEROES;
      if (twins.contains(only)) {
        choices.add(plain(operation, twins.get(only.unit().other().ordinal())));
      }
    }
    return choices;
  }

  private static boolean isSame(Value x, Value y) {
    return (x instanceof Reg a && y instanceof Reg b)
        ? a.register().address() == b.register().address()
            && a.register().access() == b.register().access()
        : x instanceof Numeric m && y instanceof Numeric n && m.bits() == n.bits();
  }

  private static Choice plain(Operation operation, AluOp op) {
    Value x = operation.x();
    Value y = operation.y();
    Packing packing = operation.suffixes().packing();
    if (operation.kind() == Kind.NOP) {
      return new Choice(operation, op, null, null, packing);
    }
    if (operation.kind() == Kind.MOVE && op == AddOp.OR && convertsFloats(operation)) {
      return new Choice(operation, AddOp.FMIN, x, y, packing);
    }
    if (y instanceof Int(long count) && SHIFTS.contains(op)) {
      return new Choice(operation, op, x, new Int(((int) count << 27) >> 27), packing);
    }
    if (y instanceof Int(long amount) && amount == 16 && (op == AddOp.ADD || op == AddOp.SUB)) {
      return new Choice(
          operation, op == AddOp.ADD ? AddOp.SUB : AddOp.ADD, x, new Int(-16), packing);
    }
    return new Choice(operation, op, x, y, packing);
  }

  /** File A packs and unpacks floats only for a float operation. */
  private static boolean convertsFloats(Operation move) {
    Packing pack = move.suffixes().packing();
    if (pack != null && pack.isHalf() && pack.type() == Packing.Type.FLOAT) {
      return true;
    }
    if (!(move.x() instanceof Reg source) || !source.register().isCellOfA()) {
      return false;
    }
    Packing unpack = source.unpacking() != null ? source.unpacking() : move.suffixes().unpacking();
    return unpack != null && unpack.type() == Packing.Type.FLOAT;
  }

  private static void addConstants(Operation move, int bits, List<Choice> choices) {
    Packing packing = move.suffixes().packing();
    for (int i = 0; bits == 0 && i < Unit.ALL.size(); i++) {
      if (move.mnemonic().runsOn(ZEROES.get(i).unit())) {
        choices.add(new Choice(move, ZEROES.get(i), null, null, packing));
      }
    }
    for (Recipe recipe : bits == 0 ? List.<Recipe>of() : Recipe.of(bits)) {
      // After a float operation, file A would pack the constant as a half float.
      boolean fits =
          recipe.packing() == null
              ? packing == null
                  || !packing.isHalf()
                  || packing.type() == Packing.Type.FLOAT
                  || !recipe.op().givesFloat()
              : packing == null && !move.suffixes().setsFlags();
      if (fits && move.mnemonic().runsOn(recipe.op().unit())) {
        Int input = new Int(recipe.input());
        choices.add(
            new Choice(
                move, recipe.op(), input, input, packing != null ? packing : recipe.packing()));
      }
    }
  }

  /** Tells whether it makes a constant as another choice does, on either unit. */
  boolean isTwinOf(Choice other) {
    return Objects.equals(x, other.x)
        && (x == null
            || op.name().equals(other.op.name())
            || (COPIES.contains(op) && COPIES.contains(other.op)));
  }

  Unit unit() {
    return op.unit();
  }
}
