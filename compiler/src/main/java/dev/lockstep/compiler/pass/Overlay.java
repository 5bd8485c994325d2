package dev.lockstep.compiler.pass;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Builder;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;

/**
 * Passes a stored value on to a load, for a machine that reads all its inputs before it writes.
 * Places have 32-bit offsets, and those of different sizes need 64-bit integers.
 */
public record Overlay(Builder out) {
  /**
   * Returns what a place holds after a store to another, which may cover none, some or all of it.
   */
  public Value after(Access other, Value written, Access place, Value old) {
    int size = place.cell().bytes();
    if (other.cell().bytes() == size && other.unit() == size && place.unit() == size) {
      Value stored = out.wrap(place.cell(), out.bitcast(old.type(), written));
      return out.select(out.apply(Op.EQ, other.offset(), place.offset()), stored, old);
    }
    Value apart = out.convert(Type.I64, out.apply(Op.SUB, bytes(other), bytes(place)));
    Value meets =
        out.apply(
            Op.ULT,
            out.apply(Op.ADD, apart, other.cell().bytes() - 1L),
            other.cell().bytes() + size - 1L);
    Value mask = moved(out.constant(Type.I64, -1L >>> (-other.cell().bytes() * Byte.SIZE)), apart);
    Value changes = out.apply(Op.XOR, moved(asLong(written), apart), asLong(old));
    Value mixed = out.apply(Op.XOR, asLong(old), out.apply(Op.AND, changes, mask));
    Value whole = out.bitcast(old.type(), out.convert(old.type().integer(), mixed));
    return out.select(meets, out.wrap(place.cell(), whole), old);
  }

  private Value bytes(Access place) {
    return out.apply(Op.MUL, place.offset(), place.unit());
  }

  private Value asLong(Value value) {
    return out.convert(Type.I64, out.bitcast(value.type().integer(), value));
  }

  private Value moved(Value bits, Value bytes) {
    return out.select(
        out.apply(Op.LT, bytes, 0),
        out.apply(Op.SHR, bits, out.apply(Op.MUL, bytes, -Byte.SIZE)),
        out.apply(Op.SHL, bits, out.apply(Op.MUL, bytes, Byte.SIZE)));
  }
}
