package dev.lockstep.targets.language;

import dev.lockstep.compiler.tree.Basic;
import dev.lockstep.compiler.tree.CType;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Supplier;

/** The seeded choices that a random kernel is made of. */
final class Dice {
  static final List<Basic> INTEGERS =
      List.of(
          Basic.CHAR,
          Basic.UCHAR,
          Basic.SHORT,
          Basic.USHORT,
          Basic.INT,
          Basic.UINT,
          Basic.LONG,
          Basic.ULONG);

  private final SplittableRandom random;

  private final Set<Feature> lacking;

  Dice(long seed) {
    this(seed, Set.of());
  }

  Dice(long seed, Set<Feature> lacking) {
    random = new SplittableRandom(seed);
    this.lacking = lacking;
  }

  boolean allows(Feature feature) {
    return !lacking.contains(feature);
  }

  int below(int bound) {
    return random.nextInt(bound);
  }

  boolean oneIn(int odds) {
    return below(odds) == 0;
  }

  <T> T among(List<T> choices) {
    return choices.get(below(choices.size()));
  }

  String of(String... choices) {
    return among(List.of(choices));
  }

  @SafeVarargs
  final String either(Supplier<String>... choices) {
    return choices[below(choices.length)].get();
  }

  /** Returns a small number, one next to a power of two, or any. */
  long bits() {
    return switch (below(4)) {
      case 0 -> random.nextLong();
      case 1 -> (oneIn(2) ? 1L : -1L) * (1L << below(Long.SIZE)) + below(3) - 1;
      default -> below(24) - 6;
    };
  }

  /** Returns a finite number, mostly a plain one. */
  float real() {
    return oneIn(8)
        ? Math.scalb(random.nextFloat(-2, 2), below(270) - 145)
        : oneIn(2) ? (below(41) - 20) / 4f : random.nextFloat(-100, 100);
  }

  Basic integer() {
    return oneIn(3) ? Basic.INT : among(INTEGERS);
  }

  Basic number() {
    return !oneIn(3)
        ? integer()
        : (oneIn(3) && allows(Feature.DOUBLES)) ? Basic.DOUBLE : Basic.FLOAT;
  }

  CType type() {
    return number().times(!oneIn(5) ? 1 : oneIn(12) ? 8 << below(2) : 2 + below(3));
  }
}
