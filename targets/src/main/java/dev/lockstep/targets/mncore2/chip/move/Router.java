package dev.lockstep.targets.mncore2.chip.move;

import static java.util.Objects.requireNonNull;

import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.mncore2.isa.Precision;
import dev.lockstep.mncore2.isa.Reduction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Fits a chain of transfers between two layouts. A pass backwards finds what each wire must carry,
 * and a pass forwards loads the wires.
 */
final class Router {
  /** A wire that may carry any digit that can wait until memory 0; one less for each later one. */
  private static final int FILL = -10;

  private static final int PORTS = Hop.ADDRESS + 10;
  private static final int MOST_MERGED = 8;
  private static final Memory PES = Hop.PES;

  private final Place from;
  private final Place to;
  private final Pending pending;
  private final Padding padding;
  private final long digits;

  /** The digits in the order that wires take them: that of DRAM, so that MVs can be long. */
  private final int[] order;

  private final int[] sourcePositions;
  private final int[] targetPositions;

  /** For each memory of the chain at hand, what its ports should hold as the data leaves it. */
  private final int[][] needs = new int[8][PORTS];

  /** The same as the data arrives. */
  private final int[][] arrivals = new int[8][PORTS];

  /** For each memory, the ports that must not carry what nothing has written. */
  private final int[] exposed = new int[8];

  /** For each digit, the last memory at which it may leave a wire that it only rides along on. */
  private final int[] latest = new int[Long.SIZE];

  private List<Hop> chain = List.of();
  private long pool;

  Router(Place from, Place to, Pending pending, Padding padding) {
    this.padding = padding;
    this.from = from;
    this.to = to;
    this.pending = pending;
    digits = from.digits();
    Place ordered = to instanceof Dram ? to : from;
    order =
        IntStream.of(Digits.list(digits))
            .boxed()
            .sorted(Comparator.comparingInt(digit -> rank(ordered, digit)))
            .mapToInt(Integer::intValue)
            .toArray();
    sourcePositions = positions(from);
    targetPositions = positions(to);
  }

  private static int rank(Place place, int digit) {
    int stride = place instanceof Dram dram ? Math.abs(dram.strides()[digit]) : 0;
    return stride == 0 ? Integer.MAX_VALUE : stride;
  }

  private static int[] positions(Place place) {
    return place instanceof Dram dram
        ? IntStream.range(0, 2 * MOST_MERGED).map(dram::position).toArray()
        : new int[0];
  }

  /** Returns the route along a chain, if it has one that is right in the slots above the PE. */
  @Nullable Route along(List<Hop> hops) {
    chain = hops;
    return findNeeds() ? load() : null;
  }

  private boolean findNeeds() {
    int count = chain.size();
    Arrays.fill(latest, to instanceof Dram ? count - 1 : count);
    int[] last = arrivals[count];
    for (int port = 0; port < PORTS; port++) {
      boolean free = to instanceof Spread && (port >= Hop.ADDRESS || port < Slot.MAB);
      last[port] =
          free
              ? FILL - count
              : port >= Hop.ADDRESS
                  ? targetPositions[port - Hop.ADDRESS]
                  : port < Slot.COUNT ? to.at(port) : Slot.ZERO;
    }
    if (chain.getLast().isDoubleWidth() && to instanceof Spread spread) {
      if (spread.pair() == Spread.UNPAIRED) {
        return false;
      }
      last[Hop.ADDRESS] = spread.pair() == Spread.FREE ? FILL - count : spread.pair();
    }
    int pair = chain.getLast().isDoubleWidth() ? 1 << Hop.ADDRESS : 0;
    exposed[count] = padding.isAvoided() ? ((1 << Slot.COUNT) - 1) | pair : 0;
    for (int i = count - 1; i >= 0; i--) {
      stepBack(i);
    }
    // The wires that begin in DRAM cannot be loaded at will.
    for (int bit = 0; from instanceof Dram && bit < Hop.window(chain.getFirst().from()); bit++) {
      int need = needs[0][Hop.ADDRESS + bit];
      int held = sourcePositions[bit];
      boolean isHole = held < 0 || Digits.has(padding.digits(), held);
      if ((need >= 0 && need != held) || (isHole && isExposed(0, Hop.ADDRESS + bit))) {
        return false;
      }
    }
    return true;
  }

