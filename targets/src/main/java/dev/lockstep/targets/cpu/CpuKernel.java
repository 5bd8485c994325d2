package dev.lockstep.targets.cpu;

import dev.lockstep.compiler.Program;
import dev.lockstep.compiler.ir.Arithmetic;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.pass.LocalShuffles;
import dev.lockstep.compiler.pass.Optimizer;
import dev.lockstep.compiler.run.Arguments;
import dev.lockstep.compiler.run.Grid;
import dev.lockstep.targets.CompiledKernel;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** A kernel for the CPU. It is built afresh for each {@link Setting} that it is launched in. */
final class CpuKernel implements CompiledKernel {
  static final Optimizer OPTIMIZER = new Optimizer(Arithmetic.IEEE, 24, 128);

  private final Kernel kernel;
  private final Setting.Needs needs;
  private final CpuDevice.Options options;
  private final Crew crew;
  private final Consumer<String> printed;
  private final Map<Setting, Variant> variants = new ConcurrentHashMap<>();

  CpuKernel(Kernel lowered, CpuDevice.Options options, Crew crew, Consumer<String> printed) {
    kernel = Program.deeply(() -> OPTIMIZER.simplify(LocalShuffles.run(lowered, Arithmetic.IEEE)));
    needs = Program.deeply(() -> Setting.Needs.of(kernel));
    this.options = options;
    this.crew = crew;
    this.printed = printed;
  }

  @Override
  public Kernel.Signature signature() {
    return kernel.signature();
  }

  @Override
  public void launch(Grid given, Object... objects) {
    Arguments arguments = bind(objects);
    Grid grid = given.requiredBy(signature());
    if (grid.items() == 0) {
      return;
    }
    grid = needs.groups() ? grid.withDefaultLocal() : grid;
    Variant variant =
        variants.computeIfAbsent(
            Setting.of(kernel, needs, grid, arguments),
            setting -> Program.deeply(() -> new Variant(kernel, setting, options)));
    // What is printed comes in the order of the work-items' tiles.
    new Launch(variant, grid, arguments, printed, needs.prints() ? 1 : options.threads()).run(crew);
  }

  boolean isWarm() {
    return variants.values().stream().anyMatch(variant -> variant.tile(0).pace.isSettled());
  }

  @Override
  public String listing() {
    return Program.deeply(() -> OPTIMIZER.narrow(kernel).toString());
  }
}
