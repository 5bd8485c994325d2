package dev.lockstep.targets.vc4;

import dev.lockstep.compiler.ir.Arithmetic;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.compiler.pass.Optimizer;
import dev.lockstep.compiler.pass.SmallArrays;
import dev.lockstep.compiler.pass.StrengthReduction;
import dev.lockstep.compiler.pass.WordPairs;
import dev.lockstep.compiler.schedule.Budget;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Progress;
import dev.lockstep.core.Source;
import dev.lockstep.core.Span;
import dev.lockstep.vc4.asm.Assembler;
import dev.lockstep.vc4.asm.Assembly;
import dev.lockstep.vc4.isa.Program;
import java.util.List;

/**
 * A kernel as checked machine code, for one {@link Setting}.
 *
 * @param text what was assembled
 * @param program its spans are those of the text
 * @param origins for each word, the line of the kernel that it came from
 */
record Shader(Setting setting, String text, Program program, List<Span> origins, int scratchBytes) {
  static final Optimizer OPTIMIZER = new Optimizer(Vc4Arithmetic.INSTANCE, 16, 128);

  /** The most steps in a kernel. */
  private static final int MAX_STEPS = 50_000;

  /** Removing loads and narrowing indices seldom makes a kernel smaller by more than this. */
  private static final int MOST_SHRINKAGE = 2;

  /** The cells of private arrays that are kept in registers, whatever their indices. */
  private static final int ARRAY_CELLS = 32;

  /** Compiles a kernel that {@link Optimizer#simplify} has been over. */
  static Shader compile(Kernel simplified, Setting setting, Budget budget) {
    Arithmetic arithmetic = Vc4Arithmetic.INSTANCE;
    Kernel kernel = inOwnOperations(simplified, setting);
    Storage storage = new Storage(kernel, setting);
    kernel = new Addressing(Tiling.run(kernel, setting), storage).run();
    kernel = setting.isGrouped() ? Vc4Arithmetic.EXPANSION.run(kernel, arithmetic) : kernel;
    kernel = new Lookahead(new StrengthReduction(kernel, arithmetic).run(), storage).run();
    kernel = Masking.run(kernel, setting, storage);
    Code code = Selection.run(kernel);
    Cleaning.removeDead(code);
    requireSmall(kernel, code.blocks.stream().mapToInt(block -> code.steps(block).size()).sum());
    Cleaning.forward(code, List.of(Place.UNIFORM));
    Cleaning.coalesce(code);
    Spilling spilling = new Spilling(code, setting.qpus(), storage.scratchBytes());
    Code allocated =
        Progress.during("allocating registers", () -> Packing.allocate(code, spilling));
    Listing listing = new Listing(kernel.signature(), setting);
    listing.heading(storage, spilling);
    listing.tables(storage.constants(), code.blocks.stream().anyMatch(block -> block.calls));
    listing.blocks(allocated.blocks, Packing.schedule(allocated, budget));
    Program program = checked(Source.of(kernel.signature().name() + ".qasm", listing.text()));
    return new Shader(setting, listing.text(), program, listing.spans(), spilling.bytes());
  }

  /** Leaves only operations that a QPU has. What is far too large is spared the later passes. */
  private static Kernel inOwnOperations(Kernel simplified, Setting setting) {
    Arithmetic arithmetic = Vc4Arithmetic.INSTANCE;
    requireSmall(simplified, size(simplified) / MOST_SHRINKAGE);
    Kernel kernel =
        SmallArrays.run(new Settling(simplified, setting).run(), arithmetic, ARRAY_CELLS);
    kernel = OPTIMIZER.narrow(OPTIMIZER.reorder(kernel));
    kernel = new WordPairs(new Settling(kernel, setting).run(), arithmetic).run();
    requireSmall(kernel, size(kernel));
    kernel = Vc4Arithmetic.EXPANSION.run(kernel, arithmetic);
    requireSmall(kernel, size(kernel));
    return kernel;
  }

  private static void requireSmall(Kernel kernel, int steps) {
    if (steps > MAX_STEPS) {
      throw new InputException(
          Diagnostic.error(
              kernel.signature().span(),
              "limit",
              "the kernel has more than " + MAX_STEPS + " operations of the QPU"));
    }
  }

  /** Counts the nodes that will take about a step or more each, unless a pass removes them. */
  private static int size(Kernel kernel) {
    return (int)
        kernel.body().all().stream()
            .filter(node -> !(node instanceof Value value && value.op() == Op.BITCAST))
            .count();
  }

  /** The assembler and the checker know nothing of the scheduler, so they catch its mistakes. */
  private static Program checked(Source source) {
    List<Diagnostic> findings;
    try {
      Assembly assembly = Assembler.DEFAULT.assemble(List.of(source));
      findings = assembly.check().diagnostics();
      if (findings.isEmpty()) {
        return assembly.program();
      }
    } catch (InputException e) {
      findings = e.diagnostics();
    }
    throw new IllegalStateException(
        "the compiler wrote wrong code:\n" + findings.getFirst().render());
  }
}
