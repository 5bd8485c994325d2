package dev.lockstep.vc4.emu;

/**
 * Is told what the QPUs do, and keeps a clock for each. While there is one, the QPUs use what they
 * share in the order of those clocks.
 */
public interface Observer {
  /** The size of a line in every cache. */
  int LINE_BYTES = 64;

  /** The things that an instruction does outside its QPU, each with what its operand is. */
  enum Access {
    /** The address. */
    UNIFORM,
    /** The TMU. */
    TMU_RESULT,
    /** 1 to switch the swapping of TMUs off. */
    TMU_NO_SWAP,
    VPM_READ_SETUP,
    VPM_READ,
    VPM_WRITE,
    /** 0 for loads and 1 for stores. Asking whether DMA is busy counts as waiting for it. */
    DMA_WAIT,
    /** Its number. */
    SEMAPHORE,
    MUTEX
  }

  /** A launch begins, after everything before it has finished. */
  void start();

  long clock(int qpu);

  /** An instruction issues. Its accesses follow. */
  void issue(int qpu, int address);

  void access(int qpu, Access access, int operand);

  /** A TMU is asked for the word at the address in each lane. */
  void lookUp(int qpu, int unit, int[] addresses);

  /** DMA moves rows of {@code bytes} bytes, which start {@code pitch} bytes apart in memory. */
  void transfer(int qpu, boolean stores, int address, int rows, int bytes, int pitch);
}