  private boolean isExposed(int memory, int port) {
    return ((exposed[memory] >> port) & 1) != 0;
  }

  private void stepBack(int i) {
    Hop hop = chain.get(i);
    int[] after = arrivals[i + 1];
    int[] need = needs[i];
    System.arraycopy(after, 0, need, 0, PORTS);
    for (int slot : hop.entered()) {
      if (after[slot] >= 0) {
        latest[after[slot]] = i;
      }
    }
    for (int slot : hop.left()) {
      need[slot] = Slot.ZERO;
    }
    int out = Hop.window(hop.from());
    int carried = exposed[i + 1] & ((1 << Slot.COUNT) - 1);
    for (int wire = 0; wire < hop.from().length; wire++) {
      need[hop.from()[wire]] = after[hop.to()[wire]];
      carried |= isExposed(i + 1, hop.to()[wire]) ? 1 << hop.from()[wire] : 0;
    }
    exposed[i] =
        (padding.isAvoided() && hop.target() == Memory.PDM)
            ? ((1 << out) - 1) << Hop.ADDRESS
            : carried;
    int in = i == 0 ? 0 : Hop.window(chain.get(i - 1).to());
    System.arraycopy(need, 0, arrivals[i], 0, PORTS);
    Arrays.fill(arrivals[i], Hop.ADDRESS + out, PORTS, FILL - i);
    for (int port = Hop.ADDRESS + in; port < Hop.ADDRESS + out; port++) {
      if (need[port] >= 0) {
        latest[need[port]] = i - 1;
      }
    }
  }

  private @Nullable Route load() {
    int count = chain.size();
    int[][] slots = new int[count + 1][];
    int[][] positions = new int[count + 1][];
    long[] loops = new long[count];
    boolean[] reduces = new boolean[count];
    int[] ports = new int[PORTS];
    for (int port = 0; port < PORTS; port++) {
      ports[port] = port < Slot.COUNT ? from.at(port) : Slot.ZERO;
    }
    pool = digits & ~Digits.of(ports);
    for (int i = 0; i < count; i++) {
      Hop hop = chain.get(i);
      int in = i == 0 ? 0 : Hop.window(chain.get(i - 1).to());
      int out = Hop.window(hop.from());
      if (!pickUp(i, ports, in, out)) {
        return null;
      }
      int end = Hop.ADDRESS + Math.max(in, out);
      positions[i] = Arrays.copyOfRange(ports, Hop.ADDRESS, end);
      for (int port = Hop.ADDRESS + Math.min(in, out); port < end; port++) {
        if (port >= Hop.ADDRESS + out) {
          pool |= ports[port] < Digits.MOST ? Digits.of(ports[port]) : 0;
        } else if (i > 0) {
          loops[i - 1] |= Digits.of(ports[port]);
        }
      }
      slots[i] = Arrays.copyOf(ports, Slot.COUNT);
      int reduced = leave(hop, ports);
      loops[i] = pool;
      ports = reduced < 0 ? null : cross(i, ports);
      if (ports == null) {
        return null;
      }
      reduces[i] = reduced > 0;
      for (int slot : hop.entered()) {
        loops[i] |= Digits.of(ports[slot]);
      }
    }
    slots[count] = Arrays.copyOf(ports, Slot.COUNT);
    positions[count] =
        Arrays.copyOfRange(ports, Hop.ADDRESS, Hop.ADDRESS + Hop.window(chain.getLast().to()));
    Place end = arrive(slots[count], positions[count]);
    return end == null ? null : route(end, slots, positions, loops, reduces);
  }

