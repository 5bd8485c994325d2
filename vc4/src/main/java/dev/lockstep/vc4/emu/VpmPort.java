package dev.lockstep.vc4.emu;

import static dev.lockstep.vc4.isa.Chip.LANES;

/** One QPU's reading and writing of vectors in the VPM. */
final class VpmPort {
  /** The vectors that a setup word describes, one after another. */
  private static final class Walk {
    private boolean horizontal;
    private boolean laned;

    /** A lane has 1, 2 or 4 bytes, as 2 to this power. */
    private int size;

    private int stride;
    private int address;

    void setUp(int setup) {
      size = Vpm.field(setup, 9, 8);
      if (size > 2) {
        throw Fault.unsupported("sets up the VPM with the reserved size 3");
      }
      stride = Vpm.count(setup, 17, 12);
      horizontal = Vpm.field(setup, 11, 11) != 0;
      laned = Vpm.field(setup, 10, 10) != 0;
      address = Vpm.field(setup, 7, 0);
    }

    void copyFrom(Walk other) {
      horizontal = other.horizontal;
      laned = other.laned;
      size = other.size;
      stride = other.stride;
      address = other.address;
    }

    /** Returns the first word of the next vector. */
    private int first() {
      int vector = (address >>> (2 - size)) % Vpm.ROWS;
      return horizontal ? vector * LANES : (vector & -LANES) * LANES + vector % LANES;
    }

    private int step() {
      return horizontal ? 1 : LANES;
    }

    /** Returns the place of a lane of the next vector. */
    int place(int lane) {
      int part = address & (3 >>> size);
      int along = laned ? lane * Integer.BYTES + (part << size) : (part * LANES + lane) << size;
      return (first() + along / Integer.BYTES * step()) * Integer.BYTES + along % Integer.BYTES;
    }

    /** Moves the next vector between the VPM and the lanes of a mask. */
    void move(Vpm vpm, int[] lanes, int mask, boolean writes) {
      copy(vpm, lanes, mask, writes);
      address = (address + stride) & 0xff;
    }

    private void copy(Vpm vpm, int[] lanes, int mask, boolean writes) {
      if (size == 2 && mask == When.ALL_LANES) {
        if (writes) {
          Strided.copy(lanes, 0, 1, vpm.words, first(), step(), LANES);
        } else {
          Strided.copy(vpm.words, first(), step(), lanes, 0, 1, LANES);
        }
        return;
      }
      for (int rest = mask; rest != 0; rest &= rest - 1) {
        int lane = Integer.numberOfTrailingZeros(rest);
        int place = place(lane);
        if (writes) {
          vpm.set(place, 1 << size, lanes[lane]);
        } else {
          lanes[lane] = vpm.get(place, 1 << size);
        }
      }
    }
  }

  private final Walk reading = new Walk();
  private final Walk writing = new Walk();
  private boolean canWrite;
  private int unread;

  /** The last vector of one read setup makes way for the next setup by moving here. */
  private final int[] held = new int[LANES];

  private final Walk heldFrom = new Walk();

  private boolean holds;
  private boolean droppedSetup;

  void copyFrom(VpmPort other) {
    reading.copyFrom(other.reading);
    writing.copyFrom(other.writing);
    heldFrom.copyFrom(other.heldFrom);
    System.arraycopy(other.held, 0, held, 0, LANES);
    canWrite = other.canWrite;
    unread = other.unread;
    holds = other.holds;
    droppedSetup = other.droppedSetup;
  }

  /** Returns the word of the VPM that a lane reads or writes next. */
  int nextWord(int lane, boolean writes) {
    return (writes ? writing : holds ? heldFrom : reading).place(lane) / Integer.BYTES;
  }

  /** A program that ends gives up its reads. */
  void clear() {
    unread = 0;
    holds = false;
    droppedSetup = false;
  }

  void setUpRead(Qpu qpu, int setup) {
    droppedSetup = unread + (holds ? 1 : 0) > 1;
    if (droppedSetup) {
      return;
    }
    if (unread == 1) {
      heldFrom.copyFrom(reading);
      reading.move(qpu.shared.vpm, held, When.ALL_LANES, false);
      holds = true;
    }
    reading.setUp(setup);
    unread = Vpm.count(setup, 23, 20);
    qpu.report(Observer.Access.VPM_READ_SETUP, 0);
  }

  void setUpWrite(int setup) {
    writing.setUp(setup);
    canWrite = true;
  }

  boolean canRead() {
    return holds || unread > 0;
  }

  String whyEmpty() {
    return droppedSetup
        ? "its last read setup was dropped: more than one vector of the one before was unread"
        : "has read all the vectors that it set up";
  }

  void read(Qpu qpu, int[] lanes) {
    if (holds) {
      System.arraycopy(held, 0, lanes, 0, LANES);
      holds = false;
    } else {
      reading.move(qpu.shared.vpm, lanes, When.ALL_LANES, false);
      unread--;
    }
    qpu.report(Observer.Access.VPM_READ, 0);
  }

  /** The lanes outside the mask are undefined on hardware. Here they keep their value. */
  void write(Qpu qpu, int[] lanes, int mask) {
    if (!canWrite) {
      throw new Fault("setup", "writes to the VPM before any write setup", "write vw_setup first");
    }
    writing.move(qpu.shared.vpm, lanes, mask, true);
    qpu.report(Observer.Access.VPM_WRITE, 0);
  }
}
