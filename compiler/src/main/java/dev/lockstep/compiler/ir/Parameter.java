package dev.lockstep.compiler.ir;

import dev.lockstep.core.Scalar;
import dev.lockstep.core.Span;
import org.jspecify.annotations.Nullable;

/**
 * A parameter of a kernel.
 *
 * @param typeName its type as OpenCL C writes it
 * @param scalar the kind of its numbers, or of those that it points to; null for a struct or void
 * @param bytes the size of its type, or of the one that it points to
 * @param memory where it points, or where a vector or struct is passed; null for a number
 */
public record Parameter(
    String name,
    Kind kind,
    String typeName,
    @Nullable Scalar scalar,
    int bytes,
    @Nullable Memory memory,
    Span span) {
  /** How an argument is passed. */
  public enum Kind {
    NUMBER,
    /** A vector or a struct, by value. */
    AGGREGATE,
    /** A pointer to constant memory, or to const global memory. */
    INPUT,
    /** Any other pointer to global memory. */
    OUTPUT,
    LOCAL
  }

  public boolean isBuffer() {
    return kind == Kind.INPUT || kind == Kind.OUTPUT;
  }
}
