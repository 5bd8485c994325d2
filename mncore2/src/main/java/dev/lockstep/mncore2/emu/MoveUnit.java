package dev.lockstep.mncore2.emu;

import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.mncore2.isa.Move;
import dev.lockstep.mncore2.isa.MvFields;
import dev.lockstep.mncore2.isa.MvLink;
import dev.lockstep.mncore2.isa.Reduction;
import org.jspecify.annotations.Nullable;

/** The MV instructions. Each completes at issue, as on the vendor's emulator. */
final class MoveUnit {
  private static final int CHUNK = MvFields.CHUNK;
  private static final int GROUPS = Chip.GROUPS;

  private final ChipState chip;
  private @Nullable DramAddressTable addressTable;
  private long[] buffer = new long[0];

  MoveUnit(ChipState chip) {
    this.chip = chip;
  }

  DramAddressTable addressTable() {
    if (addressTable == null) {
      addressTable = new DramAddressTable();
    }
    return addressTable;
  }

  void execute(Move move) {
    if (move.chunks() == 0) {
      throw new Fault("empty-transfer", "an MV instruction of size 0 stops the machine");
    }
    if (move.destination().memory() == Memory.L2BM) {
      chip.separate();
    }
    for (MvLink link : MvLink.of(move)) {
      MvLink.Strand from = link.source();
      MvLink.Strand to = link.destination();
      int length = link.chunks() * CHUNK;
      if (buffer.length < from.units().length * length) {
        buffer = new long[from.units().length * length];
      }
      for (int i = 0; i < from.units().length; i++) {
        copy(move.source(), from.units()[i], from, link.chunks(), i * length, false);
      }
      reduce(move.reduction(), from.units().length, length);
      for (int unit : to.units()) {
        copy(move.destination(), unit, to, link.chunks(), 0, true);
      }
    }
  }

  /** Eight L2Bs are reduced in two stages: the pair of each group, then the groups. */
  private void reduce(@Nullable Reduction reduction, int units, int length) {
    if (reduction == null) {
      return;
    }
    if (units == Chip.L2BS) {
      ReductionNetwork.fold(reduction, false, buffer, GROUPS, Chip.L2BS_PER_GROUP, length);
    }
    ReductionNetwork.fold(reduction, false, buffer, 1, Math.min(units, GROUPS), length);
  }

  /** Copies one unit's strand to or from the buffer. */
  private void copy(
      Move.End end, int unit, MvLink.Strand strand, int chunks, int offset, boolean write) {
    PagedMemory memory = chip.paged(end.memory(), unit);
    int together = (strand.stride() == 1 && end.indirection() == null) ? chunks : 1;
    for (int i = 0; i < chunks; i += together) {
      int address = address(end, unit, strand.chunk(i));
      if (write) {
        memory.write(address, buffer, offset + i * CHUNK, together * CHUNK);
      } else {
        memory.read(address, buffer, offset + i * CHUNK, together * CHUNK);
      }
    }
  }

  /** Returns where a chunk of a transfer begins in one unit. */
  int address(Move.End end, int unit, int chunk) {
    Move.Indirection indirection = end.indirection();
    return indirection == null
        ? end.address() + chunk * CHUNK
        : addressTable().address(unit, indirection, chunk);
  }
}
