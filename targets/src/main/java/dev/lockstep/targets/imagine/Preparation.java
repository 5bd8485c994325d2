package dev.lockstep.targets.imagine;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Arithmetic;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Memory;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.ir.Space;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.compiler.pass.Flattening;
import dev.lockstep.compiler.pass.Optimizer;
import dev.lockstep.compiler.pass.Twins;
import dev.lockstep.compiler.pass.WordPairs;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.targets.Foreknown;
import java.util.List;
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
  static final Optimizer OPTIMIZER = new Optimizer(ARITHMETIC, 64, 600);

  private Preparation() {}

  /**
   * Prepares a simplified kernel for a launch.
   *
   * @param twins as {@link Twins#of} gives them
   */
  static Kernel run(Kernel simplified, Foreknown launch, List<Integer> twins, Survey survey) {
    Kernel kernel = new Twins(simplified, ARITHMETIC, twins) {}.run();
    kernel = flatten(OPTIMIZER.simplify(launch.appliedTo(kernel, ARITHMETIC)), survey);
    kernel = OPTIMIZER.narrow(OPTIMIZER.reorder(OPTIMIZER.simplify(kernel)));
    kernel = ImagineArithmetic.EXPANSION.run(new WordPairs(kernel, ARITHMETIC).run(), ARITHMETIC);
    kernel = flatten(new Addressing(kernel, survey).run(), survey);
    return new WordPairs(new Forwarding(kernel, survey).run(), ARITHMETIC).run();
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
      protected List<Value> loop(Node.Loop loop) {
        try {
          return super.loop(loop);
        } catch (InputException e) {
          Diagnostic cause = e.diagnostics().getFirst();
          throw cause.rule().equals("target") ? Refusals.unbounded(cause.span()) : e;
        }
      }
    }.run();
  }
}
