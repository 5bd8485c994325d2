package dev.lockstep.targets.vc4;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A kernel's blocks, and the steps of each. A copy has its own lists of steps. */
final class Code {
  final List<Block> blocks = new ArrayList<>();
  private final List<List<Step>> steps = new ArrayList<>();
  private int registers;

  Block newBlock(double weight, boolean isSeldom) {
    blocks.add(new Block(blocks.size(), weight, isSeldom));
    steps.add(new ArrayList<>());
    return blocks.getLast();
  }

  Place newRegister() {
    return Place.virtual(registers++);
  }

  /** Returns a number above those of all virtual registers. */
  int registers() {
    return registers;
  }

  List<Step> steps(Block block) {
    return steps.get(block.number);
  }

  void replace(Block block, List<Step> others) {
    steps.set(block.number, new ArrayList<>(others));
  }

  Code copy() {
    Code copy = new Code();
    copy.blocks.addAll(blocks);
    steps.forEach(list -> copy.steps.add(new ArrayList<>(list)));
    copy.registers = registers;
    return copy;
  }

  /** Renames places everywhere, and drops the moves that this makes idle. */
  void rename(UnaryOperator<Place> renaming) {
    for (List<Step> list : steps) {
      list.replaceAll(step -> step.renamed(renaming));
      list.removeIf(Step::isIdle);
    }
  }

  /** Returns how many steps read each virtual register. */
  int[] readers() {
    return count(step -> step.sources().stream().distinct());
  }

  int[] writers() {
    return count(step -> Stream.of(step.target()));
  }

  private int[] count(Function<Step, Stream<Place>> named) {
    int[] counts = new int[registers];
    for (List<Step> list : steps) {
      list.stream()
          .flatMap(named)
          .filter(Place::isVirtual)
          .forEach(place -> counts[place.number]++);
    }
    return counts;
  }
}
