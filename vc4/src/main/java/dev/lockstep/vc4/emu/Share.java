package dev.lockstep.vc4.emu;

import dev.lockstep.vc4.arith.Operation;
import dev.lockstep.vc4.arith.Packing;
import dev.lockstep.vc4.isa.AddOp;
import dev.lockstep.vc4.isa.Address;
import dev.lockstep.vc4.isa.Chip;
import dev.lockstep.vc4.isa.Condition;
import dev.lockstep.vc4.isa.Field;
import dev.lockstep.vc4.isa.Instruction;
import dev.lockstep.vc4.isa.Register;
import dev.lockstep.vc4.isa.Unit;
import org.jspecify.annotations.Nullable;

/**
 * The share of the ADD or the MUL unit in one instruction, from its inputs to its target.
 *
 * <p>Both units read before either writes. A result still goes straight to its register unless the
 * other unit would see that, and a move computes nothing.
 */
final class Share {
  /** An operation with the slots of its inputs. */
  record Work(Operation operation, int x, int y, boolean givesFloat) {
    static Work move(int slot) {
      return new Work(Operation.MOVE, slot, slot, false);
    }

    boolean isMove() {
      return operation.name().equals(Operation.MOVE.name());
    }
  }

  private final Plan plan;
  private final Work work;
  private final Unit unit;
  private final int address;
  private final boolean fileB;
  private final boolean packsColour;
  private final int pack;

  /** Null if the condition is never. */
  private final @Nullable When when;

  private boolean setsFlags;
  private boolean latches;
  private @Nullable AddOp sum;
  private int rotation = Instruction.NONE;
  private int result;

  private Share(Plan plan, long word, Unit unit, Work work, @Nullable When when, int pack) {
    this.plan = plan;
    this.work = work;
    this.unit = unit;
    this.when = when;
    Register target = new Instruction(word).target(unit);
    address = when == null ? Address.NOTHING : target.address();
    fileB = target.files() == Register.FILE_B;
    packsColour = Field.PACK_MUL.isSet(word);
    boolean packs = packsColour ? unit == Unit.MUL : !fileB && address < Chip.FILE_REGISTERS;
    this.pack = (packs && address != Address.NOTHING) ? pack : 0;
  }

  static Share of(Plan plan, long word, Unit unit, Work work) {
    Condition condition = new Instruction(word).condition(unit);
    When when = condition == Condition.NEVER ? null : When.of(condition);
    int pack =
        Field.PACK_MUL.isSet(word) ? new Instruction(word).colourMode() : Field.PACK.get(word);
    return new Share(plan, word, unit, work, when, pack);
  }

  /** A branch has no conditions or packing of its own: it links if it is taken. */
  static Share linking(Plan plan, long word, Unit unit, int link) {
    return new Share(plan, word, unit, Work.move(link), When.TAKEN, 0);
  }

  Share settingFlags(boolean sets) {
    setsFlags = sets && when != null;
    return this;
  }

  /** Makes the result the one that a later MUL nop repeats. */
  Share latching() {
    latches = true;
    return this;
  }

  /** Lets packing see the overflow of an integer addition or subtraction. */
  Share overflowing(AddOp op) {
    sum = op;
    return this;
  }

  /** Rotates the result as {@link Instruction#rotation} says. */
  Share rotating(int lanes) {
    rotation = lanes;
    return this;
  }

  boolean isIdle() {
    return address == Address.NOTHING && !setsFlags && !latches;
  }

  /** Plans both units, in an order in which neither disturbs the other. */
  static void plan(Share add, Share mul) {
    boolean mulFirst = add.disturbs(mul) && !mul.disturbs(add) && add.written() != mul.written();
    Share first = mulFirst ? mul : add;
    Share second = mulFirst ? add : mul;
    if (first.disturbs(second)) {
      first.evaluate(false, second.written());
      second.evaluate(first.written() != second.written(), Slot.NONE);
      first.deliver();
    } else {
      first.evaluate(true, Slot.NONE);
      first.deliver();
      second.evaluate(true, Slot.NONE);
    }
    second.deliver();
    Share flagging = add.setsFlags ? add : mul;
    When lanes = flagging.when;
    if (flagging.setsFlags && lanes != null) {
      flagging.plan.add(qpu -> qpu.setFlags(lanes.lanes(qpu)));
    }
  }

  /** Returns the register that it writes like memory, or none. */
  private int register() {
    if (address < Chip.FILE_REGISTERS) {
      return Slot.file(fileB, address);
    }
    return address < Address.TMU_NO_SWAP ? Slot.R0 + address - Address.ACCUMULATOR : Slot.NONE;
  }

