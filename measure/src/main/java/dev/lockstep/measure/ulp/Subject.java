package dev.lockstep.measure.ulp;

import static java.util.stream.Collectors.joining;

import dev.lockstep.compiler.Program;
import dev.lockstep.compiler.tree.Basic;
import dev.lockstep.compiler.tree.CType;
import dev.lockstep.compiler.tree.Routine;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Source;
import dev.lockstep.core.Span;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A function to be measured, in a program whose kernel {@link #KERNEL} takes the arrays x, y and
 * result, and applies it to each element.
 */
public record Subject(Reference reference, Precision precision, Program program) {
  public static final String KERNEL = "lockstep_ulp";

  private static final Map<String, String> OPERATORS =
      Map.of("divide", "%s / %s", "recip", "1 / %s");

  /** Takes a function of the library, which must be one that {@link References} knows. */
  public static Subject ofLibrary(String function, Precision precision) {
    Reference reference = References.of(function).orElseThrow();
    String call = OPERATORS.getOrDefault(function, call(function, reference));
    return new Subject(reference, precision, Program.compile(kernel(call, reference, precision)));
  }

  /**
   * Takes a user's function, whose type decides the precision.
   *
   * @throws InputException if the source does not compile, or has no fitting function of that name
   */
  public static Subject ofSource(
      Reference reference, Source source, Program.Options options, String function) {
    List<Routine> routines = Program.compile(source, options).routines();
    Routine routine =
        routines.stream()
            .filter(candidate -> candidate.name().is(function))
            .findFirst()
            .orElseThrow(() -> missing(source, function, routines));
    Basic type = routine.returned() == Basic.DOUBLE ? Basic.DOUBLE : Basic.FLOAT;
    List<CType> parameters =
        Stream.<CType>of(type, reference.operands() == Reference.Operands.X_INT ? Basic.INT : type)
            .limit(reference.operands().count())
            .toList();
    if (routine.returned() != type || !routine.parameterTypes().equals(parameters)) {
      String wanted =
          type + " " + function + parameters.toString().replace('[', '(').replace(']', ')');
      throw routine
          .name()
          .error(
              "ulp", "to be compared with " + reference.name() + ", it must be '" + wanted + "'");
    }
    Precision precision = type == Basic.DOUBLE ? Precision.DOUBLE : Precision.FLOAT;
    String text =
        IntStream.rangeClosed(1, source.lineCount())
                .mapToObj(source::line)
                .collect(joining("\n", "", "\n\n"))
            + kernel(call(function, reference), reference, precision);
    return new Subject(
        reference, precision, Program.compile(Source.of(source.name(), text), options));
  }

  private static InputException missing(Source source, String function, List<Routine> routines) {
    List<String> names = routines.stream().map(routine -> routine.name().text()).toList();
    Diagnostic error =
        Diagnostic.error(Span.ofFile(source.name()), "ulp", "no function named '" + function + "'");
    return new InputException(
        names.isEmpty()
            ? error
            : error.withFix("give --function one of " + String.join(", ", names)));
  }

  private static String call(String function, Reference reference) {
    return function + (reference.operands().count() == 1 ? "(%s)" : "(%s, %s)");
  }

  /** The names are long so that no macro or function of the user's is likely to have them. */
  private static String kernel(String call, Reference reference, Precision precision) {
    String cast = reference.operands() == Reference.Operands.X_INT ? "(int)" : "";
    return """
        __kernel void KERNEL(__global const TYPE *KERNEL_x, __global const TYPE *KERNEL_y,
                             __global TYPE *KERNEL_result) {
          KERNEL_result[get_global_id(0)] = VALUE;
        }
        """
        .replace("TYPE", precision.spelling())
        .replace("KERNEL", KERNEL)
        .replace("VALUE", call.formatted(element("x"), cast + element("y")));
  }

  private static String element(String array) {
    return KERNEL + "_" + array + "[get_global_id(0)]";
  }
}