  /** Puts digits from the loop on the wires that begin at a memory. */
  private boolean pickUp(int memory, int[] ports, int in, int out) {
    int first = Hop.ADDRESS + in;
    if (memory == 0 && from instanceof Dram) {
      System.arraycopy(sourcePositions, 0, ports, Hop.ADDRESS, out);
      pool &= ~Digits.of(ports);
      return true;
    }
    boolean pairs = memory == 0 && chain.getFirst().isDoubleWidth();
    if (pairs && from instanceof Spread spread && spread.pair() != Spread.FREE) {
      ports[first++] = spread.pair();
      pool &= ~Digits.of(spread.pair());
    }
    for (int port = first; port < Hop.ADDRESS + out; port++) {
      int need = needs[memory][port];
      boolean mustBeFull = memory > 0 && isExposed(memory, port);
      long available = mustBeFull ? pool & ~padding.digits() : pool;
      if (need >= 0 && !Digits.has(available, need)) {
        return false;
      }
      ports[port] = need >= 0 ? need : need <= FILL ? filler(available, FILL - need) : Slot.ZERO;
      if (ports[port] < 0 && (memory == 0 || mustBeFull || need == Slot.COPY)) {
        // The hop before writes twice what is to be copied, as if there were one more digit.
        ports[port] = memory == 0 ? Slot.COPY : spare(ports);
      }
      pool &= ~Digits.of(ports[port]);
    }
    return !pairs
        || (Digits.has(~padding.digits(), ports[Hop.ADDRESS]) && ports[Slot.WORD] != Slot.ZERO);
  }

  private static int spare(int[] ports) {
    return Long.numberOfTrailingZeros(~Digits.of(ports) & -Digits.of(Digits.MOST));
  }

  private int filler(long available, int until) {
    for (int digit : order) {
      if (Digits.has(available, digit) && latest[digit] >= until) {
        return digit;
      }
    }
    return Slot.ZERO;
  }

  /** Returns how many pending digits a hop reduces over, or -1 if it cannot take this data. */
  private int leave(Hop hop, int[] ports) {
    int reduced = 0;
    boolean copies = false;
    for (int slot : hop.left()) {
      int content = ports[slot] >= Digits.MOST ? Slot.COPY : ports[slot];
      boolean reducible = Digits.has(pending.digits(), content) && pending.network() != null;
      if (reducible && hop.leaving() != Hop.Sharing.ONE) {
        reduced++;
      } else if (hop.leaving() != Hop.Sharing.ALL) {
        pool |= Digits.of(content);
      } else if (content == Slot.COPY) {
        copies = true;
      } else {
        return -1;
      }
    }
    if (reduced == 0) {
      // A bitwise or over copies is a copy, but the PEs have a plainer way.
      return (hop.source() == PES && hop.leaving() == Hop.Sharing.ALL) ? -1 : 0;
    }
    Reduction network = requireNonNull(pending.network());
    boolean singles = network.op().isFloat() && network.precision() == Precision.SINGLE;
    boolean tooWide = hop.isDoubleWidth() && !singles && network.op() != Reduction.Op.BIT_OR;
    return (tooWide || (copies && !pending.idempotent())) ? -1 : reduced;
  }

  /** Returns the contents of the ports after a hop. */
  private int @Nullable [] cross(int i, int[] before) {
    Hop hop = chain.get(i);
    int[] ports = before.clone();
    Arrays.fill(ports, Hop.ADDRESS, PORTS, Slot.ZERO);
    for (int slot : hop.left()) {
      ports[slot] = Slot.ZERO;
    }
    for (int port : hop.from()) {
      ports[port] = Slot.ZERO;
    }
    for (int wire = 0; wire < hop.from().length; wire++) {
      ports[hop.to()[wire]] = before[hop.from()[wire]];
    }
    for (int slot : hop.entered()) {
      int need = arrivals[i + 1][slot];
      if (need >= 0 && (hop.entering() == Hop.Sharing.ALL || !Digits.has(pool, need))) {
        return null;
      }
      if (need >= 0 || hop.entering() != Hop.Sharing.ONE) {
        ports[slot] = Math.max(need, Slot.COPY);
      } else {
        ports[slot] = need == Slot.COPY ? spare(ports) : need == Slot.ONE ? need : Slot.ZERO;
      }
      pool &= ~Digits.of(need);
    }
    return ports;
  }

