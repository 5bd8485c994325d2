package dev.lockstep.vc4.emu;

import static dev.lockstep.vc4.isa.Chip.LANES;

import dev.lockstep.core.Scalar;
import dev.lockstep.core.Span;
import dev.lockstep.core.Traceable.Cell;
import dev.lockstep.core.Traceable.Operand;
import dev.lockstep.core.Traceable.Write;
import dev.lockstep.vc4.isa.AddOp;
import dev.lockstep.vc4.isa.Address;
import dev.lockstep.vc4.isa.AluOp;
import dev.lockstep.vc4.isa.Chip;
import dev.lockstep.vc4.isa.Condition;
import dev.lockstep.vc4.isa.Field;
import dev.lockstep.vc4.isa.Instruction;
import dev.lockstep.vc4.isa.Register;
import dev.lockstep.vc4.isa.Signal;
import dev.lockstep.vc4.isa.Unit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Works out whether one instruction writes a cell, and from what. Most of that shows in the word
 * and the state before it. The TMUs and DMA report the addresses that only the run can tell.
 */
final class Lineage {
  private static final List<String> SPECIAL = List.of("recip", "recipsqrt", "exp", "log");

  private final Qpu qpu;
  private final Instruction instruction;
  private final Cell cell;
  private final State state;
  private final int lane;
  private final List<Operand> operands = new ArrayList<>();

  /** What writes the cell, or null while nothing is known to. */
  private @Nullable String action;

  /** Takes a QPU that is about to run the instruction. */
  Lineage(Qpu qpu, Instruction instruction, Cell cell) {
    this.qpu = qpu;
    this.instruction = instruction;
    this.cell = cell;
    state = State.valueOf(cell.space());
    lane = cell.address() % LANES;
    if (state == State.SEMAPHORES) {
      countSemaphore();
    } else if (state == State.VPM || cell.unit() == qpu.number) {
      Unit.ALL.forEach(this::follow);
      loadLookup();
    }
  }

  /** Tells what was found, once the instruction has run. */
  Optional<Write> write(Supplier<Span> span) {
    boolean idleBranch = instruction.isBranch() && When.TAKEN.lanes(qpu) == 0;
    return (action == null || idleBranch)
        ? Optional.empty()
        : Optional.of(new Write(span.get(), action, List.copyOf(operands)));
  }

  /** A TMU has read memory for the place in its queue that begins at an address. */
  void lookedUp(int unit, int place, int[] addresses) {
    if (state == State.TMU && cell.unit() == qpu.number && cell.address() == place + lane) {
      action = "TMU" + unit + " lookup";
      operands.addFirst(new Operand("memory", inMemory(addresses[lane]), null));
    }
  }

  /** DMA moves a word, or a part of one. */
  void transferred(int address, int vpmWord, boolean stores) {
    Cell far = inMemory(address);
    Cell near = new Cell(State.VPM.name(), 0, vpmWord);
    if (cell.equals(stores ? far : near)) {
      action = stores ? "DMA store" : "DMA load";
      operands.add(new Operand("source", stores ? near : far, null));
    }
  }

  private void countSemaphore() {
    if (instruction.isSemaphore() && Field.SEMAPHORE.get(instruction.word()) == cell.address()) {
      action = Field.SEMAPHORE_ACQUIRE.isSet(instruction.word()) ? "acquire" : "release";
      operands.add(new Operand("count", cell, Scalar.UINT32));
    }
  }

  private void loadLookup() {
    if (instruction.loadsFromTmu() && isVector(State.R, Unit.INPUT_R4)) {
      int unit = instruction.signal() == Signal.LOAD_TMU0 ? 0 : 1;
      action = instruction.signal().mnemonic();
      operands.clear();
      operands.add(new Operand("lookup", own(State.TMU, qpu.tmus[unit].oldest(lane)), null));
    }
  }

  private boolean isVector(State space, int number) {
    return state == space && cell.address() / LANES == number;
  }

