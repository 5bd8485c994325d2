package dev.lockstep.mncore2.isa;

import dev.lockstep.core.BitField;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns the fields of one PE word into a {@link Step}. */
final class StepDecoder {
  private static final int[] T_ADDRESSES = {0, 4, 8, 12};
  private static final Step.Access T_ACCESS =
      new Step.Access(Memory.T, Chip.BUS_WORDS, T_ADDRESSES, false, 0);

  private final long[] bits;

  /** One bit for each memory that an operand decoded so far reads. */
  private int memoriesRead;

  StepDecoder(long[] bits) {
    this.bits = bits;
  }

  Step decode() {
    int flow = get(PeFields.FLOW);
    UndefinedField.require(flow != 2, PeFields.FLOW, "a word begins with 00, 01 or 11");
    int waitTag = get(PeFields.WAIT_TAG);
    Step.Mask mask = new Step.Mask(get(PeFields.MASK_ENTRY), isSet(PeFields.MASK_DOUBLE_WIDTH));
    if (flow == Step.Flow.NOP.code()) {
      return new Step(
          Step.Flow.NOP,
          waitTag,
          List.of(),
          List.of(),
          mask,
          null,
          null,
          null,
          null,
          matrixRead(),
          null,
          null,
          null,
          false);
    }
    Step.Alu alu = alu();
    Step.Mau mau = mau();
    Step.MatrixWrite matrixWrite = matrixWrite();
    Step.L1Transfer l1 = l1();
    return new Step(
        flow == Step.Flow.NORMAL.code() ? Step.Flow.NORMAL : Step.Flow.NO_FORWARD,
        waitTag,
        reads(),
        stores(alu != null && alu.op() == AluOp.IMMEDIATE),
        mask,
        isSet(PeFields.FLUSH) ? Unit.ALL.get(get(PeFields.FLUSH_UNIT)) : null,
        alu,
        mau,
        matrixWrite,
        matrixRead(),
        l1,
        l2(),
        darSend(),
        isSet(PeFields.DAR_WRITE));
  }

  private int get(BitField field) {
    return field.get(bits);
  }

  private boolean isSet(BitField field) {
    return field.get(bits) != 0;
  }

  private Precision precision(BitField field) {
    return Precision.ALL.get(get(field));
  }

  private Step.Operand operand(Input input, boolean negated, boolean converted) {
    memoriesRead |= 1 << input.ordinal();
    return new Step.Operand(input, negated, converted);
  }

  private Step.Operand operand(PeFields.MauPort port) {
    return operand(Input.ALL.get(get(port.source())), isSet(port.negate()), isSet(port.convert()));
  }

  private List<Step.Access> reads() {
    List<Step.Access> reads = new ArrayList<>(2);
    for (int code = 0; code < Memory.DATA.size(); code++) {
      if (((memoriesRead >> code) & 1) != 0) {
        reads.add(access(Memory.DATA.get(code), false));
      }
    }
    return reads;
  }

  private List<Step.Store> stores(boolean lm0HoldsImmediate) {
    List<Step.Store> stores = new ArrayList<>(2);
    for (int code = 0; code < Memory.DATA.size(); code++) {
      Memory memory = Memory.DATA.get(code);
      PeFields.Writer fields = PeFields.writer(memory);
      if (isSet(fields.enabled()) && !(memory == Memory.LM0 && lm0HoldsImmediate)) {
        stores.add(store(access(memory, true), Unit.ALL.get(get(fields.unit()))));
      }
    }
    int entry = get(PeFields.FLAGS_ENTRY);
    if (entry != 0) {
      int[] entries = {entry, entry, entry, entry};
      stores.add(
          store(
              new Step.Access(Memory.MASK_REGISTER, 1, entries, false, 0),
              isSet(PeFields.FLAGS_FROM_MAU) ? Unit.MAU : Unit.ALU));
    }
    return stores;
  }

  private Step.Store store(Step.Access access, Unit unit) {
    boolean masked = (get(PeFields.MASK_TARGETS) & PeFields.maskTarget(access.memory())) != 0;
    return new Step.Store(access, unit, masked);
  }

