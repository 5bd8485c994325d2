package dev.lockstep.targets;

import dev.lockstep.compiler.ir.Arithmetic;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Parameter;
import dev.lockstep.compiler.pass.Specialization;
import dev.lockstep.compiler.run.Arguments;
import dev.lockstep.compiler.run.Grid;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a launch when its kernel is compiled.
 *
 * @param grid null if it is not known
 * @param numbers some of the arguments, by the index of their parameter, as {@link
 *     Arguments#numbers} holds them
 */
public record Foreknown(@Nullable Grid grid, Map<Integer, Long> numbers) {
  public static final Foreknown NOTHING = new Foreknown(null, Map.of());

  /** Takes the grid and every number of a launch. */
  public static Foreknown of(Kernel.Signature kernel, Grid grid, Arguments arguments) {
    Map<Integer, Long> numbers = new TreeMap<>();
    for (int i = 0; i < kernel.parameters().size(); i++) {
      if (kernel.parameters().get(i).kind() == Parameter.Kind.NUMBER) {
        numbers.put(i, arguments.numbers()[i]);
      }
    }
    return new Foreknown(grid, numbers);
  }

  /** Returns a kernel with all this put in as constants and ranges. */
  public Kernel appliedTo(Kernel kernel, Arithmetic arithmetic) {
    return new Specialization(kernel, arithmetic, grid, numbers).run();
  }
}
