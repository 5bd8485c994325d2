package dev.lockstep.targets.mncore2.chip;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/** Draws shapes, and layouts for them that do not overlap one another. */
final class RandomLayouts {
  private static final List<String> LEVELS = List.of("PE", "MAB", "L1B", "L2B");
  private static final int[] BITS = {2, 4, 3, 3};

  private final Random random;
  private final Map<String, Integer> next = new HashMap<>();

  RandomLayouts(Random random) {
    this.random = random;
  }

  /** Returns a power of two up to a limit, or at times 3 or 5 times a smaller one. */
  int length(int mostBits) {
    int bits = 1 + random.nextInt(mostBits);
    return random.nextInt(4) > 0
        ? 1 << bits
        : (random.nextBoolean() ? 3 : 5) << Math.max(0, bits - 2);
  }

  /**
   * Returns a placement whose binary factors are dealt out at random to lanes, units and offsets.
   */
  String place(String type, int... shape) {
    String memory = List.of("LM0", "LM0", "LM1", "DRAM").get(random.nextInt(4));
    boolean inDram = memory.equals("DRAM");
    List<String> free = new ArrayList<>();
    for (int level = 0; level < BITS.length; level++) {
      boolean used = random.nextInt(3) > 0;
      for (int bit = 0; used && bit < BITS[level]; bit++) {
        if (!inDram || (LEVELS.get(level).equals("L2B") && bit > 0)) {
          free.add("2_" + LEVELS.get(level) + ":" + (1 << bit));
        }
      }
    }
    if (random.nextInt(3) == 0) {
      Collections.shuffle(free, random);
    }
    boolean hasLanes = List.of("Float", "Int", "UInt").contains(type) && random.nextInt(5) > 0;
    if (hasLanes) {
      free.add(random.nextInt(4) == 0 ? random.nextInt(Math.min(3, free.size() + 1)) : 0, "2_W:1");
    }
    List<Integer> order =
        new ArrayList<>(IntStream.range(0, shape.length).boxed().toList().reversed());
    if (random.nextInt(3) == 0) {
      Collections.shuffle(order, random);
    }
    String[] axes = new String[shape.length];
    int stride = 1;
    for (int axis : order) {
      Deque<String> factors = new ArrayDeque<>();
      for (int rest = shape[axis]; rest > 1; ) {
        int size = rest % 2 == 0 ? 2 : rest;
        if (size == 2 && !free.isEmpty() && (random.nextInt(3) > 0 || stride >= 64)) {
          factors.push(free.removeFirst());
        } else {
          factors.push(size + ":" + stride);
          stride *= size;
        }
        rest /= size;
      }
      axes[axis] = "(" + String.join(", ", factors) + ")";
    }
    if (!inDram && stride > 256) {
      return place(type, shape);
    }
    int address = next.getOrDefault(memory, 0);
    next.put(memory, address + (inDram ? 1 << 16 : 2 * stride + 2 * random.nextInt(2)));
    return "(" + String.join(", ", axes) + ")@" + memory + ":" + address + " / " + type;
  }
}