  private Step.Access access(Memory memory, boolean write) {
    if (memory == Memory.T) {
      return T_ACCESS;
    }
    PeFields.Port port = PeFields.port(memory, write);
    int words = 1 << get(port.width());
    UndefinedField.require(words <= Chip.BUS_WORDS, port.width(), "no access has width code 3");
    int[] addresses = new int[Chip.CYCLES];
    for (int cycle = 0; cycle < Chip.CYCLES; cycle++) {
      addresses[cycle] = get(port.addresses().get(cycle));
    }
    if (!memory.isLocal()) {
      return new Step.Access(memory, words, addresses, false, 0);
    }
    boolean adjusted = isSet(PeFields.adjustment(memory).enabled());
    int lastPe = get(PeFields.adjustment(memory).lastPe());
    if (write && !adjusted && lastPe == PeFields.BASE_REGISTER) {
      return new Step.Access(memory.base(), words, addresses, false, 0);
    }
    boolean indirect = memory == Memory.LM0 && isSet(PeFields.LM0_INDIRECT);
    return new Step.Access(memory, words, addresses, indirect, adjusted ? lastPe + 1 : 0);
  }

  private Step.@Nullable Alu alu() {
    int selector = get(PeFields.ALU_Y);
    AluOp op = AluOp.decode(get(PeFields.ALU_OP), selector);
    Precision precision = precision(PeFields.ALU_PRECISION);
    boolean unsigned = isSet(PeFields.ALU_UNSIGNED);
    if (op == AluOp.IMMEDIATE) {
      int value = 0;
      for (BitField part : PeFields.IMMEDIATE) {
        value = (value << part.width()) | get(part);
      }
      return new Step.Alu(op, Precision.SINGLE, unsigned, null, null, value);
    }
    if (op == AluOp.ADD && precision == Precision.PSEUDO_SINGLE) {
      return null;
    }
    Input first = Input.ofAluCode(get(PeFields.ALU_X));
    UndefinedField.require(
        op.hasPrecision(precision),
        PeFields.ALU_PRECISION,
        "the ALU operation has no such precision");
    UndefinedField.require(
        !op.isBlockFloat()
            || selector <= (precision == Precision.HALF ? AluOp.MAX_DROPPED_BITS : 0),
        PeFields.ALU_Y,
        "a block float cannot drop that many bits");
    if (op == AluOp.EXTENDED_BLOCK_FLOAT
        && first == Input.PE_ID
        && unsigned
        && selector == 0
        && !isSet(PeFields.ALU_NARROW_X)) {
      return new Step.Alu(AluOp.ZERO, precision, false, null, null, 0);
    }
    Step.Operand x = operand(first, false, isSet(PeFields.ALU_NARROW_X));
    Step.Operand y =
        op.inputs() == 2
            ? operand(Input.ALL.get(selector), false, isSet(PeFields.ALU_NARROW_Y))
            : null;
    return new Step.Alu(op, precision, unsigned, x, y, op.isBlockFloat() ? selector : 0);
  }

  private Step.@Nullable Mau mau() {
    if (!isSet(PeFields.MAU_ENABLED)) {
      return null;
    }
    boolean matrix = isSet(PeFields.MAU_MATRIX);
    UndefinedField.require(
        matrix || precision(PeFields.MAU_PRECISION) != Precision.PSEUDO_SINGLE,
        PeFields.MAU_PRECISION,
        "only matrix products have pseudo-single precision");
    return new Step.Mau(
        precision(PeFields.MAU_PRECISION),
        operand(PeFields.MAU_A),
        (matrix || isSet(PeFields.MAU_B_IS_ONE)) ? null : operand(PeFields.MAU_B),
        isSet(PeFields.MAU_C_IS_ZERO) ? null : operand(PeFields.MAU_C),
        matrix ? plane(false) : null,
        isSet(PeFields.MAU_SIDE),
        isSet(PeFields.MAU_NARROW));
  }

  private Step.Plane plane(boolean first) {
    return first == isSet(PeFields.MATRIX_PLANES) ? Step.Plane.X : Step.Plane.Y;
  }

  private Step.@Nullable MatrixWrite matrixWrite() {
    if (!isSet(PeFields.MATRIX_WRITE)) {
      return null;
    }
    Precision precision = precision(PeFields.MAU_PRECISION);
    return new Step.MatrixWrite(
        precision,
        operand(PeFields.MAU_B),
        plane(true),
        get(PeFields.MATRIX_INDEX),
        precision == Precision.HALF && isSet(PeFields.MAU_SIDE));
  }

