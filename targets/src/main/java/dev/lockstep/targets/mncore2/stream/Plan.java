package dev.lockstep.targets.mncore2.stream;

import dev.lockstep.compiler.ir.Memory;
import dev.lockstep.compiler.run.Grid;
import dev.lockstep.core.Traceable;
import dev.lockstep.targets.mncore2.pack.Packed;
import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;
import java.util.function.Function;

/** A kernel that is compiled for one launch. */
sealed interface Plan permits Streams, WholeArrays {
  /** Runs it on some arrays, and returns how many steps that took. */
  long run(
      Grid grid, Function<Memory, MemorySegment> arrays, Dram dram, Consumer<Traceable> listener);

  Packed program();
}
