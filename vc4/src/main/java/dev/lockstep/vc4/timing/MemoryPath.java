package dev.lockstep.vc4.timing;

import static dev.lockstep.vc4.emu.Observer.LINE_BYTES;

import dev.lockstep.vc4.emu.Memory;

/**
 * What lies behind the slices: the 3D unit's L2 cache, the bus to the system's L2 cache, and DRAM.
 *
 * <p>A request joins each queue on its way at the time when its instruction issues. The queues so
 * share out their bandwidth, and no request books a place in the future that others must wait for.
 */
final class MemoryPath {
  private static final int BANKS = 8;
  private static final int LINES_PER_PAGE = 4096 / LINE_BYTES;

  private final Costs costs;
  private final Cache l2 = new Cache(32, 4, this::overBus);
  private final Cache systemL2 = new Cache(128, 4, this::inDram);
  private final Queue l2Port = new Queue();
  private final Queue bus = new Queue();
  private final Queue dram = new Queue();
  private final int[] openPages = new int[BANKS];

  MemoryPath(Costs costs) {
    this.costs = costs;
  }

  static int line(int address) {
    return Memory.physical(address) / LINE_BYTES;
  }

  /** A launch clears the 3D unit's caches. */
  void clear() {
    l2.clear();
  }

  /** Returns when a line reaches a slice. */
  long throughL2(int line, long now) {
    return pass(l2Port, costs.l2(), now, l2.fetch(line, now));
  }

  /** Returns when a line has crossed the bus, in either direction. */
  long overBus(int line, long now) {
    return pass(bus, costs.bus(), now, systemL2.fetch(line, now));
  }

  private long inDram(int line, long now) {
    int page = line / LINES_PER_PAGE;
    int opening = openPages[page % BANKS] == page ? 0 : costs.pageMiss();
    openPages[page % BANKS] = page;
    return dram.serve(now, costs.dram().busy() + opening) + costs.dram().delay();
  }

  /** Returns when data leaves a stage that it reaches at some time. */
  static long pass(Queue queue, Costs.Stage stage, long now, long arrival) {
    return Math.max(queue.serve(now, stage.busy()), arrival + stage.busy()) + stage.delay();
  }
}
