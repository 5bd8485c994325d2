package dev.lockstep.targets;

import dev.lockstep.compiler.Program;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.pass.Twins;
import dev.lockstep.compiler.run.Arguments;
import dev.lockstep.compiler.run.Grid;
import dev.lockstep.core.Progress;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;

/**
 * A kernel that is compiled for the {@link Particulars} of each launch, unless it has the code from
 * one of the last few.
 *
 * @param <C> the code for one launch
 */
public abstract class SpecializedKernel<C> implements CompiledKernel {
  private static final int MOST_KEPT = 16;

  /** The kernel for any launch. */
  protected final Kernel kernel;

  private final SequencedMap<Particulars, C> kept = new LinkedHashMap<>();

  protected SpecializedKernel(Kernel kernel) {
    this.kernel = kernel;
  }

  /** Is called on a deep stack. */
  protected abstract C compile(Particulars launch);

  /** Is called on a deep stack, for a grid that is not empty. */
  protected abstract void run(C code, Grid grid, HostMemory memory);

  @Override
  public final Kernel.Signature signature() {
    return kernel.signature();
  }

  @Override
  public final void launch(Grid given, Object... objects) {
    Arguments arguments = bind(objects);
    Grid grid = completed(given);
    if (grid.items() == 0) {
      return;
    }
    HostMemory memory = new HostMemory(kernel, arguments);
    C code =
        code(
            new Particulars(
                grid,
                Foreknown.of(signature(), grid, arguments).numbers(),
                Twins.of(signature(), arguments),
                memory.sizes()));
    Program.deeply(
        () -> {
          run(code, grid, memory);
          return code;
        });
  }

  /** Gives a grid the size of work-group that it will run with. */
  protected final Grid completed(Grid given) {
    return given.requiredBy(signature()).withDefaultLocal();
  }

  /** Returns the code for a launch, which becomes the {@link #latest}. */
  protected final C code(Particulars launch) {
    C earlier = kept.get(launch);
    C code =
        earlier != null
            ? earlier
            : Program.deeply(() -> Progress.during("compiling", () -> compile(launch)));
    kept.putLast(launch, code);
    if (kept.size() > MOST_KEPT) {
      kept.pollFirstEntry();
    }
    return code;
  }

  /** Returns the code that was last asked for, if there is any. */
  protected final Optional<C> latest() {
    return Optional.ofNullable(kept.lastEntry()).map(Map.Entry::getValue);
  }
}
