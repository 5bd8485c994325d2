package dev.lockstep.vc4.emu;

import static dev.lockstep.vc4.isa.Chip.LANES;
import static dev.lockstep.vc4.isa.Unit.INPUT_A;
import static dev.lockstep.vc4.isa.Unit.INPUT_B;
import static dev.lockstep.vc4.isa.Unit.INPUT_R4;

import dev.lockstep.vc4.arith.Operation;
import dev.lockstep.vc4.arith.Packing;
import dev.lockstep.vc4.emu.Share.Work;
import dev.lockstep.vc4.isa.AddOp;
import dev.lockstep.vc4.isa.Address;
import dev.lockstep.vc4.isa.AluOp;
import dev.lockstep.vc4.isa.BranchCondition;
import dev.lockstep.vc4.isa.Chip;
import dev.lockstep.vc4.isa.Condition;
import dev.lockstep.vc4.isa.Field;
import dev.lockstep.vc4.isa.Instruction;
import dev.lockstep.vc4.isa.LoadMode;
import dev.lockstep.vc4.isa.MulOp;
import dev.lockstep.vc4.isa.Signal;
import dev.lockstep.vc4.isa.Unit;
import java.util.Arrays;

/** Turns a machine word into the actions that both the interpreter and translated code run. */
final class Decoder {

  private final long word;
  private final Instruction instruction;
  private final Plan plan = new Plan();

  private Decoder(long word) {
    this.word = word;
    instruction = new Instruction(word);
  }

  /**
   * Decodes the word at an address. One that cannot run fails only when it is reached.
   *
   * @param lands whether it is the last delay slot of a branch
   */
  static Decoded decode(long word, int address, boolean lands) {
    Decoder decoder = new Decoder(word);
    if (lands) {
      decoder.plan.add(qpu -> qpu.landing = qpu.target);
    }
    try {
      switch (Signal.of(word)) {
        case BRANCH -> decoder.branch(address + Chip.LINK_DISTANCE);
        case LOAD_IMMEDIATE -> decoder.loadImmediate();
        default -> decoder.arithmetic();
      }
    } catch (Fault fault) {
      return Decoded.failing(word, fault);
    }
    return decoder.plan.finish(word);
  }

  private void branch(int link) {
    int code = Field.BRANCH_CONDITION.get(word);
    if (code >= BranchCondition.SUFFIXES.size() && code != BranchCondition.ALWAYS) {
      throw Fault.unsupported("branches on the reserved condition " + code);
    }
    When when = code == BranchCondition.ALWAYS ? When.ALWAYS : When.flagIs(code / 4, code % 2 == 0);
    int fewest = code % 4 < 2 ? When.ALL_LANES : 1;
    int base = Field.IMMEDIATE.get(word) + (Field.BRANCH_RELATIVE.isSet(word) ? link : 0);
    int register =
        Field.BRANCH_ADDS_REGISTER.isSet(word)
            ? Slot.file(false, Field.BRANCH_REGISTER.get(word))
            : Slot.ZERO;
    plan.add(qpu -> qpu.branch(when.lanes(qpu) >= fewest, base + qpu.vectors[register][LANES - 1]));
    Share add =
        Share.linking(plan, word, Unit.ADD, Slot.READ_A).settingFlags(Field.SET_FLAGS.isSet(word));
    Share mul = Share.linking(plan, word, Unit.MUL, Slot.READ_A);
    if (!add.isIdle() || !mul.isIdle()) {
      plan.add(qpu -> qpu.fill(Slot.READ_A, link));
      Share.plan(add, mul);
    }
  }

  private void loadImmediate() {
    LoadMode mode = LoadMode.ofCode(Field.LOAD_MODE.get(word));
    if (mode == null) {
      throw Fault.unsupported(
          "loads an immediate in the reserved mode " + Field.LOAD_MODE.get(word));
    }
    int bits = Field.IMMEDIATE.get(word);
    int[] vector = new int[LANES];
    Arrays.setAll(vector, lane -> mode.lane(bits, lane));
    if (mode == LoadMode.SEMAPHORE) {
      int number = Field.SEMAPHORE.get(word);
      boolean acquires = Field.SEMAPHORE_ACQUIRE.isSet(word);
      plan.addAccess(
          new Wait.Semaphore(number, acquires),
          qpu -> {
            qpu.shared.semaphores[number] += acquires ? -1 : 1;
            qpu.report(Observer.Access.SEMAPHORE, number);
          });
    }
    Work work = Work.move(Slot.READ_A);
    Share add = Share.of(plan, word, Unit.ADD, work).settingFlags(Field.SET_FLAGS.isSet(word));
    Share mul = Share.of(plan, word, Unit.MUL, work);
    if (!add.isIdle() || !mul.isIdle()) {
      plan.add(qpu -> System.arraycopy(vector, 0, qpu.vectors[Slot.READ_A], 0, LANES));
      Share.plan(add, mul);
    }
  }

  private void arithmetic() {
    AddOp addOp = AddOp.ofCode(Field.ADD_OP.get(word));
    if (addOp == null) {
      throw Fault.unsupported("runs the reserved ADD operation " + Field.ADD_OP.get(word));
    }
    MulOp mulOp = MulOp.ALL.get(Field.MUL_OP.get(word));
    int[] inputs = inputs(addOp, mulOp);
    boolean setsFlags = Field.SET_FLAGS.isSet(word);
    Share.plan(
        add(addOp, inputs).settingFlags(setsFlags),
        mul(mulOp, inputs).settingFlags(setsFlags && addOp == AddOp.NOP));
    signal();
  }

