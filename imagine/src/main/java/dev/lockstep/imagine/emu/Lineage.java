package dev.lockstep.imagine.emu;

import dev.lockstep.core.Scalar;
import dev.lockstep.core.Traceable;
import dev.lockstep.core.Traceable.Cell;
import dev.lockstep.core.Traceable.Operand;
import dev.lockstep.imagine.emu.Step.Start;
import dev.lockstep.imagine.isa.Opcode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Tells how the next instruction would make the value of a cell, without running it. */
final class Lineage {
  private final Emulator emulator;
  private final State state;
  private final Rows rows;
  private final Step step;
  private final int cluster;

  Lineage(Emulator emulator, Rows rows, Step step, int cluster) {
    this.emulator = emulator;
    this.state = emulator.state();
    this.rows = rows;
    this.step = step;
    this.cluster = cluster;
  }

  Optional<Traceable.Write> origin(Cell cell) {
    int turn = rows.turn(emulator.cycles());
    for (Step.Write write : step.writes()) {
      if (emulator.isActive(write.stage()) && cell.equals(at(write.to()))) {
        // A result of latency 1 reaches its register in the instruction that makes it.
        Cell result = at(write.ring() + turn);
        return started(result)
            .or(
                () ->
                    Optional.of(
                        new Traceable.Write(
                            write.span(),
                            "bus transfer",
                            List.of(new Operand("result", result, null)))));
      }
    }
    return started(cell);
  }

  private Optional<Traceable.Write> started(Cell cell) {
    return Stream.of(step.starts())
        .filter(start -> emulator.isActive(start.stage()) && targets(start).contains(cell))
        .findFirst()
        .map(
            start ->
                new Traceable.Write(
                    start.operation().span(),
                    start.operation().unit().name() + " " + start.opcode(),
                    operands(start)));
  }

  private Cell at(int row) {
    return state.cell(row + cluster);
  }

  private List<Cell> targets(Start start) {
    List<Cell> targets = new ArrayList<>();
    for (int port = 0; port < start.opcode().results(); port++) {
      targets.add(
          at(start.ring() + port * rows.ringSize() + rows.turn(emulator.cycles() + start.delay())));
    }
    if (start.opcode() == Opcode.SPWRITE) {
      targets.add(state.cell(emulator.scratchpad(start, cluster)));
    } else if (start.opcode() == Opcode.DATA_OUT) {
      targets.add(stream(start, emulator.streamLength(start.address())));
    } else if (start.opcode() == Opcode.CONST) {
      targets.add(new Cell(State.CONTROLLER, 0, start.address()));
    }
    return targets;
  }

  private Cell stream(Start start, int word) {
    return new Cell(start.operation().unit().name(), cluster, word / rows.clusters);
  }

  private List<Operand> operands(Start start) {
    Opcode opcode = start.opcode();
    Operand index = new Operand("index", at(start.a()), Scalar.INT32);
    Cell controller = new Cell(State.CONTROLLER, 0, start.address());
    return switch (opcode) {
      case SPREAD, SPREAD_WT -> List.of(moved(stored(start)), index);
      case SPWRITE -> List.of(moved(at(start.b())), index);
      case COMMUCPERM -> List.of(sent(start), new Operand("pattern", controller, Scalar.UINT32));
      case COMMCLPERM -> List.of(sent(start), new Operand("sender", at(start.b()), Scalar.INT32));
      case DATA_IN -> List.of(moved(stream(start, emulator.streamPosition(start.address()))));
      case DATA_OUT, PASS -> List.of(moved(at(start.a())));
      case UCREAD -> List.of(moved(controller));
      case SELECT ->
          List.of(
              new Operand("a", at(start.a()), null),
              new Operand("b", at(start.b()), null),
              new Operand("condition", at(start.c()), Scalar.INT32));
      default -> {
        Scalar type = opcode.name().startsWith("F") ? Scalar.FLOAT32 : Scalar.INT32;
        yield List.of(new Operand("a", at(start.a()), type), new Operand("b", at(start.b()), type))
            .subList(0, opcode.operands());
      }
    };
  }

  /** A read sees the write beside it, whose word is still in a register before the step. */
  private Cell stored(Start read) {
    int word = emulator.scratchpad(read, cluster);
    Start first = step.starts()[0];
    boolean isThrough =
        first.opcode() == Opcode.SPWRITE
            && emulator.isActive(first.stage())
            && emulator.scratchpad(first, cluster) == word;
    return isThrough ? at(first.b()) : state.cell(word);
  }

  private Operand sent(Start start) {
    return moved(state.cell(start.a() + emulator.sender(start, cluster)));
  }

  private static Operand moved(Cell cell) {
    return new Operand("word", cell, null);
  }
}
