package dev.lockstep.targets;

import dev.lockstep.compiler.ir.Arithmetic;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.run.Grid;
import dev.lockstep.compiler.run.Interpreter;
import java.util.function.Consumer;

/**
 * IR that runs on the {@link Interpreter}.
 *
 * @param printed takes the output of {@code printf}
 */
public record InterpretedKernel(Kernel kernel, Consumer<String> printed) implements CompiledKernel {
  @Override
  public Kernel.Signature signature() {
    return kernel.signature();
  }

  @Override
  public void launch(Grid grid, Object... arguments) {
    Interpreter.run(kernel, Arithmetic.IEEE, grid, bind(arguments), printed);
  }

  @Override
  public String listing() {
    return kernel.toString();
  }
}
