package dev.lockstep.targets.mncore2.chip.move;

import dev.lockstep.mncore2.isa.Level;
import dev.lockstep.mncore2.isa.Memory;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A form of transfer between two memories, seen as wires: each takes a bit of an element's place
 * before to a bit of its place after. A port is a {@link Slot}, or {@link #ADDRESS} plus a bit of
 * the address. In a PE, those bits are the half of a double long word, if any, and the cycle.
 *
 * @param from for each wire, its port at the source
 * @param left the slots that the data leaves without a wire
 * @param entered the slots that it enters without one
 */
record Hop(
    String mnemonic,
    Memory source,
    Memory target,
    int[] from,
    int[] to,
    int[] left,
    Sharing leaving,
    int[] entered,
    Sharing entering) {
  static final int ADDRESS = 16;

  /** Stands for any memory of a PE. */
  static final Memory PES = Memory.LM0;

  /** What happens to the units that share an end of a transfer. */
  enum Sharing {
    /** The instruction names one. */
    ONE,
    /** It broadcasts to all, or reduces over all. */
    ALL,
    /** It does either, bit by bit. */
    ANY
  }

  private static final int[] NONE = {};
  private static final List<Hop> DOWN = new ArrayList<>();
  private static final List<Hop> UP = new ArrayList<>();

  // Each row lists, for the bits of the upper memory's address from the lowest, where they are in
  // the lower one: a digit is a bit of its address, and a letter a slot as in `ports`.
  static {
    l1("l1bmp", null, null, "01", "pqabcd");
    l1("l1bmp", null, null, "120", "pqabcd");
    l1("l1bmm", "l1bmm@", "l1bmr", "pq01", "abcd");
    l1("l1bmm", "l1bmm@", "l1bmr", "pq012", "abcd");
    l1("l1bmm4", "l1bmm4@", "l1bmr4", "pqcd01", "ab");
    l1("l1bmm4", "l1bmm4@", "l1bmr4", "pq0cd12", "ab");
    l1("l1bmd", "l1bmd", null, "pqabcd01", "");
    l2("l2bmb", "l2bmr", "012345", "xyz", Sharing.ANY);
    l2("l2bmb2", "l2bmr2", "0123yz45", "x", Sharing.ALL);
    l2("l2bmd", "l2bmd", "012xyz34", "", Sharing.ONE);
    for (Memory far : List.of(Memory.DRAM, Memory.PDM)) {
      mv("mvp", "mvp", far, Memory.L2BM, "012345", "", "s", "");
      mv("mvp", "mvp", far, Memory.L2BM, "012345", "", "sgh", "gh");
    }
    mv("mvb2", "mvr2", Memory.DRAM, Memory.L2BM, "012345", "", "s", "");
    mv("mvb4", "mvr4", Memory.DRAM, Memory.L2BM, "0123s", "45", "gh", "");
    mv("mvb", "mvr", Memory.DRAM, Memory.L2BM, "0123", "45", "sgh", "");
    mv("mvb", "mvr", Memory.PDM, Memory.L2BM, "012345", "", "sgh", "gh");
    mv("mvd", "mvd", Memory.PDM, Memory.L2BM, "0123sgh45", "", "", "gh");
    mv("mvp", "mvp", Memory.DRAM, Memory.PDM, "012345", "", "gh", "gh");
    mv("mvd", "mvd", Memory.DRAM, Memory.PDM, "0123", "45", "gh", "");
  }

  private static int[] ports(String letters) {
    return letters
        .chars()
        .map(c -> c <= '9' ? ADDRESS + c - '0' : Slot.PE + "pqabcdxyzsgh".indexOf(c))
        .toArray();
  }

  /** Returns the ports of the upper memory: bits of its address, then perhaps its group. */
  private static int[] upper(String address, String group) {
    return IntStream.concat(
            IntStream.range(ADDRESS, ADDRESS + address.length()),
            IntStream.range(Slot.GROUP, Slot.GROUP + group.length()))
        .toArray();
  }

  private static void l1(
      String down, @Nullable String up, @Nullable String reduce, String wires, String shared) {
    // A mask picks the PEs that keep what is broadcast.
    Hop hop = down(down, Memory.L1BM, PES, wires, "", shared, Sharing.ANY, "");
    if (up != null) {
      hop.up(up, Sharing.ONE);
    }
    if (reduce != null) {
      hop.up(reduce, Sharing.ALL);
    }
  }

  private static void l2(String down, String up, String wires, String shared, Sharing upwards) {
    down(down, Memory.L2BM, Memory.L1BM, wires, "", shared, Sharing.ANY, "").up(up, upwards);
  }

  private static void mv(
      String down,
      String up,
      Memory far,
      Memory near,
      String wires,
      String group,
      String shared,
      String named) {
    Sharing sharing = down.equals(up) ? Sharing.ONE : Sharing.ALL;
    down(down, far, near, wires, group, shared, sharing, named).up(up, sharing);
  }

  private static Hop down(
      String mnemonic,
      Memory upper,
      Memory lower,
      String wires,
      String group,
      String shared,
      Sharing sharing,
      String named) {
    Hop hop =
        new Hop(
            mnemonic,
            upper,
            lower,
            upper(wires, group),
            ports(wires + group),
            named.isEmpty() ? NONE : ports(named),
            Sharing.ONE,
            ports(shared),
            sharing);
    DOWN.add(hop);
    return hop;
  }

  private void up(String name, Sharing sharing) {
    UP.add(new Hop(name, target, source, to, from, entered, sharing, left, leaving));
  }

  /** Returns the forms that lead from one memory to another. */
  static List<Hop> between(Memory source, Memory target) {
    return Stream.concat(DOWN.stream(), UP.stream())
        .filter(hop -> hop.source == source && hop.target == target)
        .toList();
  }

  /** Returns how many low bits of the address one instruction covers at an end. */
  static int window(int[] ports) {
    int window = 0;
    for (int port : ports) {
      window += port >= ADDRESS ? 1 : 0;
    }
    return window;
  }

  boolean rises() {
    return source.level().compareTo(target.level()) > 0;
  }

  /** Tells whether it gives all PEs of a MAB the same. */
  boolean joinsPes() {
    return target == PES && entered.length > 0 && entered[0] == Slot.PE;
  }

  boolean isMv() {
    return source.level() == Level.GROUP || target.level() == Level.GROUP;
  }

  /** Tells whether a PE's end of it is two long words a cycle. */
  boolean isDoubleWidth() {
    return (source == PES && window(from) == 3) || (target == PES && window(to) == 3);
  }
}