  /** Looks at where a unit's result goes. */
  private void follow(Unit unit) {
    int address = instruction.written(unit);
    boolean fileB = instruction.target(unit).allows(Register.FILE_B);
    int special = address - Address.SFU;
    if (state == State.FLAGS) {
      if (Field.SET_FLAGS.isSet(instruction.word()) && instruction.flagSource() == unit) {
        compute(unit, lane, lane, "flags of ");
      }
    } else if (address == Address.VPM && state == State.VPM) {
      IntStream.range(0, LANES)
          .filter(source -> qpu.vpm.nextWord(source, true) == cell.address())
          .forEach(source -> compute(unit, source, source, ""));
    } else if (address == Address.R5 && isVector(State.R, Unit.INPUT_R5)) {
      compute(unit, lane, fileB ? 0 : lane & -Chip.QUAD, "");
    } else if (special >= 0 && special < SPECIAL.size() && isVector(State.R, Unit.INPUT_R4)) {
      compute(unit, lane, lane, "SFU " + SPECIAL.get(special) + " of ");
    } else if (state == State.TMU && (address == Address.TMU0 || address == Address.TMU1)) {
      addInputs(unit, lane, "address");
    } else if (isRegister(address, fileB)) {
      compute(unit, lane, lane, "");
    }
  }

  private boolean isRegister(int address, boolean fileB) {
    return address < Chip.FILE_REGISTERS
        ? isVector(fileB ? State.B : State.A, address)
        : address < Address.TMU_NO_SWAP && isVector(State.R, address - Address.ACCUMULATOR);
  }

  /** Notes a lane of a unit's result as the source, if the condition holds in the lane written. */
  private void compute(Unit unit, int written, int source, String prefix) {
    Condition condition = instruction.condition(unit);
    When when = When.of(condition);
    AluOp op = instruction.isAlu() ? instruction.op(unit) : null;
    if (condition == Condition.NEVER
        || op == AddOp.NOP
        || ((when.lanes(qpu) >> written) & 1) == 0) {
      return;
    }
    String plain = instruction.isBranch() ? "link" : "ldi";
    String name = op == null ? plain : op.toString().toLowerCase(Locale.ROOT);
    action = prefix + unit + " " + (instruction.copies(unit) ? "mov" : name);
    addInputs(unit, source, null);
    if (!when.isAlways()) {
      operands.add(new Operand("condition", own(State.FLAGS, when.flag() * LANES + written), null));
    }
  }

  private void addInputs(Unit unit, int resultLane, @Nullable String role) {
    AluOp op = instruction.isAlu() ? instruction.op(unit) : null;
    if (op == null) {
      return;
    }
    boolean copies = instruction.copies(unit);
    Scalar type = op.readsFloats() ? Scalar.FLOAT32 : Scalar.INT32;
    for (int i = 0; i < (copies ? 1 : op.inputs()); i++) {
      Cell source = input(unit.input(i).get(instruction.word()), beforeRotation(unit, resultLane));
      if (source != null) {
        String name = copies ? "source" : List.of("x", "y").get(i);
        operands.add(
            new Operand(
                role == null ? name : role, source, (copies && role == null) ? null : type));
      }
    }
  }

  private int beforeRotation(Unit unit, int resultLane) {
    int rotation = instruction.rotation();
    if (unit == Unit.ADD || rotation == Instruction.NONE) {
      return resultLane;
    }
    int highest =
        Math.max(Field.MUL_X.get(instruction.word()), Field.MUL_Y.get(instruction.word()));
    int within = (highest < Unit.INPUT_R4 ? LANES : Chip.QUAD) - 1;
    int amount = rotation == 0 ? qpu.vectors[Slot.R5][0] : rotation;
    return (resultLane & ~within) | ((resultLane - amount) & within);
  }

  /** Returns the cell behind a lane of an input, or null for a constant. */
  private @Nullable Cell input(int input, int from) {
    if (input < Unit.INPUT_A) {
      return own(State.R, input * LANES + from);
    }
    boolean fileA = input == Unit.INPUT_A;
    int address = instruction.read(fileA ? Register.FILE_A : Register.FILE_B);
    if (address >= 0 && address < Chip.FILE_REGISTERS) {
      return own(fileA ? State.A : State.B, address * LANES + from);
    }
    return switch (address) {
      case Address.UNIFORM -> inMemory(qpu.uniformPointer);
      case Address.VPM -> new Cell(State.VPM.name(), 0, qpu.vpm.nextWord(from, false));
      default -> null;
    };
  }

  private Cell own(State space, int address) {
    return new Cell(space.name(), qpu.number, address);
  }

  private static Cell inMemory(int address) {
    return new Cell(State.MEMORY.name(), 0, Memory.physical(address) / Integer.BYTES);
  }
}
