package dev.lockstep.mncore2.arith;

/**
 * The product of two 9-bit half mantissas when one or both are extended, so that it is shifted
 * right by 6 or 12 places and rounded.
 *
 * <p>The manual does not give this rounding. The rule here was fitted to published results of the
 * vendor's emulator; docs/mncore2-exactness.md says how far it is confirmed. It reads as a
 * multiplier that adds its partial products in L-shaped shells, where shell k holds those whose
 * higher bit is bit k, and that cuts each shell off before the sum and keeps only a sticky bit of
 * the rest.
 */
final class ExtendedProduct {
  private ExtendedProduct() {}

  /** Returns the product in units of an ordinary product's last place. */
  static int of(int x, int y, int extendedFactors) {

    int shell2 = shell(x, y, 2);
    int shell3 = shell(x, y, 3);
    int sticky = shell(x, y, 0) | (shell(x, y, 1) & 3) | ((shell2 | shell3) & 15);
    if (extendedFactors == 1) {
      // Shells from 4 up have no bits under the cut.
      int sum = (shell2 & ~15) + (shell3 & ~15) + x * y - corner(x, y, 4);
      return round(sum, sticky, BlockFloat.EXTENSION);
    }
    int shell4 = shell(x, y, 4);
    int shell5 = shell(x, y, 5);
    int sum = (shell4 & ~511) + (shell5 & ~255) + x * y - corner(x, y, 6);
    int majority = (shell3 & shell4) | (shell3 & shell5) | (shell4 & shell5);
    sticky |=
        ((shell3 | shell4 | shell5) & 127)
            | (majority & 128)
            | (shell(x, y, 6) & 192)
            | (sum & 1024);
    return round(sum, sticky, 2 * BlockFloat.EXTENSION);
  }

  /** Returns the product of the lowest bits of both factors. */
  private static int corner(int x, int y, int bits) {
    int mask = (1 << bits) - 1;
    return (x & mask) * (y & mask);
  }

  private static int shell(int x, int y, int k) {
    return corner(x, y, k + 1) - corner(x, y, k);
  }

  private static int round(int sum, int sticky, int places) {
    int kept = sum >> places;
    return kept + ((sum >> (places - 1)) & (sticky != 0 ? 1 : kept) & 1);
  }
}
