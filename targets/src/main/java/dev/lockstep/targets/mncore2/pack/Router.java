package dev.lockstep.targets.mncore2.pack;

import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.schedule.Claim;
import dev.lockstep.compiler.schedule.Journal;
import dev.lockstep.compiler.schedule.Reservations;
import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.Input;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.mncore2.isa.Unit;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Brings an input to its unit: by forwarding, from where it is stored, from a further copy that its
 * producer is made to write, or through a relay, which is a copy by the ALU or the L1BM turnaround
 * in a step where they are idle.
 */
final class Router {
  private static final Memory[] COPIES = {
    Memory.GRF0, Memory.GRF1, Memory.T, Memory.LM1, Memory.LM0
  };

  /** How many of those are no local memory, whose writes block its reads. */
  private static final int REGISTERS = 3;

  /** The most steps for which a value waits in T or on a forwarding path, unless it must. */
  private static final int LONGEST_HOLD = 48;

  /**
   * A copy that the router adds. The ALU does it in one step, and the turnaround in two.
   *
   * @param store where it puts the value, unless that is only forwarded
   */
  record Relay(Node reader, int start, int end, Feed.Tap from, Feed.@Nullable Tap store) {}

  private final Reservations table;
  private final Journal journal;
  private final Storage storage;
  private final Placed placed;
  private final List<Relay> relays = new ArrayList<>();
  private final Journal.Table relayCount;
  private int hint;

  /** Whether the operation is past all others, so that anything is better than a later time. */
  private boolean desperate;

  /** When the placed operations begin and end, and which unit gives each value. */
  record Placed(int[] starts, int[] ends, Unit[] units) {}

  Router(Reservations table, Storage storage, Placed placed) {
    this.table = table;
    this.journal = table.journal();
    this.storage = storage;
    this.placed = placed;
    relayCount = journal.newTable();
  }

  int relayCount() {
    return relayCount.getInt(0);
  }

  List<Relay> relays() {
    return relays.subList(0, relayCount());
  }

  /** Routes all inputs of an operation. If it fails, the caller must roll back. */
  boolean route(Feed[] feeds, int time, int bits, boolean late) {
    hint = bits;
    desperate = late;
    int mark = journal.mark();
    int first = Hint.reversesInputs(hint) ? feeds.length - 1 : 0;
    for (int attempt = 0; attempt < feeds.length; attempt++) {
      int done = 0;
      while (done < feeds.length && route(feeds[(first + done) % feeds.length], time, done)) {
        done++;
      }
      if (done == 0 || done == feeds.length) {
        return done > 0;
      }
      // The input that failed gets the first pick.
      journal.rollBack(mark);
      first = (first + done) % feeds.length;
    }
    return feeds.length == 0;
  }

  private boolean route(Feed feed, int start, int turn) {
    int time = start + feed.offset;
    boolean relaying = desperate || !Hint.shunsRelays(hint);
    return (turn == 0 && Hint.prefersRelays(hint) && relay(feed, time))
        || fetch(feed, time, feed.aluFirst, feed.use.isIndex)
        || (relaying && relay(feed, time));
  }

  /** Finds a source with no relay, or changes nothing. */
  private boolean fetch(Feed feed, int time, boolean aluFirst, boolean fromT) {
    Value value = feed.use.value;
    if (value == null) {
      return fromWeb(feed, time);
    }
    int made = placed.ends()[value.node.number];
    if (made >= time) {
      return false;
    }
    Unit unit = placed.units()[value.number];
    boolean forwardable = feed.takesBus && !fromT && (aluFirst || unit != Unit.MATRIX_READ);
    boolean atOnce = made + 1 == time || Hint.prefersNoForward(hint);
    return (forwardable && atOnce && forward(feed, unit, made, time))
        || (feed.use.web != null && (!fromT || feed.use.web.pinned) && fromWeb(feed, time))
        || (feed.takesBus && fromRelayed(feed, value, time))
        || (made + feed.valueSteps <= time && fromCopy(feed, value, made, time, fromT))
        || (forwardable && !atOnce && forward(feed, unit, made, time));
  }

  /** A result stays on its path through nops and steps with {@code noforward}. */
  private boolean forward(Feed feed, Unit unit, int made, int time) {
    int mark = journal.mark();
    boolean free =
        (desperate || time - made <= LONGEST_HOLD)
            && table.claim(Ports.FLOW, made, Ports.FORWARDED);
    for (int step = made + 1; free && step < time; step++) {
      free = table.claim(Ports.FLOW, step, Ports.KEPT);
    }
    return take(feed, free ? Feed.Tap.of(unit) : null, mark);
  }

  private boolean take(Feed feed, Feed.@Nullable Tap source, int mark) {
    if (source == null) {
      journal.rollBack(mark);
      return false;
    }
    feed.source = source;
    return true;
  }

  private boolean fromWeb(Feed feed, int time) {
    Web web = requireNonNull(feed.use.web);
    Memory memory = storage.memory(web, feed.use);
    if (memory == null) {
      return false;
    }
    for (int i = 0; i < feed.webSteps.length; i++) {
      Use write = feed.use.writers.get(i);
      if (placed.ends()[write.node.number] + feed.webSteps[i] > time) {
        return false;
      }
    }
    int mark = journal.mark();
    int base = storage.base(web);
    boolean free =
        Ports.read(table, memory, Ports.moved(feed.webPattern, base), time)
            && storage.occupy(web, time, time)
            && (feed.index == null || routeIndex(feed.index, time));
    return take(feed, free ? new Feed.Tap(Input.of(memory), feed.webView, base) : null, mark);
  }