  /** Returns the register that its write changes, or none. */
  private int written() {
    boolean isSpecial = address >= Address.SFU && address < Address.TMU0;
    return isSpecial ? Slot.R4 : address == Address.R5 ? Slot.R5 : register();
  }

  private boolean disturbs(Share other) {
    int slot = written();
    return !other.isIdle()
        && (slot == other.work.x()
            || slot == other.work.y()
            || (slot == Slot.R5 && other.rotation == 0));
  }

  /**
   * Plans the result and its flags.
   *
   * @param mayWrite whether the result may go to its register already
   * @param doomed a slot that changes before the result is delivered
   */
  private void evaluate(boolean mayWrite, int doomed) {
    if (isIdle()) {
      return;
    }
    int own = unit == Unit.MUL ? Slot.MUL_RESULT : Slot.ADD_RESULT;
    int x = work.x();
    int y = work.y();
    if (address == Address.NOTHING && !latches && Slot.isConstant(x) && Slot.isConstant(y)) {
      foldFlags();
      return;
    }
    if (setsFlags) {
      Loops loops = Loops.of(work.operation());
      plan.add(qpu -> qpu.carries = loops.carries(qpu.vectors[x], qpu.vectors[y]));
    }
    boolean isDirect =
        mayWrite && pack == 0 && register() != Slot.NONE && (rotation < 0 || register() != x);
    When lanes = (isDirect && when != null) ? when : When.ALWAYS;
    result = isDirect ? register() : own;
    if (rotation >= 0) {
      rotate(lanes);
    } else if (!work.isMove()) {
      plan.compute(work.operation(), result, x, y, lanes);
    } else if (isDirect || x == doomed || x == written()) {
      plan.move(result, x, lanes);
    } else {
      result = x;
    }
    int slot = result;
    if (setsFlags) {
      plan.add(qpu -> qpu.zerosAndSigns = Qpu.test(qpu.vectors[slot]));
    }
    if (latches) {
      plan.add(new Action.Latch(Slot.LAST_MUL, slot));
    }
    if (pack != 0) {
      narrow(own);
    }
  }

  /** Programs choose lanes by testing the lane's number, which gives the same flags every time. */
  private void foldFlags() {
    Loops loops = Loops.of(work.operation());
    int[] x = Slot.initial(work.x());
    int[] y = Slot.initial(work.y());
    int carries = loops.carries(x, y);
    loops.all(x, x, y);
    long zerosAndSigns = Qpu.test(x);
    plan.add(
        qpu -> {
          qpu.carries = carries;
          qpu.zerosAndSigns = zerosAndSigns;
        });
  }

  /** Only inputs from r0 to r3 reach other quads. */
  private void rotate(When lanes) {
    int to = result;
    int from = work.isMove() ? work.x() : Slot.SCRATCH;
    if (!work.isMove()) {
      plan.compute(work.operation(), from, work.x(), work.y(), When.ALWAYS);
    }
    boolean isFull =
        Math.min(work.x(), work.y()) >= Slot.R0 && Math.max(work.x(), work.y()) < Slot.R4;
    int within = (isFull ? Chip.LANES : Chip.QUAD) - 1;
    int amount = rotation;
    plan.add(
        qpu ->
            qpu.rotate(
                to,
                from,
                amount == 0 ? qpu.vectors[Slot.R5][0] : amount,
                within,
                lanes.lanes(qpu)));
  }

  private void narrow(int to) {
    if (packsColour && !Packing.isColour(pack)) {
      throw Fault.unsupported("packs the MUL result in the reserved mode " + pack);
    }
    if (sum != null) {
      plan.compute(Packing.narrowSum(pack, sum), to, work.x(), work.y(), When.ALWAYS);
    } else {
      Operation narrowing =
          packsColour ? Packing.colour() : Packing.narrow(pack, work.givesFloat());
      plan.compute(narrowing, to, result, result, When.ALWAYS);
    }
    result = to;
  }

  private void deliver() {
    if (when == null || address == Address.NOTHING) {
      return;
    }
    if (register() == Slot.NONE) {
      if (pack != 0) {
        plan.compute(Packing.insert(pack), result, result, Slot.ZERO, When.ALWAYS);
      }
      Ports.write(plan, address, fileB, result, when);
    } else if (pack != 0) {
      plan.compute(Packing.insert(pack), register(), result, register(), when);
    } else {
      plan.move(register(), result, when);
    }
  }
}
