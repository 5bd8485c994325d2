package dev.lockstep.vc4.emu;

import dev.lockstep.vc4.arith.Operation;
import dev.lockstep.vc4.isa.AddOp;
import dev.lockstep.vc4.isa.Field;
import dev.lockstep.vc4.isa.Instruction;
import dev.lockstep.vc4.isa.MulOp;
import dev.lockstep.vc4.isa.SmallImmediate;
import dev.lockstep.vc4.isa.Unit;
import java.util.function.IntBinaryOperator;
import java.util.stream.IntStream;

/**
 * ALU words on registers, without any of the emulator's planning: read everything, work out both
 * results, then write.
 */
final class PlainQpu {
  /** Files A and B, then r0 to r5. */
  final int[][] registers = new int[70][16];

  /** Z, N and C. */
  final boolean[][] flags = new boolean[3][16];

  private record Outcome(int[] values, boolean[] carries, boolean[] writes) {}

  void run(long word) {
    Instruction instruction = new Instruction(word);
    Outcome[] outcomes = {work(instruction, Unit.ADD), work(instruction, Unit.MUL)};
    for (Unit unit : Unit.ALL) {
      write(word, unit, outcomes[unit.ordinal()]);
    }
    Outcome flagged = outcomes[Field.ADD_OP.isSet(word) ? 0 : 1];
    for (int lane = 0; lane < 16 && Field.SET_FLAGS.isSet(word); lane++) {
      if (flagged.writes()[lane]) {
        flags[0][lane] = flagged.values()[lane] == 0;
        flags[1][lane] = flagged.values()[lane] < 0;
        flags[2][lane] = flagged.carries()[lane];
      }
    }
  }

  private int[] input(long word, int input) {
    int b = Field.READ_B.get(word);
    if (input == Unit.INPUT_B && Field.SIGNAL.get(word) == 13) {
      return IntStream.range(0, 16).map(_ -> SmallImmediate.value(b)).toArray();
    }
    int a = Field.READ_A.get(word);
    if (input == Unit.INPUT_A && a == 38) {
      return IntStream.range(0, 16).toArray();
    }
    return registers[input == Unit.INPUT_A ? a : input == Unit.INPUT_B ? 32 + b : 64 + input];
  }

  private Outcome work(Instruction instruction, Unit unit) {
    long word = instruction.word();
    Operation operation =
        instruction.op(unit) instanceof AddOp add
            ? Operation.of(add)
            : Operation.of(MulOp.ALL.get(Field.MUL_OP.get(word)));
    int first = unit.input(0).get(word);
    int second = unit.input(1).get(word);
    int[] x = input(word, first);
    int[] y = input(word, second);
    int rotation = unit == Unit.MUL ? instruction.rotation() : -1;
    int amount = rotation == 0 ? registers[69][0] : Math.max(rotation, 0);
    int group = first < 4 && second < 4 ? 16 : 4;
    int condition = unit.op().isSet(word) ? unit.condition().get(word) : 0;
    IntBinaryOperator carry = operation.carry();
    Outcome outcome = new Outcome(new int[16], new boolean[16], new boolean[16]);
    for (int lane = 0; lane < 16; lane++) {
      int from = lane / group * group + Math.floorMod(lane - amount, group);
      outcome.values()[lane] = operation.result().applyAsInt(x[from], y[from]);
      outcome.carries()[lane] = carry != null && carry.applyAsInt(x[lane], y[lane]) == 1;
      outcome.writes()[lane] =
          condition < 2 ? condition == 1 : flags[condition / 2 - 1][lane] == (condition % 2 == 0);
    }
    return outcome;
  }

  private void write(long word, Unit unit, Outcome outcome) {
    int address = unit.write().get(word);
    boolean fileB = (unit == Unit.MUL) != Field.WRITE_SWAP.isSet(word);
    for (int lane = 0; lane < 16 && address != 39; lane++) {
      int from = address != 37 ? lane : fileB ? 0 : lane & 12;
      if (outcome.writes()[lane]) {
        registers[(fileB || address >= 32 ? 32 : 0) + address][lane] = outcome.values()[from];
      }
    }
  }
}
