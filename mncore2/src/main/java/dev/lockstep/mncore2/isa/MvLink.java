package dev.lockstep.mncore2.isa;

import java.util.ArrayList;
import java.util.List;

/**
 * One of the few regular copies that make up an MV instruction. It reduces over the units of its
 * source, and copies to all units of its destination.
 *
 * <p>Each form joins a far end, PDM or DRAM, with a near end, which is L2BM if the transfer has
 * one. The two directions of a form have the same links.
 */
public record MvLink(Strand source, Strand destination, int chunks) {
  private static final int GROUPS = Chip.GROUPS;
  private static final int[] EVERY_L2B = {0, 1, 2, 3, 4, 5, 6, 7};

  /** The chunks {@code first}, {@code first + stride} and so on, in each of the units. */
  public record Strand(int[] units, int first, int stride) {
    public int chunk(int index) {
      return first + index * stride;
    }

    static Strand of(int unit) {
      return new Strand(new int[] {unit}, 0, 1);
    }
  }

  public static List<MvLink> of(Move move) {
    if (move.source().memory() != Memory.L2BM && move.destination().memory() != Memory.PDM) {
      return inwards(move, move.source(), move.destination());
    }
    List<MvLink> links = inwards(move, move.destination(), move.source());
    links.replaceAll(
        link ->
            new MvLink(
                /* source= */ link.destination, /* destination= */ link.source, link.chunks));
    return links;
  }

  /** Returns the links as they are from the far end to the near one. */
  private static List<MvLink> inwards(Move move, Move.End far, Move.End near) {
    int chunks = move.chunks();
    boolean farIsPdm = far.memory() == Memory.PDM;
    List<MvLink> links = new ArrayList<>();
    for (int group = 0; group < GROUPS; group++) {
      int l2b = group * Chip.L2BS_PER_GROUP;
      boolean named = group == far.unit();
      Strand own = Strand.of(group);
      switch (move.mode()) {
        case SINGLE -> addIf(named, links, new MvLink(own, Strand.of(near.unit()), chunks));
        case PARALLEL -> links.add(new MvLink(own, Strand.of(l2b + near.unit() % 2), chunks));
        case PAIR ->
            addIf(
                named || !farIsPdm,
                links,
                new MvLink(own, new Strand(new int[] {l2b, l2b + 1}, 0, 1), chunks));
        case QUAD -> {
          for (int side = 0; side < Chip.L2BS_PER_GROUP; side++) {
            Strand four = new Strand(new int[] {side, side + 2, side + 4, side + 6}, group, GROUPS);
            links.add(new MvLink(new Strand(own.units(), side, 2), four, chunks / GROUPS));
          }
        }
        case ALL -> {
          addIf(farIsPdm && named, links, new MvLink(own, new Strand(EVERY_L2B, 0, 1), chunks));
          addIf(
              !farIsPdm,
              links,
              new MvLink(own, new Strand(EVERY_L2B, group, GROUPS), chunks / GROUPS));
        }
        case DISTRIBUTE -> {
          int[] pdm = {far.unit()};
          boolean toDram = near.memory() == Memory.DRAM;
          addIf(toDram, links, new MvLink(new Strand(pdm, group, GROUPS), own, chunks / GROUPS));
          for (int unit = l2b; !toDram && unit < l2b + Chip.L2BS_PER_GROUP; unit++) {
            links.add(new MvLink(new Strand(pdm, unit, Chip.L2BS), Strand.of(unit), chunks));
          }
        }
      }
    }
    return links;
  }

  private static void addIf(boolean condition, List<MvLink> links, MvLink link) {
    if (condition) {
      links.add(link);
    }
  }
}
