package dev.lockstep.imagine.isa;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * An assembled listing.
 *
 * @param loops in the order that they open
 * @param streamNames the ports of the streams that have names
 * @param isCutAtStart whether instructions came before it, whose results may still arrive
 * @param isCutAtEnd whether more may follow it
 */
public record Program(
    Description machine,
    List<Instruction> instructions,
    List<Loop> loops,
    Map<String, Integer> streamNames,
    boolean isCutAtStart,
    boolean isCutAtEnd) {
  /** Returns the innermost loop around an instruction. */
  public Optional<Loop> loopAt(int place) {
    return loops.reversed().stream().filter(loop -> loop.contains(place)).findFirst();
  }

  /** Returns the loops that begin at an instruction, from the outermost. */
  public List<Loop> opening(int place) {
    return loops.stream().filter(loop -> loop.first() == place).toList();
  }

  /**
   * Returns the body of a loop with stages that begins at an instruction, or nothing. Its later
   * stages read what the pass before has left, so its writes count as made before it.
   */
  public List<Instruction> overlappedFrom(int place) {
    return opening(place).stream()
        .filter(loop -> loop.stages() > 1)
        .findFirst()
        .map(loop -> instructions.subList(place, loop.last() + 1))
        .orElse(List.of());
  }

  /** Counts the operations of a unit with an opcode, from one place to another. */
  public int count(Unit unit, Opcode opcode, int first, int last) {
    return (int)
        instructions.subList(first, last + 1).stream()
            .filter(
                each -> each.operation(unit).filter(found -> found.opcode() == opcode).isPresent())
            .count();
  }
}
