package dev.lockstep.targets.vc4;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Where a virtual register holds a value that is still needed. The steps of all blocks are counted
 * in order, and each has two positions: one at which it reads, and one at which it writes.
 */
final class Life {
  /** The ends of its stretches, which they exclude, by their starts. */
  final TreeMap<Integer, Integer> stretches = new TreeMap<>();

  /** The steps that name it, each with the weight of its block. */
  final List<Use> uses = new ArrayList<>();

  final int number;

  record Use(Step step, double weight) {}

  private Life(int number) {
    this.number = number;
  }

  /** Returns the lives of all virtual registers, by number. */
  static Life[] of(Code code) {
    Life[] lives = new Life[code.registers()];
    Arrays.setAll(lives, Life::new);
    Liveness liveness = new Liveness(code);
    int[] ends = new int[lives.length];
    // A register that only passes through a row of blocks costs nothing until that row ends.
    int[] passingSince = new int[lives.length];
    BitSet passing = new BitSet();
    int start = 0;
    for (Block block : code.blocks) {
      BitSet through = liveness.leaving(block);
      BitSet named = new BitSet();
      for (Step step : code.steps(block)) {
        step.forEachVirtual(
            register -> {
              if (through.get(register)) {
                named.set(register);
              }
            });
      }
      through.andNot(named);
      passing.xor(through);
      for (int register = passing.nextSetBit(0);
          register >= 0;
          register = passing.nextSetBit(register + 1)) {
        if (through.get(register)) {
          passingSince[register] = start;
        } else {
          lives[register].add(passingSince[register], start);
        }
      }
      passing = through;
      start = trace(code.steps(block), block.weight, start, named, lives, ends);
    }
    return lives;
  }

  /**
   * Follows a block backwards from the registers that are live at its end, and returns that end.
   */
  private static int trace(
      List<Step> steps, double weight, int start, BitSet live, Life[] lives, int[] ends) {
    int end = start + 2 * steps.size() + 2;
    live.stream().forEach(register -> ends[register] = end);
    for (int i = steps.size() - 1; i >= 0; i--) {
      Step step = steps.get(i);
      Use use = new Use(step, weight);
      int writes = start + 2 * i + 2;
      int target = step.target().number;
      if (step.target().isVirtual()) {
        lives[target].uses.add(use);
        ends[target] = live.get(target) ? ends[target] : writes + 1;
        live.set(target, step.isConditional());
        if (!step.isConditional()) {
          lives[target].add(writes, ends[target]);
        }
      }
      for (Place source : step.sources()) {
        if (source.isVirtual()) {
          lives[source.number].uses.add(use);
          ends[source.number] = live.get(source.number) ? ends[source.number] : writes;
          live.set(source.number);
        }
      }
    }
    live.stream().forEach(register -> lives[register].add(start, ends[register]));
    return end;
  }

  private void add(int start, int end) {
    Map.Entry<Integer, Integer> before = stretches.lowerEntry(start);
    Integer further = stretches.remove(end);
    boolean continues = before != null && before.getValue() == start;
    stretches.put(continues ? before.getKey() : start, further != null ? further : end);
  }

  /** Takes over another life if the two never meet, and tells whether it did. */
  boolean absorb(Life other) {
    if (isRotated() || other.isRotated() || isConstant() || other.stretches.isEmpty()) {
      return false;
    }
    for (Map.Entry<Integer, Integer> stretch : other.stretches.entrySet()) {
      Map.Entry<Integer, Integer> own = stretches.lowerEntry(stretch.getValue());
      if (own != null && own.getValue() > stretch.getKey()) {
        return false;
      }
    }
    other.stretches.forEach(this::add);
    return true;
  }

  /** Tells whether it is the source of a rotation, which has no other reader. */
  boolean isRotated() {
    for (Use use : uses.subList(0, Math.min(2, uses.size()))) {
      if (use.step().kind() == Step.Kind.ROTATE
          && use.step().sources().getFirst().number == number) {
        return true;
      }
    }
    return false;
  }

  /** Tells whether a load immediate makes it. Those come before all other uses. */
  boolean isConstant() {
    return !uses.isEmpty() && uses.getFirst().step().kind() == Step.Kind.CONSTANT;
  }

  /** Returns how often it is named for each position that it lives. */
  double density() {
    double weight = 0;
    for (Use use : uses) {
      weight += use.weight();
    }
    int length = 0;
    for (Map.Entry<Integer, Integer> stretch : stretches.entrySet()) {
      length += stretch.getValue() - stretch.getKey();
    }
    return weight / length;
  }
}
