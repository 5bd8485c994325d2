package dev.lockstep.compiler.ir;

import dev.lockstep.core.Span;
import java.util.List;

/** A kernel with all its calls inlined. */
public record Kernel(Signature signature, List<Memory> memories, Region body, int valueCount) {
  /**
   * What a caller sees of a kernel.
   *
   * @param groupSize the work-group size that it requires in three dimensions, or nothing
   */
  public record Signature(
      String name, List<Parameter> parameters, List<Integer> groupSize, Span span) {}

  /** Returns the IR as text. */
  @Override
  public String toString() {
    return Printer.print(this);
  }
}
