package dev.lockstep.vc4.timing;

/**
 * The timing model's parameters, in cycles of the QPUs' clock. docs/vc4.md says where each of the
 * Raspberry Pi 1's comes from.
 *
 * @param launch from the host's first register write to the first instruction
 * @param tmu a lookup of 16 lanes that hit
 * @param l2 a line from the 3D unit's L2 cache
 * @param bus a line from or to the system's L2 cache
 * @param dram a line from or to an open page of DRAM
 * @param pageMiss what opening another page adds
 * @param dmaRow what a DMA engine spends on a row, beside a cycle for each word
 */
public record Costs(
    int launch, Stage tmu, Stage l2, Stage bus, Stage dram, int pageMiss, int dmaRow) {
  public static final double CYCLES_PER_SECOND = 250e6;

  public static final Costs PI_1 =
      new Costs(2000, new Stage(16, 20), new Stage(2, 8), new Stage(8, 16), new Stage(6, 22), 8, 9);

  /**
   * A pipelined unit.
   *
   * @param busy how long a request keeps the next one out
   * @param delay how much later its answer arrives
   */
  public record Stage(int busy, int delay) {}
}
