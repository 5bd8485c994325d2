package dev.lockstep.targets.mncore2.pack;

import dev.lockstep.compiler.schedule.Claim;
import dev.lockstep.compiler.schedule.Journal;
import dev.lockstep.compiler.schedule.Reservations;
import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.Memory;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Where values and webs are kept, as far as the schedule has come. All of it is in the journal.
 *
 * <p>A result is stored as a precaution when it is placed, since its readers may come to lie
 * anywhere. They add copies in other memories as they need them, and once the last reader is placed
 * the copies that nobody read are cancelled.
 */
final class Storage {
  private static final int MEMORIES = Memory.DATA.size();
  private static final int VALUE_FIELDS = 3 * MEMORIES + 4;
  private static final int LAST_READ = MEMORIES;
  private static final int FREE_BEFORE = 2 * MEMORIES;
  private static final int READERS_DONE = 3 * MEMORIES;

  /**
   * The latest relay of a value to T: its time, that of its last read, and the words it carried.
   */
  private static final int RELAYED = READERS_DONE + 1;

  private static final int WEB_FIELDS = 5;
  private static final int ADDRESS = 1;
  private static final int FREE_FROM = 2;
  private static final int BUSY_UNTIL = 3;
  private static final int USERS_DONE = 4;

  private static final Memory[] BY_ORDINAL = Memory.values();

  private final Reservations table;
  private final Pool[] pools = new Pool[Memory.MASK_REGISTER.ordinal() + 1];
  private final boolean hasT;
  private final Journal.Table values;
  private final Journal.Table webs;
  private final long[] patterns = {
    Ports.pattern(Term.vector(Memory.GRF0, 2)), Ports.pattern(Term.WHOLE_BUS)
  };

  Storage(Reservations table, Scratch free) {
    this.table = table;
    Arrays.setAll(pools, i -> new Pool(BY_ORDINAL[i], free, table.journal()));
    hasT = free.covers(Memory.T, 0, Memory.T.size());
    values = table.journal().newTable();
    webs = table.journal().newTable();
  }

  Pool pool(Memory memory) {
    return pools[memory.ordinal()];
  }

  private static int field(Value value, Memory memory, int field) {
    return value.number * VALUE_FIELDS + field + memory.ordinal();
  }

  /** Returns the address of a value's copy in a memory, or {@link Pool#NONE}. */
  int address(Value value, Memory memory) {
    return values.getInt(field(value, memory, 0)) - 1;
  }

  boolean isRead(Value value, Memory memory) {
    return values.get(field(value, memory, LAST_READ)) != 0;
  }

  /** Has the step that makes a value write a copy. If it fails, the caller must roll back. */
  boolean store(Value value, Memory memory, int time) {
    int address = write(memory, value.words, time);
    if (address != Pool.NONE) {
      values.set(field(value, memory, 0), address + 1);
      values.set(field(value, memory, FREE_BEFORE), pool(memory).lastFreeFrom());
    }
    return address != Pool.NONE;
  }

  /** Claims a write of a vector to free cells, and returns their address or {@link Pool#NONE}. */
  int write(Memory memory, int words, int time) {
    if (!table.isFree(Ports.writePort(memory), time)) {
      return Pool.NONE;
    }
    int address =
        memory == Memory.T ? (hasT ? 0 : Pool.NONE) : pool(memory).take(words * Chip.CYCLES, time);
    return (address != Pool.NONE
            && Ports.write(table, memory, Ports.moved(vectorPattern(words), address), time))
        ? address
        : Pool.NONE;
  }

  long vectorPattern(int words) {
    return patterns[words / Chip.BUS_WORDS];
  }

  /** Keeps a value's copy until a read, and tells whether it could. */
  boolean keep(Value value, Memory memory, int written, int read) {
    int last = values.getInt(field(value, memory, LAST_READ));
    if (read <= last) {
      return true;
    }
    values.set(field(value, memory, LAST_READ), read);
    return memory != Memory.T || holdT(Math.max(written, last), read);
  }

