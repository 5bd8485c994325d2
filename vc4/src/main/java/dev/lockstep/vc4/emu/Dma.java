package dev.lockstep.vc4.emu;

import static dev.lockstep.vc4.isa.Chip.LANES;

/**
 * One QPU's transfers between memory and the VPM. A transfer is complete as soon as it starts, so
 * one that follows another needs no wait between them.
 */
final class Dma {
  private static final int LOAD_STRIDE_ID = 9;
  private static final int STORE_ID = 2;
  private static final int STORE_STRIDE_ID = 3;

  /**
   * A block of rows in memory, and where it lies in the VPM.
   *
   * @param length the elements in a row
   * @param mode the size of an element, with the offset of the first within its word
   * @param advance the bytes from one row to the next in the VPM, along a row or down a column; or
   *     0 if vertical rows lie in neighbouring columns
   */
  private record Transfer(
      int rows, int length, int mode, boolean vertical, int x, int y, int advance) {
    /** Returns the place in the VPM of a byte of a row. */
    int place(int row, int offset) {
      int along = ((mode * width(mode)) & 3) + row * advance + offset;
      if (!vertical) {
        return y * Vpm.ROW_BYTES + x * Integer.BYTES + along;
      }
      int column = advance == 0 ? x + row : x;
      return Vpm.down(column % LANES, (y + (column & -LANES)) * Integer.BYTES + along);
    }
  }

  private int loadSetup;
  private int loadPitch;
  private int storeSetup;
  private int storeStride;

  void copyFrom(Dma other) {
    loadSetup = other.loadSetup;
    loadPitch = other.loadPitch;
    storeSetup = other.storeSetup;
    storeStride = other.storeStride;
  }

  /** Takes a write to the setup register of file A. */
  void setUpReading(Qpu qpu, int setup) {
    if (Vpm.field(setup, 31, 28) == LOAD_STRIDE_ID) {
      // The guide has 13 bits. On hardware, sgemm is right at 12,288 bytes and wrong at 18,432.
      loadPitch = Vpm.field(setup, 13, 0);
    } else if (setup < 0) {
      loadSetup = setup;
    } else if (Vpm.field(setup, 31, 30) == 0) {
      qpu.vpm.setUpRead(qpu, setup);
    } else {
      throw reserved(setup);
    }
  }

  /** Takes a write to the setup register of file B. */
  void setUpWriting(Qpu qpu, int setup) {
    switch (Vpm.field(setup, 31, 30)) {
      case 0 -> qpu.vpm.setUpWrite(setup);
      case STORE_ID -> storeSetup = setup;
      case STORE_STRIDE_ID -> storeStride = setup;
      default -> throw reserved(setup);
    }
  }

  private static Fault reserved(int setup) {
    return Fault.unsupported("writes the setup " + Memory.show(setup) + ", whose kind is reserved");
  }

  void load(Qpu qpu, int address) {
    int setup = given(loadSetup, "vr_setup");
    int mode = Vpm.field(setup, 30, 28);
    boolean vertical = Vpm.field(setup, 11, 11) != 0;
    int pitchCode = Vpm.field(setup, 27, 24);
    Transfer transfer =
        new Transfer(
            Vpm.count(setup, 19, 16),
            Vpm.count(setup, 23, 20),
            mode,
            vertical,
            Vpm.field(setup, 3, 0),
            Vpm.field(setup, 10, 4),
            Vpm.count(setup, 15, 12) * width(mode) * (vertical ? 1 : LANES));
    move(qpu, transfer, address, pitchCode == 0 ? loadPitch : 8 << pitchCode, false);
  }

  void store(Qpu qpu, int address) {
    int setup = given(storeSetup, "vw_setup");
    int mode = Vpm.field(setup, 2, 0);
    if (mode == 1) {
      throw Fault.unsupported("starts a DMA store with the reserved width 1");
    }
    boolean vertical = Vpm.field(setup, 14, 14) == 0;
    // The guide has block mode pack short rows together. QPULib and VC4C set it, and on hardware
    // each of their rows still starts a row or column of its own.
    boolean isBlock = Vpm.field(storeStride, 16, 16) != 0;
    int length = Vpm.count(setup, 22, 16);
    int bytes = length * width(mode);
    Transfer transfer =
        new Transfer(
            Vpm.count(setup, 29, 23),
            length,
            mode,
            vertical,
            Vpm.field(setup, 6, 3),
            Vpm.field(setup, 13, 7),
            vertical ? 0 : Vpm.ROW_BYTES * (isBlock ? Math.ceilDiv(bytes, Vpm.ROW_BYTES) : 1));
    move(qpu, transfer, address, bytes + Vpm.field(storeStride, 15, 0), true);
  }

  private static int given(int setup, String register) {
    if (setup == 0) {
      throw new Fault("setup", "starts DMA before any DMA setup", "write " + register + " first");
    }
    return setup;
  }

  private static int width(int mode) {
    return mode >= 4 ? 1 : mode >= 2 ? 2 : Integer.BYTES;
  }

  private static void move(Qpu qpu, Transfer transfer, int address, int pitch, boolean stores) {
    Shared shared = qpu.shared;
    int width = width(transfer.mode());
    int bytes = transfer.length() * width;
    if (transfer.place(transfer.rows() - 1, bytes - width) >= Vpm.ROWS * Vpm.ROW_BYTES) {
      throw new Fault("vpm", "starts DMA that runs past the VPM's " + Vpm.ROWS + " rows", null);
    }
    try {
      if (width == Integer.BYTES && shared.lineage == null) {
        moveWords(shared, transfer, address, pitch, stores);
      } else {
        moveElements(shared, transfer, address, pitch, stores);
      }
    } catch (Memory.Unmapped e) {
      throw Fault.outside(stores ? "stores by DMA" : "loads by DMA", e.address, shared.memory);
    }
    if (shared.observer != null) {
      shared.observer.transfer(qpu.number, stores, address, transfer.rows(), bytes, pitch);
    }
  }

  private static void moveWords(
      Shared shared, Transfer transfer, int address, int pitch, boolean stores) {
    int rows = transfer.rows();
    int length = transfer.length();
    int step = transfer.vertical() ? LANES : 1;
    if (length == 1 && pitch == Integer.BYTES && !transfer.vertical()) {
      // This is how QPULib stores a column, and it is much faster as one row.
      step = transfer.advance() / Integer.BYTES;
      length = rows;
      rows = 1;
    }
    for (int row = 0; row < rows; row++) {
      int first = transfer.place(row, 0) / Integer.BYTES;
      shared.memory.copy(address + row * pitch, shared.vpm.words, first, step, length, stores);
    }
  }

  private static void moveElements(
      Shared shared, Transfer transfer, int address, int pitch, boolean stores) {
    int width = width(transfer.mode());
    for (int row = 0; row < transfer.rows(); row++) {
      for (int offset = 0; offset < transfer.length() * width; offset += width) {
        int at = ((address + row * pitch) & -width) + offset;
        int place = transfer.place(row, offset);
        int word = shared.memory.word(at);
        if (shared.lineage != null) {
          shared.lineage.transferred(at, place / Integer.BYTES, stores);
        }
        if (stores) {
          shared.memory.write(at, Vpm.withPart(word, at, width, shared.vpm.get(place, width)));
        } else {
          shared.vpm.set(place, width, Vpm.part(word, at, width));
        }
      }
    }
  }
}