  private Step.MatrixRead matrixRead() {
    boolean besideWrite = isSet(PeFields.MATRIX_WRITE);
    return new Step.MatrixRead(
        precision(PeFields.MAU_PRECISION),
        plane(!besideWrite),
        get(besideWrite ? PeFields.MATRIX_COLUMN : PeFields.MATRIX_INDEX));
  }

  private Step.@Nullable L1Transfer l1() {
    boolean sends = isSet(PeFields.L1_SEND);
    boolean addressed = isSet(PeFields.L1_ADDRESSED);
    if (!sends && !addressed) {
      return null;
    }
    L1Mode mode = L1Mode.ALL.get(get(PeFields.L1_MODE));
    if (sends && mode == L1Mode.PE_BROADCAST) {
      mode = L1Mode.MAB;
    }
    boolean distributes = mode == L1Mode.DISTRIBUTE;
    UndefinedField.require(
        !isSet(PeFields.L1_REDUCE) || (sends && !distributes),
        PeFields.L1_REDUCE,
        "this L1BM transfer cannot reduce");
    boolean doubleWidth = isSet(PeFields.L1_DOUBLE_WIDTH) && !distributes;
    int address = get(PeFields.L1_ADDRESS);
    return new Step.L1Transfer(
        mode,
        distributes ? address & -Chip.PES_PER_L1B : address,
        addressed,
        doubleWidth,
        distributes ? address % Chip.PES_PER_L1B / Chip.PES_PER_MAB : 0,
        sends ? send() : null);
  }

  private Step.Send send() {
    Input source = Input.ALL.get(get(PeFields.L1_SOURCE));
    if (!isSet(PeFields.L1_REDUCE)) {
      return new Step.Send(operand(source, false, false), get(PeFields.L1_MAB), null, false);
    }
    Reduction.Op op = Reduction.Op.decode(PeFields.L1_REDUCTION, get(PeFields.L1_REDUCTION));
    boolean halves = isSet(PeFields.L1_WIDEN);
    boolean narrow = isSet(PeFields.L1_NARROW);
    UndefinedField.require(
        isSet(PeFields.L1_SINGLE) ? !narrow || op.isFloat() : !narrow && !halves,
        PeFields.L1_SINGLE,
        "the reduction has no such precision");
    Precision precision = isSet(PeFields.L1_SINGLE) ? Precision.SINGLE : Precision.DOUBLE;
    return new Step.Send(
        operand(source, false, halves && op.isFloat()),
        0,
        new Reduction(op, (halves && !op.isFloat()) ? Precision.HALF : precision),
        narrow);
  }

  private Step.@Nullable L2Transfer l2() {
    boolean writesL1 = isSet(PeFields.L2_WRITES_L1);
    boolean readsL1 = isSet(PeFields.L2_READS_L1);
    if (!writesL1 && !readsL1) {
      return null;
    }
    L2Form form = L2Form.decode(writesL1, readsL1, get(PeFields.L2_MODE));
    UndefinedField.require(
        !isSet(PeFields.DAR_SEND),
        PeFields.DAR_SEND,
        "`l2bmdars` shares its fields with this transfer");
    Reduction reduction =
        form.reduces()
            ? Reduction.decode(bits, PeFields.L2_REDUCTION, PeFields.L2_PRECISION)
            : null;
    return new Step.L2Transfer(
        form,
        l2Address(),
        (get(PeFields.L2_L1_ADDRESS) * PeFields.L2_L1_ADDRESS_UNIT) & -form.l1Stride(),
        new L1bSet(get(PeFields.L2_SET_MEMBER), get(PeFields.L2_SET_FREE_BITS)),
        reduction);
  }

  private int l2Address() {
    return get(PeFields.L2_ADDRESS) * PeFields.L2_ADDRESS_UNIT;
  }

  private Step.@Nullable DarSend darSend() {
    return isSet(PeFields.DAR_SEND)
        ? new Step.DarSend(
            l2Address(), get(PeFields.DAR_L2B) % Chip.L2BS_PER_GROUP, get(PeFields.DAR_ENTRY))
        : null;
  }
}