  void noteRelayToT(Value value, int written, int read, int words) {
    int fields = value.number * VALUE_FIELDS + RELAYED;
    values.set(fields, written);
    values.set(fields + 1, read);
    values.set(fields + 2, words);
  }

  /** Keeps what a relay has put in T until one more read, and tells whether it could. */
  boolean keepRelayed(Value value, int read, int words) {
    int fields = value.number * VALUE_FIELDS + RELAYED;
    int last = values.getInt(fields + 1);
    if (values.get(fields + 2) < words || values.get(fields) + Ports.REGISTER_STEPS > read) {
      return false;
    }
    values.set(fields + 1, Math.max(last, read));
    return holdT(last, read);
  }

  boolean holdT(int from, int to) {
    for (int time = from; time < to; time++) {
      if (!table.claim(Ports.T_CONTENTS, time, Claim.EXCLUSIVE)) {
        return false;
      }
    }
    return true;
  }

  /** Notes that one of a value's readers is placed or left out. */
  void done(Value value, int written) {
    int done = values.getInt(value.number * VALUE_FIELDS + READERS_DONE) + 1;
    values.set(value.number * VALUE_FIELDS + READERS_DONE, done);
    for (int i = 0; done == value.readers && i < MEMORIES; i++) {
      Memory memory = BY_ORDINAL[i];
      int address = address(value, memory);
      if (address == Pool.NONE || memory == Memory.T) {
        continue;
      }
      int freeFrom = values.getInt(field(value, memory, FREE_BEFORE));
      if (isRead(value, memory)) {
        freeFrom =
            Math.max(
                written + Ports.REGISTER_STEPS, values.getInt(field(value, memory, LAST_READ)));
      } else {
        Ports.cancelWrite(table, memory, written);
      }
      pool(memory).give(address, value.words * Chip.CYCLES, freeFrom);
    }
  }

  /** Returns the memory of a use of a web, or null if that has none yet. */
  @Nullable Memory memory(Web web, Use use) {
    int code = web.pinned ? 0 : webs.getInt(web.number * WEB_FIELDS);
    return web.pinned ? use.access().memory() : code == 0 ? null : BY_ORDINAL[code - 1];
  }

  /** Returns what is added to the addresses of a web's views. */
  int base(Web web) {
    return webs.getInt(web.number * WEB_FIELDS + ADDRESS);
  }

  /** Gives a web cells that are free from a time on, and tells whether it could. */
  boolean settle(Web web, Memory memory, int time) {
    boolean barred = web.takesImmediate && memory == Memory.LM0;
    for (int i = 0; i < web.rivals.size(); i++) {
      Use rival = web.rivals.get(i);
      barred |= rival.web != null && memory(rival.web, rival) == memory;
    }
    int address = barred ? Pool.NONE : pool(memory).take(web.words(), time);
    if (address != Pool.NONE) {
      webs.set(web.number * WEB_FIELDS, memory.ordinal() + 1);
      webs.set(web.number * WEB_FIELDS + ADDRESS, address);
      webs.set(web.number * WEB_FIELDS + FREE_FROM, pool(memory).lastFreeFrom());
    }
    return address != Pool.NONE;
  }

  /** Keeps a web's cells from one time to another, and tells whether they were free by then. */
  boolean occupy(Web web, int from, int to) {
    int fields = web.number * WEB_FIELDS;
    if (!web.pinned && to > webs.get(fields + BUSY_UNTIL)) {
      webs.set(fields + BUSY_UNTIL, to);
    }
    return from >= webs.get(fields + FREE_FROM);
  }

  /** Notes that one of the operations that touch a web is placed or left out. */
  void done(Web web) {
    int fields = web.number * WEB_FIELDS;
    int done = webs.getInt(fields + USERS_DONE) + 1;
    webs.set(fields + USERS_DONE, done);
    int code = webs.getInt(fields);
    if (done == web.users && code != 0) {
      pools[code - 1].give(base(web), web.words(), webs.getInt(fields + BUSY_UNTIL));
    }
  }
}
