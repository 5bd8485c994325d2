package dev.lockstep.vc4.check;

import static dev.lockstep.vc4.isa.Instruction.NONE;

import dev.lockstep.vc4.isa.AddOp;
import dev.lockstep.vc4.isa.Address;
import dev.lockstep.vc4.isa.Chip;
import dev.lockstep.vc4.isa.Condition;
import dev.lockstep.vc4.isa.Field;
import dev.lockstep.vc4.isa.Instruction;
import dev.lockstep.vc4.isa.Register;
import dev.lockstep.vc4.isa.Signal;
import dev.lockstep.vc4.isa.SmallImmediate;
import dev.lockstep.vc4.isa.Unit;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Follows the addresses that branches leave in registers, through moves, to the branches that use
 * them. So a subroutine returns to each of its callers, and to nowhere else.
 */
final class Links {
  /**
   * A register that can hold a byte offset after a step.
   *
   * @param cell a write address, plus {@link Register#ADDRESSES} for a cell of file B
   * @param moved whether a constant was added
   * @param indexed whether something unknown was added, as for a jump table
   */
  private record Link(int cell, int offset, boolean moved, boolean indexed) {
    // The generated methods are slow to link, which a short run feels.
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Link link
          && cell == link.cell
          && offset == link.offset
          && moved == link.moved
          && indexed == link.indexed;
    }

    @Override
    public int hashCode() {
      return 31 * offset + cell;
    }
  }

  private record Arrival(Step step, Link link) {}

  /** Once links have crossed this many edges, no branch through a register counts as followed. */
  private static final int MAX_ARRIVALS = 1 << 22;

  private final Paths paths;
  private final Map<Step, Set<Link>> after = new HashMap<>();
  private final Deque<Arrival> arrivals = new ArrayDeque<>();
  private int count;

  Links(Paths paths) {
    this.paths = paths;
  }

  boolean isComplete() {
    return count < MAX_ARRIVALS;
  }

  /** Notes the links that a new step makes. */
  void visit(Step step) {
    Instruction instruction = paths.at(step.index);
    for (int i = 0; instruction.isBranch() && i < Unit.ALL.size(); i++) {
      int offset = step.index * Chip.INSTRUCTION_BYTES + Chip.LINK_DISTANCE;
      leave(step, new Link(writtenCell(instruction, Unit.ALL.get(i)), offset, false, false));
    }
  }

  void connect(Step from, Step to) {
    if (isComplete()) {
      after.getOrDefault(from, Set.of()).forEach(link -> send(link, to));
    }
  }

  private void send(Link link, Step to) {
    count++;
    arrivals.add(new Arrival(to, link));
  }

  /** Carries links along the edges that are known, and tells whether there were any to carry. */
  boolean spread() {
    boolean any = !arrivals.isEmpty();
    while (!arrivals.isEmpty()) {
      Arrival arrival = arrivals.removeFirst();
      pass(arrival.step(), arrival.link());
    }
    return any;
  }

  private void pass(Step step, Link link) {
    Instruction instruction = paths.at(step.index);
    long word = instruction.word();
    if (instruction.isBranch()
        && !Field.BRANCH_RELATIVE.isSet(word)
        && instruction.read(Register.FILE_A) == link.cell()) {
      long target = (long) link.offset() + Field.IMMEDIATE.get(word);
      if (link.indexed()) {
        paths.addTable(step.index, target);
      } else {
        paths.addTarget(step.index, target);
      }
    }
    boolean survives = true;
    for (Unit unit : Unit.ALL) {
      int target = writtenCell(instruction, unit);
      survives &= target != link.cell() || !alwaysWrites(instruction, unit);
      if (readsCell(instruction, unit, link.cell())) {
        leave(step, derive(link, instruction, unit));
      }
    }
    if (survives) {
      leave(step, link);
    }
  }

  private static Link derive(Link link, Instruction instruction, Unit unit) {
    int cell = writtenCell(instruction, unit);
    boolean addsConstant =
        instruction.op(unit) == AddOp.ADD
            && instruction.signal() == Signal.SMALL_IMMEDIATE
            && instruction.uses(unit, Unit.INPUT_B);
    // One that a loop keeps adding to would never settle.
    if (addsConstant && !link.moved()) {
      int offset = link.offset() + SmallImmediate.value(Field.READ_B.get(instruction.word()));
      return new Link(cell, offset, true, link.indexed());
    }
    return new Link(cell, link.offset(), link.moved(), link.indexed() || !instruction.copies(unit));
  }

  private void leave(Step step, Link link) {
    if (link.cell() != NONE
        && isComplete()
        && after.computeIfAbsent(step, _ -> new LinkedHashSet<>()).add(link)) {
      step.next.forEach(next -> send(link, next));
    }
  }

  private static boolean alwaysWrites(Instruction instruction, Unit unit) {
    return instruction.isBranch()
        ? instruction.alwaysBranches()
        : instruction.condition(unit) == Condition.ALWAYS;
  }

  private static int writtenCell(Instruction instruction, Unit unit) {
    int address = instruction.written(unit);
    if (address >= Chip.FILE_REGISTERS) {
      return (address < Address.TMU_NO_SWAP || address == Address.R5) ? address : NONE;
    }
    boolean inB = address != NONE && instruction.target(unit).allows(Register.FILE_B);
    return inB ? address + Register.ADDRESSES : address;
  }

  private static boolean readsCell(Instruction instruction, Unit unit, int cell) {
    if (cell >= Register.ADDRESSES) {
      return instruction.uses(unit, Unit.INPUT_B)
          && instruction.read(Register.FILE_B) == cell - Register.ADDRESSES;
    }
    return cell >= Address.ACCUMULATOR
        ? instruction.uses(unit, cell - Address.ACCUMULATOR)
        : instruction.uses(unit, Unit.INPUT_A) && instruction.read(Register.FILE_A) == cell;
  }
}
