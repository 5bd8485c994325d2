package dev.lockstep.targets.mncore2;

import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Memory;
import dev.lockstep.compiler.ir.Parameter;
import dev.lockstep.compiler.run.Grid;
import dev.lockstep.compiler.schedule.Budget;
import dev.lockstep.mncore2.judge.Tolerance;
import dev.lockstep.mncore2.tensor.Placement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A kernel, and where a testcase has its arrays.
 *
 * @param kernel simplified and specialised for the grid, with its loops not written out
 * @param contest whether memory starts at zero and transfers finish at once
 */
public record Problem(
    Kernel kernel,
    Grid grid,
    List<Placement> inputs,
    List<Placement> outputs,
    List<Tolerance> tolerances,
    boolean contest,
    Budget budget) {

  /** Returns the tensor that a parameter points to, or null for any other memory. */
  public @Nullable Placement placement(Memory memory) {
    int input = position(Parameter.Kind.INPUT, memory);
    int output = position(Parameter.Kind.OUTPUT, memory);
    return input >= 0 ? inputs.get(input) : output >= 0 ? outputs.get(output) : null;
  }

  /** Returns the tolerance of an output. */
  public Tolerance tolerance(Memory memory) {
    return tolerances.get(position(Parameter.Kind.OUTPUT, memory));
  }

  /** Tells whether an output shares addresses with any input. */
  public boolean liesOverInput(Placement output) {
    return inputs.stream()
        .anyMatch(
            input ->
                input.memory() == output.memory()
                    && Extents.meets(input, output.address(), Extents.end(output)));
  }

  public boolean overwritesInputs() {
    return outputs.stream().anyMatch(this::liesOverInput);
  }

  private int position(Parameter.Kind kind, Memory memory) {
    return parameters(kernel.signature(), kind).stream()
        .map(Parameter::memory)
        .toList()
        .indexOf(memory);
  }

  static List<Parameter> parameters(Kernel.Signature kernel, Parameter.Kind kind) {
    return kernel.parameters().stream().filter(parameter -> parameter.kind() == kind).toList();
  }
}
