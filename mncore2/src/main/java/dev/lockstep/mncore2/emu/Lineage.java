package dev.lockstep.mncore2.emu;

import dev.lockstep.core.Scalar;
import dev.lockstep.core.Traceable.Cell;
import dev.lockstep.core.Traceable.Operand;
import dev.lockstep.core.Traceable.Write;
import dev.lockstep.mncore2.isa.Program;
import dev.lockstep.mncore2.isa.Reduction;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Collects how one statement writes one cell. Where it does so twice, the later write counts. */
final class Lineage {
  final State state;
  final int unit;
  final int address;

  private final Set<Operand> operands = new LinkedHashSet<>();
  private @Nullable String action;

  Lineage(Cell cell) {
    state = State.valueOf(cell.space());
    unit = cell.unit();
    address = cell.address();
  }

  /** Starts to describe a write. */
  void begin(String what) {
    action = what;
    operands.clear();
  }

  void add(String role, State space, int inUnit, int at, @Nullable Scalar type) {
    operands.add(
        new Operand(role, new Cell(space.name(), inUnit, Math.floorMod(at, space.size())), type));
  }

  /** Returns how far the cell lies after an address, in a memory that wraps. */
  int after(int first) {
    return (address - first) & (state.size() - 1);
  }

  static @Nullable Scalar typeOf(@Nullable Reduction reduction) {
    return reduction == null ? null : type(reduction.op().isFloat(), reduction.precision().bits());
  }

  static Scalar type(boolean isFloat, int bits) {
    return isFloat ? Scalar.valueOf("FLOAT" + bits) : Scalar.integer(true, bits);
  }

  Optional<Write> write(Program.Entry entry) {
    return Optional.ofNullable(action)
        .map(what -> new Write(entry.span(), what, List.copyOf(operands)));
  }
}
