package dev.lockstep.targets.mncore2;

import dev.lockstep.compiler.Program;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.ir.Parameter;
import dev.lockstep.compiler.run.Arguments;
import dev.lockstep.compiler.run.Grid;
import dev.lockstep.compiler.schedule.Budget;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Scalar;
import dev.lockstep.mncore2.judge.Testcase;
import dev.lockstep.mncore2.tensor.ElementType;
import dev.lockstep.mncore2.tensor.Placement;
import dev.lockstep.targets.Foreknown;
import dev.lockstep.targets.mncore2.chip.ChipCompiler;
import dev.lockstep.targets.mncore2.effect.Preparation;
import dev.lockstep.targets.mncore2.map.ElementWise;
import dev.lockstep.targets.mncore2.map.NotElementWise;
import dev.lockstep.targets.mncore2.pack.Packed;
import dev.lockstep.targets.mncore2.select.MnCore2Arithmetic;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compiles a kernel to a solution of a testcase. It reads the testcase's layouts, never its values.
 */
public final class MnCore2Compiler {
  private MnCore2Compiler() {}

  /**
   * Compiles. In(k) is the kernel's k-th pointer to const, and Out(k) its k-th other pointer.
   *
   * @param known every scalar argument, and the grid, or null for one work-item for each element of
   *     Out(0)
   * @param contest whether memory starts at zero and transfers finish at once
   * @throws InputException at a line that does not fit the testcase or the machine
   */
  public static Packed compile(
      Program program,
      @Nullable String name,
      Testcase testcase,
      Foreknown known,
      boolean contest,
      Budget budget) {
    return compile(program, name, Tensors.of(testcase), known, contest, budget);
  }

  /** Compiles for tensors that need no testcase. */
  public static Packed compile(
      Program program,
      @Nullable String name,
      Tensors tensors,
      Foreknown known,
      boolean contest,
      Budget budget) {
    List<Placement> inputs = tensors.inputs();
    List<Placement> outputs = tensors.outputs();
    Program.Options options = optionsFor(tensors, program.options());
    Kernel lowered =
        (options.equals(program.options()) ? program : Program.compile(program.source(), options))
            .kernel(name, MnCore2Arithmetic.INSTANCE);
    Kernel.Signature signature = lowered.signature();
    match(signature, Parameter.Kind.INPUT, inputs);
    match(signature, Parameter.Kind.OUTPUT, outputs);
    requireNumbers(signature, known);

    Grid grid =
        Objects.requireNonNullElse(known.grid(), Grid.of(Extents.elements(outputs.getFirst())))
            .requiredBy(signature)
            .withDefaultLocal();
    return Program.deeply(
        () -> {
          Kernel kernel =
              Preparation.specialised(
                  new Foreknown(grid, known.numbers())
                      .appliedTo(Preparation.simplified(lowered), MnCore2Arithmetic.INSTANCE));
          return compile(
              new Problem(kernel, grid, inputs, outputs, tensors.tolerances(), contest, budget));
        });
  }

  /**
   * Compiles with the back end that suits the kernel. A loop that reads a tensor is most likely a
   * reduction, which the element-wise back end could only write out.
   */
  private static Packed compile(Problem problem) {
    InputException refusal = null;
    if (readsInLoop(problem)) {
      try {
        return ChipCompiler.compile(problem);
      } catch (InputException refused) {
        refusal = refused;
      }
    }
    try {
      Packed packed = ElementWise.compile(problem);
      boolean searches = !problem.budget().isQuick();
      return (refusal == null && searches) ? ChipCompiler.improve(problem, packed) : packed;
    } catch (NotElementWise reason) {
      if (refusal != null) {
        throw refusal;
      }
      try {
        return ChipCompiler.compile(problem);
      } catch (InputException refused) {
        throw reason.orElse(refused);
      }
    } catch (InputException other) {
      if (refusal == null && other.diagnostics().getFirst().rule().equals("out-of-bounds")) {
        return guarded(problem, other);
      }
      throw (refusal != null && ChipCompiler.understood(refusal)) ? refusal : other;
    }
  }

  /** Only the back end for the whole chip sees that a guard keeps a load in bounds. */
  private static Packed guarded(Problem problem, InputException outOfBounds) {
    try {
      return ChipCompiler.compile(problem);
    } catch (InputException _) {
      throw outOfBounds;
    }
  }

  private static boolean readsInLoop(Problem problem) {
    return problem.kernel().body().all().stream()
        .filter(node -> node instanceof Node.Loop)
        .flatMap(loop -> loop.regions().getFirst().all().stream())
        .anyMatch(
            node ->
                node instanceof Node.Load load && problem.placement(load.place().memory()) != null);
  }

  /**
   * Returns the options that a kernel is read with for some tensors. The machine's half is not
   * OpenCL's, so where a tensor has halves the kernel gets floats for them, and the back end
   * converts as it reads and writes.
   */
  public static Program.Options optionsFor(Tensors tensors, Program.Options given) {
    if (Stream.concat(tensors.inputs().stream(), tensors.outputs().stream())
        .noneMatch(tensor -> tensor.type() == ElementType.HALF)) {
      return given;
    }
    Set<String> defines = new LinkedHashSet<>(given.defines());
    defines.addAll(
        List.of("half=float", "vload_half(i,p)=((p)[i])", "vstore_half(x,i,p)=((p)[i]=(x))"));
    for (int lanes : List.of(2, 3, 4, 8, 16)) {
      defines.add("half" + lanes + "=float" + lanes);
      defines.add("vload_half" + lanes + "=vload" + lanes);
      defines.add("vstore_half" + lanes + "=vstore" + lanes);
    }
    return new Program.Options(given.includePath(), List.copyOf(defines));
  }

  private static void match(Kernel.Signature kernel, Parameter.Kind kind, List<Placement> tensors) {
    List<Parameter> parameters = Problem.parameters(kernel, kind);
    boolean areInputs = kind == Parameter.Kind.INPUT;
    if (parameters.size() != tensors.size()) {
      throw new InputException(
          Diagnostic.error(
              kernel.span(),
              "argument",
              "the testcase has %s %s, and kernel '%s' has %s pointers to %s"
                  .formatted(
                      tensors.size(),
                      areInputs ? "inputs" : "outputs",
                      kernel.name(),
                      parameters.size(),
                      areInputs ? "const" : "memory that it may write")));
    }
    for (int k = 0; k < tensors.size(); k++) {
      Scalar held = tensors.get(k).type().scalar();
      Scalar wanted = parameters.get(k).scalar();
      if (wanted == null || wanted.isFloat() != held.isFloat() || wanted.bits() != held.bits()) {
        throw Arguments.mistake(
            parameters.get(k),
            "stands for %s(%s), whose elements are %s"
                .formatted(areInputs ? "In" : "Out", k, tensors.get(k).type().spelling()));
      }
    }
  }

  private static void requireNumbers(Kernel.Signature kernel, Foreknown known) {
    for (int i = 0; i < kernel.parameters().size(); i++) {
      Parameter parameter = kernel.parameters().get(i);
      if (!parameter.isBuffer() && !known.numbers().containsKey(i)) {
        throw Arguments.mistake(
            parameter,
            parameter.kind() == Parameter.Kind.NUMBER
                ? "needs a value: give --arg " + parameter.name() + "=NUMBER"
                : "is nothing that a testcase can give");
      }
    }
  }
}
