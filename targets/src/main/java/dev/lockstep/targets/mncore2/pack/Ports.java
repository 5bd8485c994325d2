package dev.lockstep.targets.mncore2.pack;

import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.schedule.Claim;
import dev.lockstep.compiler.schedule.Reservations;
import dev.lockstep.mncore2.check.HazardRule;
import dev.lockstep.mncore2.check.Route;
import dev.lockstep.mncore2.check.Touch;
import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.mncore2.isa.Step;
import java.util.ArrayList;
import java.util.List;

/** The units, ports and shared fields of a step, as resources of a reservation table. */
final class Ports {
  static final int ALU = 0;
  static final int MAU = 1;
  static final int MATRIX_WRITE = 2;
  static final int MATRIX_READ = 3;
  static final int TO_PES = 4;
  static final int FROM_PES = 5;

  /** The turnaround register, from the step of a send to the one before its receive. */
  static final int TURNAROUND = 6;

  static final int L2BM = 7;
  static final int WAIT = 8;
  static final int MAU_PRECISION = 9;
  static final int MAU_SECOND_INPUT = 10;

  /** Whether the step's results are {@link #FORWARDED}, or older ones {@link #KEPT}. */
  static final int FLOW = 11;

  static final int MASK = 12;
  static final int FLUSH = 13;

  /** T's contents, from the step of a write to the one before its last read. */
  static final int T_CONTENTS = 14;

  static final long FORWARDED = 1;
  static final long KEPT = 2;

  private static final int PLANES = 15;
  private static final int WRITE_PORTS = PLANES + 2;
  private static final int ADDRESSES = WRITE_PORTS + Memory.MASK_REGISTER.ordinal() + 1;

  /** Ports that a write blocks for some steps: of LM0 and LM1, then of the shared memories. */
  private static final int RECOVERING = ADDRESSES + Memory.DATA.size();

  private static final int L1_TO_PES = RECOVERING + 2;
  private static final int L2_TO_L1 = L1_TO_PES + 1;
  private static final int L1_UPWARDS = L2_TO_L1 + 1;
  static final int COUNT = L1_UPWARDS + Chip.L1BS_PER_L2B;

  private static final long READ = 1;
  private static final long WRITTEN = 2;

  /** The steps from a write of a local memory to any read of it. */
  static final int LOCAL_STEPS = rule(Route.LOCAL_WRITE, Route.LOCAL_READ).cycles() / Chip.CYCLES;

  /** The cycles from a write of a register to a read of the same one. */
  static final int REGISTER_CYCLES = rule(Route.REGISTER_WRITE, Route.REGISTER_READ).cycles();

  /** The same in steps, where each cycle reads what that cycle wrote. */
  static final int REGISTER_STEPS = Math.ceilDiv(REGISTER_CYCLES, Chip.CYCLES);

  private static final int ADDRESS_BITS = 12;
  private static final long IN_EACH_CYCLE = 0x001_001_001_001L;

  private Ports() {}

  private static HazardRule rule(Route write, Route read) {
    return requireNonNull(HazardRule.between(write, read));
  }

  static int plane(Step.Plane plane) {
    return PLANES + plane.ordinal();
  }

  static int writePort(Memory memory) {
    return WRITE_PORTS + memory.host().ordinal();
  }

  /** Returns the addresses of a register file's reads, or of all that a local memory does. */
  static int addresses(Memory memory) {
    return ADDRESSES + memory.host().ordinal();
  }

  private static int recovering(Memory local) {
    return RECOVERING + local.host().ordinal() - Memory.LM0.ordinal();
  }

  /** Returns a number that is equal for accesses that can share a port. */
  static long pattern(Step.Access access) {
    long kind = access.words() * 2L + (access.indirect() ? 1 : 0);
    long pattern = (kind * 8 + access.adjustedPes()) * 2;
    pattern += access.memory().host() == access.memory() ? 0 : 1;
    for (int address : access.addresses()) {
      pattern = (pattern << ADDRESS_BITS) + address;
    }
    return pattern;
  }

  static long moved(long pattern, int base) {
    return pattern + base * IN_EACH_CYCLE;
  }

  static boolean read(Reservations table, Memory memory, long pattern, int time) {
    if (memory.isLocal()) {
      return table.allows(recovering(memory), time, READ)
          && table.claim(addresses(memory), time, pattern)
          && table.claim(recovering(memory), time, READ);
    }
    return memory == Memory.T || table.claim(addresses(memory), time, pattern);
  }

  /** Claims a write. If it fails, some of the claims may be made. */
  static boolean write(Reservations table, Memory memory, long pattern, int time) {
    return table.claim(writePort(memory), time, Claim.EXCLUSIVE)
        && block(table, memory, pattern, time);
  }

  /** Claims what a write takes beside its port. */
  static boolean block(Reservations table, Memory memory, long pattern, int time) {
    if (!memory.host().isLocal()) {
      return true;
    }
    boolean claimed = table.claim(addresses(memory), time, pattern);
    for (int step = 1; claimed && step < LOCAL_STEPS; step++) {
      claimed = table.claim(recovering(memory), time + step, WRITTEN);
    }
    return claimed;
  }

  static void cancelWrite(Reservations table, Memory memory, int time) {
    table.release(writePort(memory), time);
    for (int step = 0; memory.isLocal() && step < LOCAL_STEPS; step++) {
      table.release(step == 0 ? addresses(memory) : recovering(memory), time + step);
    }
  }

  /** Adds the claims that keep reads of L1BM and L2BM away from a port that a write has blocked. */
  static void addRecovery(Touch touch, List<Claim> claims) {
    for (int port : recovering(touch.route(), touch)) {
      claims.add(new Claim(port, 0, READ));
    }
    for (HazardRule rule : HazardRule.ALL) {
      if (rule.write() == touch.route() && !rule.sameAddress()) {
        for (int port : recovering(rule.read(), touch)) {
          for (int step = 1; step < rule.cycles() / Chip.CYCLES; step++) {
            claims.add(new Claim(port, step, WRITTEN));
          }
        }
      }
    }
  }

  private static List<Integer> recovering(Route read, Touch touch) {
    List<Integer> ports = new ArrayList<>();
    if (read == Route.L1_READ_TO_PES || read == Route.L2_READ_TO_L1) {
      ports.add(read == Route.L1_READ_TO_PES ? L1_TO_PES : L2_TO_L1);
    }
    for (int l1b = 0; read == Route.L1_READ_UPWARDS && l1b < Chip.L1BS_PER_L2B; l1b++) {
      if (((touch.l1bs() >> l1b) & 1) != 0) {
        ports.add(L1_UPWARDS + l1b);
      }
    }
    return ports;
  }
}
