package dev.lockstep.vc4.timing;

import static dev.lockstep.vc4.emu.Observer.LINE_BYTES;

import java.util.Arrays;

/** Which lines a cache has, and when each arrives. A set drops its least recently used line. */
final class Cache {

  /** Where the lines come from that a cache misses. */
  interface Backing {
    /** Returns when a line arrives that is asked for now. */
    long fetch(int line, long now);
  }

  private final int ways;
  private final int[] lines;
  private final long[] arrivals;
  private final Backing backing;

  Cache(int kibibytes, int ways, Backing backing) {
    this.ways = ways;
    this.backing = backing;
    lines = new int[kibibytes * 1024 / LINE_BYTES];
    arrivals = new long[lines.length];
    clear();
  }

  void clear() {
    Arrays.fill(lines, -1);
  }

  /** Returns when a line is there, which may be long ago. */
  long fetch(int line, long now) {
    int first = (line * ways) & (lines.length - 1);
    int way = first;
    while (lines[way] != line && way < first + ways - 1) {
      way++;
    }
    long arrival = lines[way] == line ? arrivals[way] : backing.fetch(line, now);
    for (; way > first; way--) {
      lines[way] = lines[way - 1];
      arrivals[way] = arrivals[way - 1];
    }
    lines[first] = line;
    arrivals[first] = arrival;
    return arrival;
  }
}
