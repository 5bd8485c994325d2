package dev.lockstep.targets;

import dev.lockstep.compiler.Program;
import dev.lockstep.compiler.ir.Arithmetic;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Verifier;
import dev.lockstep.compiler.run.Interpreter;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs kernels on the {@link Interpreter}, as the front end gives them and with no pass applied.
 *
 * @param printed takes the output of {@code printf}
 */
public record ReferenceDevice(Consumer<String> printed) implements Device {
  @Override
  public String name() {
    return "the reference interpreter";
  }

  @Override
  public CompiledKernel build(Program program, @Nullable String name) {
    Kernel kernel = Verifier.verify(program.kernel(name, Arithmetic.IEEE));
    return new InterpretedKernel(kernel, printed);
  }
}
