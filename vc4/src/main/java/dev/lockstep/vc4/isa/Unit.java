package dev.lockstep.vc4.isa;

import java.util.List;

/** The two arithmetic units, each with its fields of an instruction. */
public enum Unit {
  ADD(Field.ADD_OP, Field.ADD_CONDITION, Field.ADD_WRITE, Field.ADD_X, Field.ADD_Y),
  MUL(Field.MUL_OP, Field.MUL_CONDITION, Field.MUL_WRITE, Field.MUL_X, Field.MUL_Y);

  public static final List<Unit> ALL = List.of(values());

  /** The codes of an input: those below are r0 to r3. */
  public static final int INPUT_R4 = 4;

  public static final int INPUT_R5 = 5;
  public static final int INPUT_A = 6;
  public static final int INPUT_B = 7;

  private final Field op;
  private final Field condition;
  private final Field write;
  private final Field x;
  private final Field y;

  Unit(Field op, Field condition, Field write, Field x, Field y) {
    this.op = op;
    this.condition = condition;
    this.write = write;
    this.x = x;
    this.y = y;
  }

  public Field op() {
    return op;
  }

  public Field condition() {
    return condition;
  }

  public Field write() {
    return write;
  }

  /** Returns the field of the first (0) or second (1) input. */
  public Field input(int index) {
    return index == 0 ? x : y;
  }

  public Unit other() {
    return this == ADD ? MUL : ADD;
  }
}
