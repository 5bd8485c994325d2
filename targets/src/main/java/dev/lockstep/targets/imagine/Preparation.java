package dev.lockstep.targets.imagine;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Arithmetic;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Memory;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Space;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.compiler.pass.Flattening;
import dev.lockstep.compiler.pass.Optimizer;
import dev.lockstep.compiler.pass.WordPairs;
import dev.lockstep.core.InputException;
import dev.lockstep.imagine.isa.Description;
import dev.lockstep.targets.Particulars;
import dev.lockstep.targets.Refusals;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The passes that make a kernel what {@link Selection} takes: flat, in words, with streams for
 * memory.
 */
final class Preparation {
  private static final Arithmetic ARITHMETIC = ImagineArithmetic.INSTANCE;

  /** Branches go in any case, and a loop that is written out can be pipelined. */
  private static final Optimizer OPTIMIZER = new Optimizer(ARITHMETIC, 64, 600);

  private static final Map<Refusals.Statement, Refusals.Reason> LACKING =
      Map.of(
          Refusals.Statement.BARRIER,
              new Refusals.Reason(
                  "Imagine has no barriers: only eight work-items run at a time",
                  "exchange values with sub_group_shuffle"),
          Refusals.Statement.ATOMIC,
              new Refusals.Reason(
                  "Imagine has no atomics: a kernel sees only streams",
                  "write a result for each work-item"),
          Refusals.Statement.LOCAL_ACCESS,
              new Refusals.Reason(
                  "Imagine's clusters share no memory",
                  "use a private array, and sub_group_shuffle"),
          Refusals.Statement.PRINTF,
              new Refusals.Reason("Imagine has no printf", "store the values in a buffer"));

  private Preparation() {}

  /** Simplifies a kernel for any launch, and refuses the statements that none could run. */
  static Kernel simplified(Kernel lowered) {
    Kernel kernel = OPTIMIZER.simplify(Refusals.unlessHuge(lowered));
    Refusals.check(kernel, LACKING);
    return kernel;
  }

  /** Prepares a simplified kernel for a launch. */
  static Kernel run(Kernel simplified, Particulars launch, Survey survey, Description machine) {
    Kernel kernel = OPTIMIZER.simplify(launch.appliedTo(simplified, ARITHMETIC));
    Shortages.requireHope(
        kernel,
        kernel.body().all().stream()
            .filter(
                node ->
                    node instanceof Value value
                        && value.op() != Op.BITCAST
                        && !survey.isPositional(value))
            .count(),
        machine);
    kernel = flatten(kernel, survey);
    kernel = OPTIMIZER.narrow(OPTIMIZER.reorder(OPTIMIZER.simplify(kernel)));
    kernel = ImagineArithmetic.EXPANSION.run(new WordPairs(kernel, ARITHMETIC).run(), ARITHMETIC);
    kernel = flatten(new Addressing(kernel, survey).run(), survey);
    return new WordPairs(new Forwarding(kernel, survey, machine).run(), ARITHMETIC).run();
  }

  /** Tells whether an access goes to the scratchpad, and not to a stream. */
  static boolean isOnChip(Access place, Survey survey) {
    Memory memory = place.memory();
    return memory.space() == Space.PRIVATE
        || (memory.contents() != null && !survey.isPositional(place.offset()));
  }

  /**
   * A stream has a fixed number of words for each work-item, so a loop that uses one is written
   * out, unless it only loads what can be read before it.
   */
  private static Kernel flatten(Kernel kernel, Survey survey) {
    Set<Memory> stored =
        kernel.body().all().stream()
            .flatMap(
                node ->
                    node instanceof Node.Store store
                        ? Stream.of(store.place().memory())
                        : Stream.empty())
            .collect(Collectors.toSet());
    Predicate<Access> mayRepeat =
        place ->
            isOnChip(place, survey)
                || (!stored.contains(place.memory()) && survey.isPositional(place.offset()));
    return new Flattening(kernel, ARITHMETIC) {
      @Override
      protected boolean keeps(Node.Loop loop) {
        return loop.body().all().stream()
            .flatMap(node -> Stream.ofNullable(node.place()))
            .allMatch(mayRepeat);
      }

      @Override
      protected InputException endless(Node.Loop loop, String limit) {
        return Refusals.at(
            loop.span(),
            "a loop that moves through global memory is written out for Imagine's streams, and this one has no small bound",
            "count its turns up to a constant or an argument, or bound its limit with __builtin_assume");
      }
    }.run();
  }
}
