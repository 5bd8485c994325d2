package dev.lockstep.vc4.emu;

import dev.lockstep.vc4.arith.Operation;
import dev.lockstep.vc4.emu.Observer.Access;
import dev.lockstep.vc4.isa.Address;
import dev.lockstep.vc4.isa.Chip;
import java.util.function.ObjIntConsumer;

/** What reading and writing the addresses above the register files does. */
final class Ports {
  private Ports() {}

  /** Tells whether an address is one device, whichever file it is read through. */
  static boolean isInBothFiles(int address) {
    return address == Address.UNIFORM || address == Address.VPM || address == Address.MUTEX;
  }

  /** Plans a read, and returns the slot that has the value. */
  static int read(Plan plan, int address, boolean fileB) {
    int slot = fileB ? Slot.READ_B : Slot.READ_A;
    switch (address) {
      case Address.NUMBER -> {
        return fileB ? Slot.QPU_NUMBER : Slot.LANE_NUMBER;
      }
      case Address.UNIFORM -> plan.addAccess(qpu -> qpu.readUniform(slot));
      case Address.VPM ->
          plan.addAccess(new Wait.VpmData(), qpu -> qpu.vpm.read(qpu, qpu.vectors[slot]));
      case Address.VPM_SETUP, Address.DMA -> {
        plan.addAccess(qpu -> qpu.report(Access.DMA_WAIT, fileB ? 1 : 0));
        return Slot.ZERO;
      }
      case Address.MUTEX -> {
        plan.addAccess(
            new Wait.Mutex(),
            qpu -> {
              qpu.shared.mutexHolder = qpu;
              qpu.report(Access.MUTEX, 0);
            });
        return Slot.ZERO;
      }
      default -> throw graphics("reads", address);
    }
    return slot;
  }

  /** Plans the write of a slot to an address that is neither in a file nor one of r0 to r3. */
  static void write(Plan plan, int address, boolean fileB, int slot, When when) {
    switch (address) {
      case Address.NOTHING -> {}
      case Address.R5 -> {
        int within = (fileB ? Chip.LANES : Chip.QUAD) - 1;
        plan.add(qpu -> qpu.replicate(Slot.R5, slot, within, when.lanes(qpu)));
      }
      case Address.VPM ->
          plan.addAccess(
              new Action.Apart(qpu -> qpu.vpm.write(qpu, qpu.vectors[slot], when.lanes(qpu))));
      case Address.TMU0, Address.TMU1 -> {
        int unit = address == Address.TMU0 ? 0 : 1;
        plan.addAccess(
            new Wait.TmuQueue(unit, false),
            new Action.Apart(
                qpu -> qpu.tmus[unit].request(qpu, qpu.vectors[slot], when.lanes(qpu))));
      }
      case Address.SFU, Address.SFU + 1, Address.SFU + 2, Address.SFU + 3 ->
          plan.compute(Operation.special(address - Address.SFU), Slot.R4, slot, slot, When.ALWAYS);
      default -> {
        ObjIntConsumer<Qpu> register = scalar(address, fileB);
        Action write =
            qpu -> {
              if ((when.lanes(qpu) & 1) != 0) {
                register.accept(qpu, qpu.vectors[slot][0]);
              }
            };
        plan.addAccess(address == Address.DMA ? new Action.Apart(write) : write);
      }
    }
  }

  /** Returns a register that takes only lane 0. */
  private static ObjIntConsumer<Qpu> scalar(int address, boolean fileB) {
    return switch (address) {
      case Address.TMU_NO_SWAP ->
          (qpu, value) -> qpu.report(Access.TMU_NO_SWAP, value == 0 ? 0 : 1);
      case Address.INTERRUPT -> (qpu, value) -> qpu.shared.interrupts += value == 0 ? 0 : 1;
      case Address.UNIFORM_POINTER -> (qpu, value) -> qpu.uniformPointer = value;
      case Address.VPM_SETUP ->
          fileB
              ? (qpu, value) -> qpu.dma.setUpWriting(qpu, value)
              : (qpu, value) -> qpu.dma.setUpReading(qpu, value);
      case Address.DMA ->
          fileB
              ? (qpu, value) -> qpu.dma.store(qpu, value)
              : (qpu, value) -> qpu.dma.load(qpu, value);
      case Address.MUTEX ->
          (qpu, _) -> {
            qpu.shared.mutexHolder = null;
            qpu.report(Access.MUTEX, 0);
          };
      default -> throw graphics("writes", address);
    };
  }

  private static Fault graphics(String verb, int address) {
    return Fault.unsupported(
        verb + " register address " + address + ", which is unused or serves only graphics");
  }
}
