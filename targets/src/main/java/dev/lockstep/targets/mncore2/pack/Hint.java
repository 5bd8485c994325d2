package dev.lockstep.targets.mncore2.pack;

/**
 * The choices that the search's random bits make for one operation. With 0, each is the usual one.
 */
final class Hint {
  private Hint() {}

  private static boolean oneIn(int hint, int firstBit, int bits) {
    int all = (1 << bits) - 1;
    return ((hint >>> firstBit) & all) == all;
  }

  static boolean otherRegisterFile(int hint) {
    return oneIn(hint, 0, 1);
  }

  /** Tells whether a result may stay unstored until a read asks for it, which may be too late. */
  static boolean risksLoss(int hint) {
    return oneIn(hint, 1, 1);
  }

  static boolean reversesInputs(int hint) {
    return oneIn(hint, 2, 1);
  }

  /** Returns which of the memories for a further copy is tried first. */
  static int firstMemory(int hint) {
    return (hint >>> 3) & 7;
  }

  static boolean usesLocalMemory(int hint) {
    return oneIn(hint, 6, 2);
  }

  static boolean relaysByAlu(int hint) {
    return oneIn(hint, 8, 1);
  }

  static boolean shunsRelays(int hint) {
    return oneIn(hint, 9, 2);
  }

  static boolean prefersRelays(int hint) {
    return oneIn(hint, 11, 3);
  }

  static boolean prefersNoForward(int hint) {
    return oneIn(hint, 14, 3);
  }

  /** Returns how many steps before its reader a relay may be. */
  static int relayReach(int hint) {
    return oneIn(hint, 17, 2) ? 16 : 5;
  }

  static boolean homeInLocalMemory(int hint) {
    return oneIn(hint, 19, 4);
  }
}
