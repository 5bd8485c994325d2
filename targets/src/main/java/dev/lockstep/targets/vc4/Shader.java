package dev.lockstep.targets.vc4;

import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.ir.Arithmetic;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.pass.Optimizer;
import dev.lockstep.compiler.pass.SmallArrays;
import dev.lockstep.compiler.pass.StrengthReduction;
import dev.lockstep.compiler.pass.WordPairs;
import dev.lockstep.compiler.schedule.Budget;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Source;
import dev.lockstep.core.Span;
import dev.lockstep.targets.vc4.Scheduling.Bundle;
import dev.lockstep.vc4.asm.Assembler;
import dev.lockstep.vc4.asm.Assembly;
import dev.lockstep.vc4.isa.Chip;
import dev.lockstep.vc4.isa.Program;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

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

  /** The cells of private arrays that are kept in registers, whatever their indices. */
  private static final int ARRAY_CELLS = 32;

  private static final int PER_FILE = Chip.FILE_REGISTERS - 1;

  /** Spilling leaves some registers over, which a better order of the steps can use. */
  private static final int PER_FILE_WHEN_SPILLING = PER_FILE - 2;

  /** How many steps one may overtake, from the boldest try on. */
  private static final List<Integer> WINDOWS = List.of(64, 16, 4);

  /** Compiles a kernel that {@link Optimizer#simplify} has been over. */
  static Shader compile(Kernel simplified, Setting setting, Budget budget) {
    Arithmetic arithmetic = Vc4Arithmetic.INSTANCE;
    Kernel kernel =
        SmallArrays.run(new Settling(simplified, setting).run(), arithmetic, ARRAY_CELLS);
    kernel = OPTIMIZER.narrow(OPTIMIZER.reorder(kernel));
    kernel = new WordPairs(new Settling(kernel, setting).run(), arithmetic).run();
    kernel = Vc4Arithmetic.EXPANSION.run(kernel, arithmetic);
    Storage storage = new Storage(kernel, setting);
    kernel = new Addressing(Tiling.run(kernel, setting), storage).run();
    kernel = setting.isGrouped() ? Vc4Arithmetic.EXPANSION.run(kernel, arithmetic) : kernel;
    kernel = new Lookahead(new StrengthReduction(kernel, arithmetic).run(), storage).run();
    kernel = Masking.run(kernel, setting, storage);
    Code code = Selection.run(kernel);
    Cleaning.removeDead(code);
    if (code.blocks.stream().mapToInt(block -> code.steps(block).size()).sum() > MAX_STEPS) {
      throw new InputException(
          Diagnostic.error(
              kernel.signature().span(),
              "limit",
              "the kernel has more than " + MAX_STEPS + " operations of the QPU"));
    }
    Cleaning.forward(code, List.of(Place.UNIFORM));
    Cleaning.coalesce(code);
    Spilling spilling = new Spilling(code, setting.qpus(), storage.scratchBytes());
    Code allocated = allocate(code, spilling);
    Listing listing = new Listing(kernel.signature(), setting);
    listing.heading(storage, spilling);
    listing.tables(storage.constants(), code.blocks.stream().anyMatch(block -> block.calls));
    listing.blocks(allocated.blocks, schedule(allocated, budget));
    Program program = checked(Source.of(kernel.signature().name() + ".qasm", listing.text()));
    return new Shader(setting, listing.text(), program, listing.spans(), spilling.bytes());
  }

  /** Returns the code with real registers, in the best order that they suffice for. */
  private static Code allocate(Code code, Spilling spilling) {
    Code ordered = reordered(code, WINDOWS.getFirst(), spilling);
    if (ordered != null) {
      return ordered;
    }
    Allocation plain = new Allocation(code, PER_FILE_WHEN_SPILLING, spilling::isPinned, Map.of());
    while (!plain.evicted().isEmpty()) {
      spilling.spill(plain.evicted());
      plain = new Allocation(code, PER_FILE_WHEN_SPILLING, spilling::isPinned, Map.of());
    }
    for (int window : WINDOWS.subList(1, WINDOWS.size())) {
      ordered = reordered(code, window, spilling);
      if (ordered != null) {
        return ordered;
      }
    }
    plain.apply();
    return code;
  }

  /** Schedules a copy and then allocates it. Returns null if that would spill to memory. */
  private static @Nullable Code reordered(Code given, int window, Spilling spilling) {
    Code code = given.copy();
    int[] writers = code.writers();
    IdentityHashMap<Step, Step> partners = new IdentityHashMap<>();
    for (Block block : code.blocks.subList(1, code.blocks.size())) {
      List<Step> order = new ArrayList<>();
      List<Bundle> bundles =
          new Scheduling(code.steps(block), block.taken != null, window, Budget.QUICK).bundles();
      for (Bundle bundle : bundles) {
        List<Step> units =
            bundle.steps().stream().filter(step -> step.kind() != Step.Kind.RECEIVE).toList();
        units.forEach(
            step -> partners.put(step, units.get(units.size() - 1 - units.indexOf(step))));
        order.addAll(bundle.steps());
      }
      if (block.taken != null && block.taken.number > block.number) {
        order.addAll(
            Cleaning.harmless(
                code.steps(requireNonNull(block.next)), Listing.padding(bundles), writers));
      }
      code.replace(block, order);
    }
    Cleaning.forward(code, List.of(Place.R4, Place.R5));
    IntPredicate pinned = register -> register >= given.registers() || spilling.isPinned(register);
    while (true) {
      Allocation allocation = new Allocation(code, PER_FILE, pinned, partners);
      if (allocation.evicted().isEmpty()) {
        allocation.apply();
        return code;
      }
      if (!allocation.evicted().stream()
          .allMatch(life -> life.isConstant() && !pinned.test(life.number))) {
        return null;
      }
      Spilling.reload(code, allocation.evicted());
    }
  }

  /** The budget goes to the blocks by how much of the time they are guessed to take. */
  private static List<List<Bundle>> schedule(Code code, Budget budget) {
    ToDoubleFunction<Block> time = block -> block.weight * code.steps(block).size();
    double total = code.blocks.stream().mapToDouble(time).sum();
    List<List<Bundle>> bundles = new ArrayList<>();
    for (Block block : code.blocks) {
      Budget share = budget.part(time.applyAsDouble(block) / total);
      bundles.add(
          new Scheduling(code.steps(block), block.taken != null, Integer.MAX_VALUE, share)
              .bundles());
    }
    return bundles;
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
