package dev.lockstep.mncore2.emu;

import dev.lockstep.mncore2.arith.AluLanes;
import dev.lockstep.mncore2.arith.LaneOp;
import dev.lockstep.mncore2.isa.AluOp;
import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.Input;
import dev.lockstep.mncore2.isa.Precision;
import dev.lockstep.mncore2.isa.Step;

/** The ALUs of one L2B. */
final class AluUnit {
  private static final int VARIANTS = Precision.ALL.size() * 4;
  private static final LazyTable<Kernel> KERNELS = new LazyTable<>(AluOp.ALL.size() * VARIANTS);

  private final Rows rows;
  private final BlockFloatUnit blockFloats;

  AluUnit(Rows rows) {
    this.rows = rows;
    this.blockFloats = new BlockFloatUnit(rows);
  }

  /** Applies an input's {@code r}. */
  Bus condition(Step.Alu alu, Step.Operand operand, Bus bus) {
    if (!operand.converted()) {
      return bus;
    }
    if (alu.precision() != Precision.HALF) {
      throw new Fault("rounded-input", "the ALU takes `r` on an input of type h or s only");
    }
    return Conversions.narrow(rows, bus);
  }

  /** Runs an operation that has no inputs. */
  Bus constant(Step.Alu alu) {
    Row[] words = Bus.filled(alu.op() == AluOp.ZERO ? rows.zero() : rows.constant(alu.constant()));
    for (int i = 1; alu.unsigned() && i < Bus.SIZE; i += 2) {
      words[i] = rows.zero();
    }
    return new Bus(words);
  }

  Bus value(Step.Alu alu, Bus x, Bus y) {
    AluOp op = alu.op();
    if (op == AluOp.PASSA) {
      return x;
    }
    if (op == AluOp.TO_NEXT_PE || op == AluOp.TO_PREVIOUS_PE) {
      return rotate(x, op == AluOp.TO_NEXT_PE ? 1 : Chip.PES_PER_MAB - 1);
    }
    if (op.isBlockFloat()) {
      return blockFloats.convert(alu, x);
    }
    return kernel(alu, false).apply(rows, x, y);
  }

  /** Returns the flags in the upper long word, with each lane all ones or zero. */
  Bus flags(Step.Alu alu, Bus x, Bus y) {
    return kernel(alu, true).apply(rows, x, y);
  }

  private static Kernel kernel(Step.Alu alu, boolean flags) {
    AluOp op = alu.op();
    boolean bitwise = op == AluOp.AND || op == AluOp.OR || op == AluOp.XOR || op == AluOp.NOT;
    Precision precision = (bitwise && !flags) ? Precision.SINGLE : alu.precision();
    int index =
        op.ordinal() * VARIANTS
            + precision.ordinal() * 4
            + (alu.unsigned() ? 2 : 0)
            + (flags ? 1 : 0);
    Kernel kernel = KERNELS.get(index);
    if (kernel != null) {
      return kernel;
    }
    LaneOp lane =
        flags
            ? AluLanes.flag(op, precision, alu.unsigned())
            : AluLanes.value(op, precision, alu.unsigned());
    return KERNELS.put(index, new Kernel(precision.bits(), lane));
  }

  /** Moves the upper long word to the PE that is {@code distance} further on in the MAB. */
  private Bus rotate(Bus x, int distance) {
    Row[] moved = Bus.filled(rows.zero());
    for (int i = 0; i < Bus.SIZE; i++) {
      Row row = x.words[i];
      if (i % Chip.BUS_WORDS >= 2) {
        continue;
      }
      moved[i] = row;
      if ((row.shape & Shape.PE) != 0) {
        moved[i] = rows.make(row.shape);
        int split = row.lanes.length / Chip.PES_PER_MAB * distance;
        System.arraycopy(row.lanes, 0, moved[i].lanes, split, row.lanes.length - split);
        System.arraycopy(row.lanes, row.lanes.length - split, moved[i].lanes, 0, split);
      }
    }
    return new Bus(moved).inheriting(x);
  }

  /** Returns one of the inputs that tell a PE where it is, repeated in every lane. */
  Bus fixedInput(Input input, Precision precision, int l2b) {
    int shape =
        switch (input) {
          case L1B_ID -> Shape.L1B;
          case MAB_ID -> Shape.MAB;
          case SUB_PE_ID -> Shape.PE;
          case PE_ID -> Shape.MAB | Shape.PE;
          default -> Shape.UNIFORM;
        };
    Row high = rows.make(shape);
    Row low = rows.make(shape);
    long lowestBits = Long.divideUnsigned(-1, -1L >>> -precision.bits());
    for (int lane = 0; lane < low.lanes.length; lane++) {
      // Levels that the shape lacks count as 0.
      int number =
          Shape.l1b(shape, lane)
              + Shape.mab(shape, lane) * Shape.pes(shape)
              + Shape.pe(shape, lane);
      long value =
          input == Input.MSB ? 1L << (precision.bits() - 1) : input == Input.L2B_ID ? l2b : number;
      high.lanes[lane] = (int) ((value * lowestBits) >>> Integer.SIZE);
      low.lanes[lane] = (int) (value * lowestBits);
    }
    Row[] words = Bus.filled(rows.settle(high));
    Row lowWord = rows.settle(low);
    for (int i = 1; i < Bus.SIZE; i += 2) {
      words[i] = lowWord;
    }
    return new Bus(words);
  }
}