  private boolean fromRelayed(Feed feed, Value value, int time) {
    int mark = journal.mark();
    return take(
        feed,
        storage.keepRelayed(value, time, feed.relayWords) ? Feed.Tap.of(Input.T) : null,
        mark);
  }

  private boolean routeIndex(Feed index, int time) {
    return fetch(index, time, false, true) || relay(index, time);
  }

  private boolean fromCopy(Feed feed, Value value, int made, int time, boolean fromT) {
    for (int round = 0; round < 2; round++) {
      int count =
          (round == 0 || desperate || Hint.usesLocalMemory(hint)) ? COPIES.length : REGISTERS;
      for (int i = 0; i < count; i++) {
        Memory memory = COPIES[(i + Hint.firstMemory(hint)) % count];
        boolean suits =
            memory == Memory.T ? feed.takesBus && (fromT || time - made <= LONGEST_HOLD) : !fromT;
        // The copies that are there go first.
        if (suits
            && (storage.address(value, memory) == Pool.NONE) == (round == 1)
            && readCopy(feed, value, memory, made, time)) {
          return true;
        }
      }
    }
    return false;
  }

  private boolean readCopy(Feed feed, Value value, Memory memory, int made, int time) {
    int mark = journal.mark();
    boolean there =
        storage.address(value, memory) != Pool.NONE
            || ((memory == Memory.T || table.isFree(Ports.addresses(memory), time))
                && storage.store(value, memory, made));
    int address = storage.address(value, memory);
    boolean free =
        there
            && Ports.read(table, memory, Ports.moved(feed.valuePattern, address), time)
            && storage.keep(value, memory, made, time);
    return take(feed, free ? new Feed.Tap(Input.of(memory), feed.valueView, address) : null, mark);
  }

  private boolean relay(Feed feed, int time) {
    Value value = feed.use.value;
    int earliest = value == null ? 0 : placed.ends()[value.node.number] + 1;
    earliest = Math.max(earliest, time - Hint.relayReach(hint));
    boolean byAlu = desperate || Hint.relaysByAlu(hint) || !feed.fitsTurnaround();
    for (int end = time - (feed.use.isIndex ? Ports.REGISTER_STEPS : 1); end >= earliest; end--) {
      if (end > earliest
          && feed.fitsTurnaround()
          && table.isFree(Ports.TO_PES, end)
          && (relay(feed, end - 1, end, time)
              || (end > earliest + 1 && relay(feed, end - 2, end, time)))) {
        return true;
      }
      if (byAlu && table.isFree(Ports.ALU, end) && relay(feed, end, end, time)) {
        return true;
      }
    }
    return false;
  }

  private boolean relay(Feed feed, int start, int end, int time) {
    int mark = journal.mark();
    boolean byAlu = start == end;
    boolean free =
        byAlu
            ? table.claim(Ports.ALU, end, Claim.EXCLUSIVE)
            : table.claim(Ports.FROM_PES, start, Claim.EXCLUSIVE)
                && table.claim(Ports.TO_PES, end, Claim.EXCLUSIVE)
                && table.claim(Ports.FLOW, start, Ports.FORWARDED)
                && holdTurnaround(start, end);
    if (!free || !fetch(feed, start, byAlu, false)) {
      return take(feed, null, mark);
    }
    Feed.Tap from = feed.source;
    boolean forwarded = end + 1 == time;
    if (forwarded
        ? !forward(feed, byAlu ? Unit.ALU : Unit.L1BM, end, time)
        : !storeRelayed(feed, end, time)) {
      return take(feed, null, mark);
    }
    int count = relayCount.getInt(0);
    relays.subList(count, relays.size()).clear();
    relays.add(new Relay(feed.use.node, start, end, from, forwarded ? null : feed.source));
    relayCount.set(0, count + 1);
    return true;
  }

  /** Keeps other sends away from the turnaround register in some steps. */
  boolean holdTurnaround(int from, int to) {
    for (int step = from; step < to; step++) {
      if (!table.claim(Ports.TURNAROUND, step, Claim.EXCLUSIVE)) {
        return false;
      }
    }
    return true;
  }

  /** A relay's register is free after its one read, but T may serve further readers. */
  private void release(Feed feed, Memory memory, int address, int written, int read) {
    Value value = feed.use.value;
    if (memory != Memory.T) {
      storage.pool(memory).give(address, feed.relayWords * Chip.CYCLES, read);
    } else if (value != null && feed.takesBus) {
      storage.noteRelayToT(value, written, read, feed.relayWords);
    }
  }

  private boolean storeRelayed(Feed feed, int written, int time) {
    int words = feed.relayWords;
    for (int i = 0; i < REGISTERS; i++) {
      Memory memory = COPIES[(i + Hint.firstMemory(hint)) % REGISTERS];
      boolean inT = memory == Memory.T;
      if (!inT && (feed.use.isIndex || !table.isFree(Ports.addresses(memory), time))) {
        continue;
      }
      int mark = journal.mark();
      int address = storage.write(memory, words, written);
      long pattern = Ports.moved(storage.vectorPattern(words), address);
      if (address != Pool.NONE
          && (inT ? storage.holdT(written, time) : Ports.read(table, memory, pattern, time))) {
        release(feed, memory, address, written, time);
        feed.source = new Feed.Tap(Input.of(memory), Term.vector(memory, words), address);
        return true;
      }
      journal.rollBack(mark);
    }
    return false;
  }
}
