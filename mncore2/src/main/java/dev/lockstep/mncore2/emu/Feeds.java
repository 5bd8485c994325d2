package dev.lockstep.mncore2.emu;

import dev.lockstep.core.Scalar;
import dev.lockstep.mncore2.isa.AluOp;
import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.Input;
import dev.lockstep.mncore2.isa.MauOp;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.mncore2.isa.Precision;
import dev.lockstep.mncore2.isa.Step;
import dev.lockstep.mncore2.isa.Unit;
import org.jspecify.annotations.Nullable;

/**
 * Says which cells one word of a unit's result is made from, in one PE and cycle. PEs are numbered
 * over the whole chip.
 */
final class Feeds {
  private static final int LONG_WORD = 2;
  private static final int PES = Chip.PES_PER_MAB;
  private static final int MABS = Chip.MABS_PER_L1B;

  private final Lineage lineage;
  private final Block block;
  private final Step step;

  Feeds(Lineage lineage, Block block, Step step) {
    this.lineage = lineage;
    this.block = block;
    this.step = step;
  }

  String action(Unit unit) {
    return switch (unit) {
      case ALU -> "ALU " + (step.alu() == null ? "idle" : step.alu().op().mnemonic());
      case MAU -> "MAU " + (step.mau() == null ? "idle" : MauOp.of(step.mau()).mnemonic());
      case L1BM -> step.l1() == null ? "no L1BM transfer" : step.l1().mode().mnemonic();
      case MATRIX_READ -> "matrix read";
    };
  }

  void result(Unit unit, int pe, int cycle, int word) {
    if (unit == Unit.ALU && step.alu() != null) {
      alu(step.alu(), pe, cycle, word);
    } else if (unit == Unit.MAU && step.mau() != null) {
      mau(step.mau(), pe, cycle, word);
    } else if (unit == Unit.L1BM && step.l1() != null) {
      received(step.l1(), pe, cycle, word);
    } else if (unit == Unit.MATRIX_READ) {
      column(step.matrixRead(), pe, cycle, word);
    }
    if (step.flushed() == unit) {
      mask(pe, cycle);
    }
  }

  void mask(int pe, int cycle) {
    if (!step.mask().isFixed()) {
      lineage.add("mask", State.MASK, pe, step.mask().entry() * Chip.CYCLES + cycle, null);
    }
  }

  /** Adds what moves an access away from the address in the word. */
  void addressing(Step.Access access, int pe, int cycle) {
    if (access.indirect()) {
      lineage.add("index", State.T, pe, Bus.index(cycle, 1), Scalar.INT32);
    }
    Memory memory = access.memory();
    if (memory.isLocal() && block.memories.cells(memory.base()).get(0).valueIn(pe) != 0) {
      lineage.add("base", State.of(memory.base()), pe, 0, Scalar.INT32);
    }
  }

  private void alu(Step.Alu alu, int pe, int cycle, int word) {
    AluOp op = alu.op();
    Step.Operand x = alu.x();
    boolean rotates = op == AluOp.TO_NEXT_PE || op == AluOp.TO_PREVIOUS_PE;
    if (x == null || (word >= LONG_WORD && (x.converted() || rotates))) {
      return;
    }
    if (op.isBlockFloat()) {
      for (int sharing = pe & -PES; sharing < (pe & -PES) + PES; sharing++) {
        aluInput("block", alu, x, sharing, cycle, word & -LONG_WORD);
        aluInput("block", alu, x, sharing, cycle, word | 1);
      }
      return;
    }
    int back = op == AluOp.TO_NEXT_PE ? 1 : rotates ? -1 : 0;
    aluInput("x", alu, x, (pe & -PES) | ((pe - back) & (PES - 1)), cycle, word);
    if (alu.y() != null && word < LONG_WORD) {
      aluInput("y", alu, alu.y(), pe, cycle, word);
    }
  }

  private void aluInput(
      String role, Step.Alu alu, Step.Operand operand, int pe, int cycle, int word) {
    AluOp.Types types = alu.op().types();
    int bits = alu.precision().bits();
    if (operand.converted()) {
      input(role, operand, pe, cycle, 2 * word, Scalar.FLOAT32);
      input(role, operand, pe, cycle, 2 * word + 1, Scalar.FLOAT32);
    } else if (alu.op() == AluOp.PASSA || types == AluOp.Types.NONE) {
      input(role, operand, pe, cycle, word, null);
    } else {
      Scalar type =
          types == AluOp.Types.INTEGER
              ? Scalar.integer(!alu.unsigned(), bits)
              : Lineage.type(true, bits);
      input(role, operand, pe, cycle, word, type);
    }
  }

  private void mau(Step.Mau mau, int pe, int cycle, int word) {
    Precision precision = mau.precision();
    int resultBits = MauUnit.resultFormat(mau).bits();
    int end = Math.min(MauUnit.results(mau), Math.ceilDiv((word + 1) * Integer.SIZE, resultBits));
    for (int element = word * Integer.SIZE / resultBits; element < end; element++) {
      if (mau.plane() != null) {
        product(mau, mau.plane(), pe, cycle, element);
      } else {
        element("a", mau.a(), factorBits(mau.a(), precision), pe, cycle, element);
      }
      if (mau.b() != null) {
        element("b", mau.b(), factorBits(mau.b(), precision), pe, cycle, element);
      }
      if (mau.c() != null) {
        int bits = Math.max(Integer.SIZE, precision.bits());
        element("c", mau.c(), mau.c().converted() ? bits / 2 : bits, pe, cycle, element);
      }
    }
  }

