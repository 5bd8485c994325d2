package dev.lockstep.mncore2.emu;

import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.mncore2.isa.Move;
import dev.lockstep.mncore2.isa.MvFields;
import dev.lockstep.mncore2.isa.Reduction;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The MV instructions. Each completes at issue, as on the vendor's emulator.
 *
 * <p>Every form is a few links between a far end, PDM or DRAM, and the units of a near end, which
 * is L2BM if the transfer has one. Going towards the near end a link copies to all its units, and
 * going back it reduces over them.
 */
final class MoveUnit {
  private static final int CHUNK = MvFields.CHUNK;
  private static final int GROUPS = Chip.GROUPS;
  private static final int[] EVERY_L2B = {0, 1, 2, 3, 4, 5, 6, 7};

  private final ChipState chip;
  private @Nullable DramAddressTable addressTable;
  private long[] buffer = new long[0];

  /** The chunks {@code first}, {@code first + stride} and so on, in each of the units. */
  private record Strand(int[] units, int first, int stride) {
    static Strand of(int unit) {
      return new Strand(new int[] {unit}, 0, 1);
    }
  }

  private record Link(Strand far, Strand near, int chunks) {}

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
      throw new MachineFault("empty-transfer", "an MV instruction of size 0 stops the machine");
    }
    Memory source = move.source().memory();
    boolean outwards = source == Memory.L2BM || move.destination().memory() == Memory.PDM;
    if (move.destination().memory() == Memory.L2BM) {
      chip.separate();
    }
    Move.End far = outwards ? move.destination() : move.source();
    Move.End near = outwards ? move.source() : move.destination();
    for (Link link : links(move, far, near)) {
      Strand from = outwards ? link.near() : link.far();
      Strand to = outwards ? link.far() : link.near();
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

  private static List<Link> links(Move move, Move.End far, Move.End near) {
    int chunks = move.chunks();
    boolean farIsPdm = far.memory() == Memory.PDM;
    List<Link> links = new ArrayList<>();
    for (int group = 0; group < GROUPS; group++) {
      int l2b = group * Chip.L2BS_PER_GROUP;
      boolean named = group == far.unit();
      Strand own = Strand.of(group);
      switch (move.mode()) {
        case SINGLE -> addIf(named, links, new Link(own, Strand.of(near.unit()), chunks));
        case PARALLEL -> links.add(new Link(own, Strand.of(l2b + near.unit() % 2), chunks));
        case PAIR ->
            addIf(
                named || !farIsPdm,
                links,
                new Link(own, new Strand(new int[] {l2b, l2b + 1}, 0, 1), chunks));
        case QUAD -> {
          for (int side = 0; side < Chip.L2BS_PER_GROUP; side++) {
            Strand four = new Strand(new int[] {side, side + 2, side + 4, side + 6}, group, GROUPS);
            links.add(new Link(new Strand(own.units(), side, 2), four, chunks / GROUPS));
          }
        }
        case ALL -> {
          addIf(farIsPdm && named, links, new Link(own, new Strand(EVERY_L2B, 0, 1), chunks));
          addIf(
              !farIsPdm,
              links,
              new Link(own, new Strand(EVERY_L2B, group, GROUPS), chunks / GROUPS));
        }
        case DISTRIBUTE -> {
          int[] pdm = {far.unit()};
          boolean toDram = near.memory() == Memory.DRAM;
          addIf(toDram, links, new Link(new Strand(pdm, group, GROUPS), own, chunks / GROUPS));
          for (int unit = l2b; !toDram && unit < l2b + Chip.L2BS_PER_GROUP; unit++) {
            links.add(new Link(new Strand(pdm, unit, Chip.L2BS), Strand.of(unit), chunks));
          }
        }
      }
    }
    return links;
  }

  private static void addIf(boolean condition, List<Link> links, Link link) {
    if (condition) {
      links.add(link);
    }
  }

  /** Copies one unit's strand to or from the buffer. */
  private void copy(Move.End end, int unit, Strand strand, int chunks, int offset, boolean write) {
    PagedMemory memory = chip.paged(end.memory(), unit);
    Move.Indirection indirection = end.indirection();
    int together = (strand.stride() == 1 && indirection == null) ? chunks : 1;
    for (int i = 0; i < chunks; i += together) {
      int chunk = strand.first() + i * strand.stride();
      int address =
          indirection == null
              ? end.address() + chunk * CHUNK
              : addressTable().address(unit, indirection, chunk);
      if (write) {
        memory.write(address, buffer, offset + i * CHUNK, together * CHUNK);
      } else {
        memory.read(address, buffer, offset + i * CHUNK, together * CHUNK);
      }
    }
  }
}
