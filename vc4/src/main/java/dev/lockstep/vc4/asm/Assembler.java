package dev.lockstep.vc4.asm;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Progress;
import dev.lockstep.core.Source;
import dev.lockstep.core.Span;
import dev.lockstep.vc4.isa.Program;
import java.util.List;
import java.util.Map;

/**
 * Assembles the dialect of vc4asm 0.3.
 *
 * <p>{@link Outline} nests a file's blocks, and {@link Pass} runs them as an interpreter would.
 * Each line of instructions becomes {@link Operation}s, which {@link Encoder} fits into a word and
 * {@link Layout} places.
 *
 * @param pairedLoads whether two moves of one constant always become one load immediate, as in
 *     Broadcom's binaries
 */
public record Assembler(Includes includes, boolean pairedLoads) {
  public static final Assembler DEFAULT = new Assembler(new Includes(List.of()), false);

  private static final int MAX_PASSES = 10;

  /**
   * Assembles a program after the standard include.
   *
   * @throws InputException with all the mistakes that were found
   */
  public static Program assemble(Source source) {
    return DEFAULT.withStandard(source).program();
  }

  /** Assembles a program after the standard include, with these settings. */
  public Assembly withStandard(Source source) {
    return assemble(List.of(Includes.STANDARD, source));
  }

  /**
   * Assembles files one after another into one program.
   *
   * @throws InputException with all the mistakes that were found
   */
  public Assembly assemble(List<Source> sources) {
    return Progress.during("assembling", () -> settle(sources));
  }

  private Assembly settle(List<Source> sources) {
    Map<String, Labels.Place> earlier = Map.of();
    for (int count = 1; ; count++) {
      Pass pass = new Pass(this, earlier);
      pass.run(sources);
      Labels.Place unsettled = pass.labels.wronglyGuessed();
      if (unsettled == null) {
        return nonEmpty(pass.finish(), sources);
      }
      if (count == MAX_PASSES) {
        throw new InputException(
            Diagnostic.error(
                unsettled.at(),
                "label",
                "this label's address depends on itself and never settles"));
      }
      earlier = pass.labels.places;
    }
  }

  private static Assembly nonEmpty(Assembly assembly, List<Source> sources) {
    if (assembly.program().words().length == 0) {
      Span file = Span.ofFile(sources.getLast().name());
      throw Mistake.at(file, "empty", "it has no instructions and no data");
    }
    return assembly;
  }
}