  private void product(Step.Mau mau, Step.Plane plane, int pe, int cycle, int element) {
    Precision precision = mau.precision();
    int row = pe % PES * MauUnit.results(mau) + element;
    for (int i = 0; i < PES * LONG_WORD && MauUnit.multiplies(mau, pe % PES); i++) {
      int from = (pe & -PES) + i / LONG_WORD;
      factor("vector", mau.a(), precision, from, cycle, i % LONG_WORD);
      int word = precision == Precision.DOUBLE ? 0 : i % LONG_WORD;
      lineage.add(
          "matrix",
          State.MATRIX,
          from,
          MatrixRegister.address(plane, precision, row, word),
          Lineage.type(true, precision.bits()));
    }
  }

  private static int factorBits(Step.Operand factor, Precision precision) {
    int converted = precision == Precision.HALF ? Integer.SIZE : precision.bits() / 2;
    return factor.converted() ? converted : precision.bits();
  }

  /** Adds what one word of a factor holds after its conversion. */
  void factor(String role, Step.Operand factor, Precision precision, int pe, int cycle, int word) {
    int end = Math.ceilDiv((word + 1) * Integer.SIZE, precision.bits());
    for (int element = word * Integer.SIZE / precision.bits(); element < end; element++) {
      element(role, factor, factorBits(factor, precision), pe, cycle, element);
    }
  }

  private void element(
      String role, Step.Operand operand, int bits, int pe, int cycle, int element) {
    input(role, operand, pe, cycle, element * bits / Integer.SIZE, Lineage.type(true, bits));
  }

  /** Adds one word of an input. A value of 64 bits is named by its first word. */
  private void input(
      String role, Step.Operand operand, int pe, int cycle, int word, @Nullable Scalar type) {
    Input input = operand.input();
    int first = (type != null && type.bits() == Long.SIZE) ? word & -LONG_WORD : word;
    String name = operand.negated() ? "-" + role : role;
    if (input.isForward() && first < Chip.BUS_WORDS) {
      lineage.add(
          name,
          State.FORWARD,
          pe,
          input.unit().ordinal() * Bus.SIZE + Bus.index(cycle, first),
          type);
    } else if (input.isMemory() && first < step.read(input.memory()).words()) {
      Step.Access access = step.read(input.memory());
      boolean fits = type == null || type.bits() <= access.words() * Integer.SIZE;
      lineage.add(
          name,
          State.of(input.memory()),
          pe,
          block.memories.address(access, cycle, pe) + first,
          fits ? type : null);
      addressing(access, pe, cycle);
    }
  }

  /** Returns a PE's place within a cycle of an L1BM transfer whose MABs are turned. */
  static int l1Offset(Step.L1Transfer transfer, int pe, int rotation) {
    return transfer
        .mode()
        .offset((pe / PES + rotation) & (MABS - 1), pe % PES, transfer.doubleWidth());
  }

  /** Returns the PE that has the same place as another in some MAB of its L1B. */
  private static int inMab(int pe, int mab) {
    return (pe & -Chip.PES_PER_L1B) + (mab & (MABS - 1)) * PES + pe % PES;
  }

  private void received(Step.L1Transfer transfer, int pe, int cycle, int word) {
    if (transfer.send() != null) {
      int sender = inMab(pe, pe / PES + block.l1.turnaroundRotation());
      lineage.add(
          "turnaround",
          State.FORWARD,
          sender,
          Unit.ALL.size() * Bus.SIZE + Bus.index(cycle, word),
          null);
    } else if (word < L1Unit.words(transfer)) {
      int address =
          L1Unit.address(transfer, cycle, word) + l1Offset(transfer, pe, transfer.rotation());
      lineage.add(
          word % 2 == 0 ? "upper half" : "lower half",
          State.L1BM,
          pe / Chip.PES_PER_L1B,
          address,
          null);
    }
  }

  /** Adds what a PE's place gets when the PEs send: one MAB's word, or those that are reduced. */
  void sent(Step.L1Transfer transfer, Step.Send send, int pe, int cycle, int word) {
    int run = transfer.mode().sharingMabs();
    boolean widens = send.source().converted();
    Scalar type = widens ? Scalar.FLOAT16 : Lineage.typeOf(send.reduction());
    int count = send.narrow() ? 2 : 1;
    for (int mab = 0; mab < run && word < L1Unit.words(transfer); mab++) {
      for (int i = 0; i < count && (send.reduction() != null || mab == send.mab() % run); i++) {
        int source = (word * count + i) / (widens ? 2 : 1);
        input("sent", send.source(), inMab(pe, ((pe / PES) & -run) + mab), cycle, source, type);
      }
    }
  }

  /** A PE gets its own rows of a column, from the PE that holds that column. */
  private void column(Step.MatrixRead read, int pe, int cycle, int word) {
    Precision precision = read.precision();
    int size = precision.matrixSize();
    int rows = size / PES;
    if (precision == Precision.HALF) {
      int pair = (read.column() / 2 + cycle) % (size / 2);
      matrixWord(read, pe, pe % PES * rows + word % 2 * 2, pair);
      matrixWord(read, pe, pe % PES * rows + word % 2 * 2 + 1, pair);
    } else if (word < LONG_WORD) {
      int column = (read.column() + cycle) % size;
      boolean doubles = precision == Precision.DOUBLE;
      matrixWord(
          read, pe, pe % PES * rows + (doubles ? 0 : word), doubles ? 2 * column + word : column);
    }
  }

  private void matrixWord(Step.MatrixRead read, int pe, int row, int wordInRow) {
    int address = MatrixRegister.address(read.plane(), read.precision(), row, wordInRow % 2);
    lineage.add("matrix", State.MATRIX, (pe & -PES) + wordInRow / 2, address, null);
  }
}
