package dev.lockstep.targets.mncore2.chip.move;

/**
 * Sets of binary digits. An index is cut into digits, numbered from 0, so a long holds either a set
 * of them or a point: a value for each.
 */
public final class Digits {
  /** The most digits of a kernel's indices; a route uses the other bits of a long. */
  public static final int MOST = 48;

  private Digits() {}

  /** Returns the set of one digit, or the empty set for what is not a digit. */
  public static long of(int content) {
    return content < 0 ? 0 : 1L << content;
  }

  public static long of(int[] contents) {
    long set = 0;
    for (int content : contents) {
      set |= of(content);
    }
    return set;
  }

  public static boolean has(long set, int content) {
    return (set & of(content)) != 0;
  }

  /** Lists a set, lowest digit first. */
  public static int[] list(long set) {
    int[] digits = new int[Long.bitCount(set)];
    long rest = set;
    for (int i = 0; i < digits.length; i++, rest &= rest - 1) {
      digits[i] = Long.numberOfTrailingZeros(rest);
    }
    return digits;
  }

  /** Returns the lowest digits of a set, as many as it has up to {@code count}. */
  public static long lowest(long set, int count) {
    return Long.expand((1L << count) - 1, set);
  }

  /** Returns the number of points over a set. */
  public static double count(long set) {
    return Math.scalb(1.0, Long.bitCount(set));
  }

  /** Lists the points over a set in rising order. */
  public static long[] points(long set) {
    long[] points = new long[1 << Long.bitCount(set)];
    for (int i = 1; i < points.length; i++) {
      points[i] = (points[i - 1] - set) & set;
    }
    return points;
  }

  /** Returns the sum of the weights of the digits that are set in a point. */
  public static long weigh(long point, long[] weights) {
    long sum = 0;
    for (long rest = point; rest != 0; rest &= rest - 1) {
      sum += weights[Long.numberOfTrailingZeros(rest)];
    }
    return sum;
  }

  /** Returns the point whose digits, in the order given, spell a number. */
  public static long spell(int[] contents, int number) {
    long point = 0;
    for (int i = 0; i < contents.length; i++) {
      point |= ((number >> i) & 1) == 0 ? 0 : of(contents[i]);
    }
    return point;
  }
}
