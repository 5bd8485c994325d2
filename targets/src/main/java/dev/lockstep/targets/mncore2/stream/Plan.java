package dev.lockstep.targets.mncore2.stream;

import dev.lockstep.compiler.run.Grid;
import dev.lockstep.targets.HostMemory;

/** A kernel that is compiled for one launch. */
sealed interface Plan permits Streams, WholeArrays {
  void run(Grid grid, HostMemory arrays, Host host);
}