  /** Returns the layout at the end of the chain, if it will do. */
  private @Nullable Place arrive(int[] last, int[] positions) {
    int[] slots = last.clone();
    Arrays.setAll(slots, slot -> last[slot] >= Digits.MOST ? Slot.COPY : last[slot]);
    for (int slot = to instanceof Dram ? 0 : Slot.MAB; slot < Slot.COUNT; slot++) {
      if (!Slot.serves(slots[slot], to.at(slot))) {
        return null;
      }
    }
    if (to instanceof Dram) {
      for (int bit = 0; bit < positions.length; bit++) {
        int content = positions[bit] >= Digits.MOST ? Slot.COPY : positions[bit];
        if (!Slot.serves(content, targetPositions[bit])) {
          return null;
        }
      }
      boolean spills =
          chain.getLast().entered().length == 0
              && Math.min(to.at(Slot.GROUP), to.at(Slot.GROUP + 1)) < 0;
      return ((pool & pending.digits()) == 0 && !(spills && padding.isAvoided())) ? to : null;
    }
    boolean pairs = chain.getLast().isDoubleWidth();
    if (pairs && (!Digits.has(digits, positions[0]) || slots[Slot.WORD] == Slot.ZERO)) {
      return null;
    }
    return new Spread(
        slots, pool | (Digits.of(positions) & digits), pairs ? positions[0] : Spread.FREE);
  }

  private @Nullable Route route(
      Place end, int[][] slots, int[][] positions, long[] loops, boolean[] reduces) {
    int count = chain.size();
    long everywhere = -1;
    for (long loop : loops) {
      everywhere &= loop;
    }
    for (int i = 1; i < count; i++) {
      long above = loops[i - 1] & loops[i] & ~Digits.of(positions[i]) & digits;
      int known = positions[i].length;
      // Digits that no wire carries can be taken outside the whole route.
      if (known + Long.bitCount(above & ~everywhere) > RouteWriter.room(chain.get(i).source())) {
        return null;
      }
      positions[i] = Arrays.copyOf(positions[i], known + Long.bitCount(above));
      for (int digit : order) {
        if (Digits.has(above, digit)) {
          positions[i][known++] = digit;
        }
      }
    }
    positions[0] = from instanceof Dram ? sourcePositions : positions[0];
    positions[count] = to instanceof Dram ? targetPositions : positions[count];
    List<Route.Leg> legs = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      Hop hop = chain.get(i);
      int merged =
          hop.isMv()
              ? merged(
                  hop,
                  positions[i],
                  positions[i + 1],
                  loops[i] & ~(hop.target() == Memory.L2BM ? 0 : padding.digits()))
              : 0;
      legs.add(
          new Route.Leg(
              hop,
              positions[i],
              positions[i + 1],
              slots[i],
              slots[i + 1],
              loops[i],
              merged,
              reduces[i]));
    }
    Hop first = chain.getFirst();
    boolean turnsAround =
        count == 2 && Arrays.equals(first.from(), chain.getLast().to()) && loops[0] == loops[1];
    return new Route(legs, end, cost(legs, turnsAround), turnsAround);
  }

  private static int merged(Hop hop, int[] read, int[] written, long loop) {
    int in = Hop.window(hop.from());
    int out = Hop.window(hop.to());
    int merged = 0;
    while (merged < MOST_MERGED
        && in + merged < read.length
        && out + merged < written.length
        && read[in + merged] == written[out + merged]
        && Digits.has(loop, read[in + merged])) {
      merged++;
    }
    return merged;
  }

  private double cost(List<Route.Leg> legs, boolean turnsAround) {
    double[] counts = new double[legs.size()];
    for (int i = 0; i < counts.length; i++) {
      Route.Leg leg = legs.get(i);
      counts[i] = Digits.count(leg.loop()) / (1 << leg.merged());
      long masked = 0;
      for (int slot : leg.hop().entered()) {
        masked |= leg.hop().target() == PES ? Digits.of(leg.after()[slot]) : 0;
      }
      // A mask takes the ALU two steps.
      counts[i] = masked == 0 ? counts[i] : Math.max(counts[i], 2 * Digits.count(masked)) + 1;
    }
    return Route.cost(chain, counts, turnsAround);
  }
}
