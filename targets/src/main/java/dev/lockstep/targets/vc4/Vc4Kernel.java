package dev.lockstep.targets.vc4;

import dev.lockstep.compiler.Program;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.pass.Groups;
import dev.lockstep.compiler.pass.Twins;
import dev.lockstep.compiler.run.Arguments;
import dev.lockstep.compiler.run.Grid;
import dev.lockstep.compiler.schedule.Budget;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Progress;
import dev.lockstep.targets.CompiledKernel;
import dev.lockstep.targets.Foreknown;
import dev.lockstep.targets.Refusals;
import dev.lockstep.vc4.isa.Chip;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A kernel for the QPUs. It has code for each setting. */
final class Vc4Kernel implements CompiledKernel {
  private static final Refusals.Reason NO_PRINTF =
      new Refusals.Reason(
          "a QPU cannot call printf",
          "write the values to an array, or try the kernel on --target cpu");

  private final Vc4Device device;
  private final Kernel kernel;
  private final int qpus;
  private final Budget budget;
  private final boolean showsGroups;
  private final Map<Setting, Shader> shaders = new HashMap<>();

  Vc4Kernel(Vc4Device device, Kernel lowered, int qpus, Budget budget) {
    this.device = device;
    this.kernel =
        Program.deeply(
            () -> {
              Kernel simplified = Shader.OPTIMIZER.simplify(Refusals.unlessHuge(lowered));
              Refusals.check(simplified, Map.of(Refusals.Statement.PRINTF, NO_PRINTF));
              return simplified;
            });
    this.qpus = qpus;
    this.budget = budget;
    showsGroups = Program.deeply(() -> Groups.showIn(kernel));
  }

  @Override
  public Kernel.Signature signature() {
    return kernel.signature();
  }

  @Override
  public String listing() {
    return listing(Foreknown.NOTHING);
  }

  /** Sizes and numbers are uniforms, so only the size of a work-group can change the code. */
  @Override
  public String listing(Foreknown launch) {
    List<Integer> group =
        signature().groupSize().isEmpty() ? List.of(Chip.LANES, 1, 1) : signature().groupSize();
    return shader(Twins.none(signature()), launch.grid() == null ? group : group(launch.grid()))
        .text();
  }

  private List<Integer> group(Grid given) {
    Grid grid = given.requiredBy(signature()).withDefaultLocal(qpus * Chip.LANES);
    return IntStream.of(grid.local()).boxed().toList();
  }

  private Shader shader(List<Integer> twins, List<Integer> group) {
    Setting setting = new Setting(qpus, twins, showsGroups ? group : List.of());
    if (setting.teams() == 0) {
      throw refusal(
          "a work-group has at most "
              + qpus * Chip.LANES
              + " work-items on "
              + qpus
              + " QPUs, not "
              + setting.groupItems());
    }
    return shaders.computeIfAbsent(
        setting,
        _ ->
            Program.deeply(
                () -> Progress.during("compiling", () -> Shader.compile(kernel, setting, budget))));
  }

  private InputException refusal(String message) {
    return new InputException(Diagnostic.error(signature().span(), "launch", message));
  }

  @Override
  public void launch(Grid grid, Object... given) {
    Arguments arguments = bind(given);
    for (int d = 0; d < Grid.DIMENSIONS; d++) {
      if (grid.offset()[d] + grid.global()[d] >= Setting.MAX_EXTENT) {
        throw refusal("on the QPUs, global sizes and ids are below " + Setting.MAX_EXTENT);
      }
    }
    if (grid.items() == 0) {
      return;
    }
    Shader shader = shader(Twins.of(signature(), arguments), group(grid));

    new Host(signature(), shader, arguments).run(grid, device);
  }
}
