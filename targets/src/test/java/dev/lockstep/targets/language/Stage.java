package dev.lockstep.targets.language;

import dev.lockstep.compiler.Program;
import dev.lockstep.compiler.ir.Arithmetic;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Verifier;
import dev.lockstep.compiler.pass.Optimizer;
import dev.lockstep.targets.CompiledKernel;
import dev.lockstep.targets.Device;
import dev.lockstep.targets.InterpretedKernel;
import java.util.List;
import java.util.function.UnaryOperator;

/** The interpreter after a stage of the optimizer, which tells a wrong pass from wrong bytecode. */
enum Stage implements Device {
  SIMPLIFIED,
  REORDERED,
  NARROWED;

  private static final Optimizer OPTIMIZER = new Optimizer(Arithmetic.IEEE, 24, 128);
  private static final List<UnaryOperator<Kernel>> PASSES =
      List.of(OPTIMIZER::simplify, OPTIMIZER::reorder, OPTIMIZER::narrow);

  private Kernel optimized(Kernel lowered) {
    Kernel kernel = lowered;
    for (UnaryOperator<Kernel> pass : PASSES.subList(0, ordinal() + 1)) {
      kernel = Verifier.verify(pass.apply(kernel));
    }
    return kernel;
  }

  @Override
  public CompiledKernel build(Program program, String name) {
    Kernel kernel = Program.deeply(() -> optimized(program.kernel(name, Arithmetic.IEEE)));
    return new InterpretedKernel(kernel, _ -> {});
  }
}
