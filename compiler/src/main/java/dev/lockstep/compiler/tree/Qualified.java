package dev.lockstep.compiler.tree;

import dev.lockstep.compiler.ir.Space;

/** A type with its qualifiers. Those of an array are those of its elements. */
public record Qualified(CType type, Space space, boolean isConst, boolean isVolatile) {
  public static Qualified plain(CType type) {
    return new Qualified(type, Space.PRIVATE, false, false);
  }

  public Qualified with(CType other) {
    return new Qualified(other, space, isConst, isVolatile);
  }

  public Qualified in(Space other) {
    return new Qualified(type, other, isConst, isVolatile);
  }

  /** Returns another type with these qualifiers added to its own. */
  public Qualified over(Qualified other) {
    return new Qualified(
        other.type,
        space == Space.PRIVATE ? other.space : space,
        isConst || other.isConst,
        isVolatile || other.isVolatile);
  }

  public boolean isReadOnly() {
    return isConst || space == Space.CONSTANT;
  }

  @Override
  public String toString() {
    return (isConst ? "const " : "")
        + (isVolatile ? "volatile " : "")
        + ((space == Space.PRIVATE || space == Space.ANY) ? "" : space.spelling() + " ")
        + type;
  }
}
