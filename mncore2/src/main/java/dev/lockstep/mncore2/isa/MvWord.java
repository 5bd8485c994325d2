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

  long[] bits() {
    return bits;
  }

  /**
   * Returns the transfer, or null for {@code mvnop}.
   *
   * @throws UndefinedField if a field has a value that means nothing
   */
  public @Nullable Move decode() {
    if (MvFields.VALID.get(bits) == 0) {
      return null;
    }
    UndefinedField.require(
        MvFields.ROUTE.get(bits) < MvRoute.ALL.size(), MvFields.ROUTE, "no MV has this direction");
    MvRoute route = MvRoute.ALL.get(MvFields.ROUTE.get(bits));
    MvMode[] modes = MvMode.values();
    int code = MvFields.MODE.get(bits);
    UndefinedField.require(
        code < modes.length && modes[code].hasRoute(route),
        MvFields.MODE,
        "no MV in this direction has this mode");
    MvMode mode = modes[code];
    int chunks = MvFields.CHUNKS.get(bits);
    UndefinedField.require(
        mode.ordinal() <= MvMode.PARALLEL.ordinal()
            || chunks * MvFields.CHUNK % MvFields.BLOCK == 0,
        MvFields.CHUNKS,
        "the size must be a multiple of 64 in this mode");
    Reduction reduction =
        (mode.isShared() && route.source() == Memory.L2BM)
            ? Reduction.decode(bits, MvFields.REDUCTION, MvFields.PRECISION)
            : null;
    boolean wideSource = route.sourceHasWideField();
    return new Move(
        mode,
        end(route.source(), MvFields.SOURCE_UNIT, wideSource),
        end(route.destination(), MvFields.DESTINATION_UNIT, !wideSource),
        chunks,
        reduction,
        MvFields.TAG.get(bits),
        MvFields.PRIORITY.get(bits));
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
