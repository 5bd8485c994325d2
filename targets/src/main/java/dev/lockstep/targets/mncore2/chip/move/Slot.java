package dev.lockstep.targets.mncore2.chip.move;

/**
 * The bits of a lane's number over the whole chip, from the least significant. A slot holds a digit
 * of a tensor's index, or one of the three other contents.
 */
public final class Slot {
  /** The slots below this one number the bytes of a 32-bit word. */
  public static final int WORD = 2;

  public static final int PE = 3;
  public static final int MAB = 5;
  public static final int L1B = 9;

  /** Which of the two L2Bs of a group. */
  public static final int SIDE = 12;

  public static final int GROUP = 13;
  public static final int COUNT = 15;

  /** Both values of the bit have the same data. */
  public static final int COPY = -1;

  /** Only the units where the bit is 0 have the data, or need it. */
  public static final int ZERO = -2;

  public static final int ONE = -3;

  private Slot() {}

  /** Tells whether what a slot holds will do for what is wanted there. */
  public static boolean serves(int held, int wanted) {
    return held == wanted || (held == COPY && wanted < 0);
  }

  /** Returns the value of a slot's bit at a point. */
  static int bit(int content, long point) {
    return (content == ONE || Digits.has(point, content)) ? 1 : 0;
  }

  /** Returns a content once some digits have fixed values. */
  static int fix(int content, long digits, long point) {
    return !Digits.has(digits, content) ? content : Digits.has(point, content) ? ONE : ZERO;
  }
}
