package dev.lockstep.imagine.emu;

import dev.lockstep.core.Span;
import dev.lockstep.imagine.isa.Description;
import dev.lockstep.imagine.isa.Instruction;
import dev.lockstep.imagine.isa.Instruction.Operation;
import dev.lockstep.imagine.isa.Instruction.Transfer;
import dev.lockstep.imagine.isa.Loop;
import dev.lockstep.imagine.isa.Opcode;
import dev.lockstep.imagine.isa.Place;
import dev.lockstep.imagine.isa.Program;
import dev.lockstep.imagine.isa.RegisterFile;
import dev.lockstep.imagine.isa.Unit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * An instruction with its buses followed to their ends, as rows of the state.
 *
 * @param starts its operations, in an order in which they can run one by one
 * @param opens the loops that begin at it, from the outermost
 */
record Step(Start[] starts, Write[] writes, Loop[] opens) {
  /**
   * An operation.
   *
   * @param ring where its first result goes
   * @param delay its latency less one
   * @param address its scratchpad base, stream, or microcontroller register
   */
  record Start(
      Opcode opcode,
      int stage,
      int a,
      int b,
      int c,
      int ring,
      int delay,
      int address,
      Operation operation) {}

  /** A result on its way into a register. */
  record Write(int ring, int to, int stage, boolean isCondition, Span span) {}

  /** Prepares an instruction that has passed the checker. */
  static Step of(Program code, int place, Rows rows) {
    Instruction instruction = code.instructions().get(place);
    // The scratchpad is written before it is read, and a microcontroller register after.
    Start[] starts =
        instruction.operations().stream()
            .filter(operation -> operation.opcode() != Opcode.NONE)
            .sorted(
                Comparator.comparingInt(
                    each ->
                        each.opcode() == Opcode.SPWRITE
                            ? 0
                            : each.opcode() == Opcode.CONST ? 2 : 1))
            .map(operation -> start(operation, instruction, code.machine(), rows))
            .toArray(Start[]::new);
    List<Write> writes = new ArrayList<>();
    for (Transfer take : instruction.takes()) {
      if (take.place() instanceof Place.Register(RegisterFile file, int index)) {
        Place.Output from = (Place.Output) instruction.driver(take.bus()).orElseThrow().place();
        writes.add(
            new Write(
                rows.ring(from.unit(), from.port()),
                rows.register(file, index),
                take.stage(),
                file.isCondition(),
                take.span()));
      }
    }
    Loop[] opens = code.opening(place).toArray(Loop[]::new);
    return new Step(starts, writes.toArray(Write[]::new), opens);
  }

  private static Start start(
      Operation operation, Instruction instruction, Description machine, Rows rows) {
    Unit unit = operation.unit();
    Opcode opcode = operation.opcode();
    int[] operands = new int[3];
    for (int i = 0; i < opcode.operands(); i++) {
      Place.Register from =
          (Place.Register) instruction.read(unit.inputs().get(i)).orElseThrow().place();
      operands[i] = rows.register(from.file(), from.index());
    }
    int address =
        switch (opcode) {
          case DATA_IN, DATA_OUT -> unit.index();
          case COMMUCPERM, UCREAD -> instruction.controllerRead();
          default -> operation.address();
        };
    return new Start(
        opcode,
        operation.stage(),
        operands[0],
        operands[1],
        operands[2],
        rows.ring(unit, 0),
        machine.latency(opcode) - 1,
        address,
        operation);
  }
}
