package dev.lockstep.mncore2.isa;

import dev.lockstep.core.BitField;
import org.jspecify.annotations.Nullable;

/** The machine word of one transfer among PDM, DRAM and L2BM. */
public final class MvWord implements Statement {
  private final long[] bits;

  /** Takes over an array laid out as {@link MvFields} says. */
  public MvWord(long[] bits) {
    this.bits = bits;
  }

  /** Returns the transfer, or null for {@code mvnop}. */
  public @Nullable Move decode() {
    if (MvFields.VALID.get(bits) == 0) {
      return null;
    }
    MvRoute route = MvRoute.ALL.get(MvFields.ROUTE.get(bits));
    MvMode mode = MvMode.values()[MvFields.MODE.get(bits)];
    Reduction reduction = null;
    if (mode.isShared() && route.source() == Memory.L2BM) {
      reduction =
          new Reduction(
              Reduction.Op.decode(MvFields.REDUCTION.get(bits)),
              Precision.ALL.get(MvFields.PRECISION.get(bits)));
    }
    boolean wideSource = route.sourceHasWideField();
    return new Move(
        mode,
        end(route.source(), MvFields.SOURCE_UNIT, wideSource),
        end(route.destination(), MvFields.DESTINATION_UNIT, !wideSource),
        MvFields.CHUNKS.get(bits),
        reduction,
        MvFields.TAG.get(bits));
  }

  private Move.End end(Memory memory, BitField unitField, boolean wide) {
    int unit = unitField.get(bits);
    int chunk = (wide ? MvFields.WIDE_ADDRESS : MvFields.NARROW_ADDRESS).get(bits);
    if (memory == Memory.L2BM) {
      return new Move.End(memory, unit, (chunk * MvFields.CHUNK) & -MvFields.BLOCK, null);
    }
    Move.Indirection indirection = null;
    if (memory == Memory.DRAM && MvFields.INDIRECT.get(bits) == 1) {
      indirection = new Move.Indirection(MvFields.DAR_ENTRY.get(bits), MvFields.DAR_RUN.get(bits));
    }
    return new Move.End(memory, unit / Chip.L2BS_PER_GROUP, chunk * MvFields.CHUNK, indirection);
  }

  @Override
  public String asmLine() {
    return "m " + BitField.toBinary(bits, MvFields.BITS);
  }
}