  private Share add(AddOp op, int[] inputs) {
    if (op == AddOp.NOP) {
      long idle = Field.ADD_CONDITION.with(word, Condition.NEVER.ordinal());
      return Share.of(plan, idle, Unit.ADD, Work.move(Slot.ZERO));
    }
    int x = inputs[Field.ADD_X.get(word)];
    int y = inputs[Field.ADD_Y.get(word)];
    Work work =
        (op == AddOp.OR && x == y)
            ? Work.move(x)
            : new Work(Operation.of(op), x, y, op.givesFloat());
    Share share = Share.of(plan, word, Unit.ADD, work);
    return (op == AddOp.ADD || op == AddOp.SUB) ? share.overflowing(op) : share;
  }

  private Share mul(MulOp op, int[] inputs) {
    if (op == MulOp.NOP) {
      Share share = Share.of(plan, word, Unit.MUL, Work.move(Slot.MUL_RESULT));
      if (!share.isIdle() || (Field.SET_FLAGS.isSet(word) && !Field.ADD_OP.isSet(word))) {
        plan.add(new Action.Echo(Slot.MUL_RESULT, Slot.LAST_MUL));
      }
      return share;
    }
    int x = inputs[Field.MUL_X.get(word)];
    int y = inputs[Field.MUL_Y.get(word)];
    Work work =
        (op == MulOp.V8MIN && x == y)
            ? Work.move(x)
            : new Work(Operation.of(op), x, y, op.givesFloat());
    return Share.of(plan, word, Unit.MUL, work).latching().rotating(instruction.rotation());
  }

  /** Plans the reads and unpacking, and returns the slot of each of the eight inputs. */
  private int[] inputs(AddOp addOp, MulOp mulOp) {
    int[] slots = new int[INPUT_B + 1];
    Arrays.setAll(slots, input -> Slot.R0 + input);
    int addressA = Field.READ_A.get(word);
    int addressB = Field.READ_B.get(word);
    slots[INPUT_A] = read(addressA, false, isUsed(INPUT_A));
    if (Signal.of(word) == Signal.SMALL_IMMEDIATE) {
      slots[INPUT_B] = latch(Slot.LAST_B, Slot.SMALL_IMMEDIATES + addressB);
    } else if (addressB == addressA && Ports.isInBothFiles(addressB)) {
      slots[INPUT_B] = latch(Slot.LAST_B, slots[INPUT_A]);
    } else {
      slots[INPUT_B] = read(addressB, true, isUsed(INPUT_B));
    }
    int unpacked = Field.PACK_MUL.isSet(word) ? INPUT_R4 : INPUT_A;
    if (Field.UNPACK.isSet(word) && isUsed(unpacked)) {
      boolean toFloat =
          unpacked == INPUT_R4 || readsAsFloat(addOp, unpacked) || readsAsFloat(mulOp, unpacked);
      Operation unpack = Packing.unpack(Field.UNPACK.get(word), toFloat);
      plan.compute(unpack, Slot.UNPACKED, slots[unpacked], slots[unpacked], When.ALWAYS);
      slots[unpacked] = Slot.UNPACKED;
    }
    return slots;
  }

  private boolean isUsed(int input) {
    return instruction.uses(Unit.ADD, input) || instruction.uses(Unit.MUL, input);
  }

  private boolean readsAsFloat(AluOp op, int input) {
    return op.readsFloats() && instruction.uses(op.unit(), input);
  }

  private int read(int address, boolean fileB, boolean isUsed) {
    int last = fileB ? Slot.LAST_B : Slot.LAST_A;
    if (address == Address.NOTHING) {
      int slot = fileB ? Slot.READ_B : Slot.READ_A;
      if (isUsed) {
        plan.add(new Action.Echo(slot, last));
      }
      return slot;
    }
    boolean inFile = address < Chip.FILE_REGISTERS;
    return latch(last, inFile ? Slot.file(fileB, address) : Ports.read(plan, address, fileB));
  }

  private int latch(int latch, int slot) {
    plan.add(new Action.Latch(latch, slot));
    return slot;
  }

  private void signal() {
    Signal signal = Signal.of(word);
    switch (signal) {
      case LOAD_TMU0, LOAD_TMU1 -> {
        int unit = signal == Signal.LOAD_TMU0 ? 0 : 1;
        plan.addAccess(new Wait.TmuQueue(unit, true), qpu -> qpu.tmus[unit].load(qpu));
      }
      case BREAKPOINT ->
          throw new Fault(
              "breakpoint",
              "reaches a breakpoint",
              word == 0 ? "the word is all zero, so it may have run into data" : null);
      case LOAD_COVERAGE, LOAD_COLOUR, LOAD_COLOUR_AND_END, LOAD_ALPHA_MASK ->
          throw Fault.unsupported("signals " + signal.mnemonic() + ", which serves only graphics");
      // A user program has one thread and no scoreboard, and Block sees to a thread's end.
      default -> {}
    }
  }
}
