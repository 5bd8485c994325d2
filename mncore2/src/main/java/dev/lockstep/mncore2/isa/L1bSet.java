package dev.lockstep.mncore2.isa;

/** The L1Bs whose numbers equal {@code member} outside the {@code freeBits}. */
public record L1bSet(int member, int freeBits) {
  public static final L1bSet EVERY = new L1bSet(0, Chip.L1BS_PER_L2B - 1);

  /** Returns the member that has the same free bits as an L1B. */
  public int partnerOf(int l1b) {
    return (member & ~freeBits) | (l1b & freeBits);
  }

  public boolean contains(int l1b) {
    return partnerOf(l1b) == l1b;
  }

  /** Returns the set with one bit for each L1B. */
  public int members() {
    int members = 0;
    for (int l1b = 0; l1b < Chip.L1BS_PER_L2B; l1b++) {
      members |= 1 << partnerOf(l1b);
    }
    return members;
  }
}
