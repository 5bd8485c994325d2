package dev.lockstep.cli.kernel;

import static java.util.Objects.requireNonNull;

import dev.lockstep.cli.Values;
import dev.lockstep.compiler.Program;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Parameter;
import dev.lockstep.compiler.run.Arguments;
import dev.lockstep.compiler.run.LocalBytes;
import dev.lockstep.compiler.tree.CType;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Spelling;
import dev.lockstep.core.Tensor;
import dev.lockstep.targets.Foreknown;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** The arguments of a launch, made from the texts that {@code --arg} gives by name. */
final class NamedArguments {
  private static final String ZEROS = "zeros:";
  private static final String LOCAL = "local:";
  private static final String FILE = "(?is).*\\.(npy|csv)";

  private final Kernel.Signature kernel;
  private final UnaryOperator<Path> finder;
  private final List<Object> values = new ArrayList<>();
  private final Map<String, ArrayArgument> buffers = new HashMap<>();

  NamedArguments(Program program, Kernel.Signature kernel, Map<String, String> texts) {
    this(program, kernel, texts, file -> file);
  }

  /** Loads the arguments, or throws an {@link InputException} with all that is wrong with them. */
  NamedArguments(
      Program program,
      Kernel.Signature kernel,
      Map<String, String> texts,
      UnaryOperator<Path> finder) {
    this.kernel = kernel;
    this.finder = finder;
    texts.keySet().forEach(name -> parameter(kernel, name));
    List<CType> types =
        program.routines().stream()
            .filter(routine -> routine.isKernel() && routine.name().is(kernel.name()))
            .findFirst()
            .orElseThrow()
            .parameterTypes();
    List<Diagnostic> errors = new ArrayList<>();
    for (int i = 0; i < types.size(); i++) {
      Parameter parameter = kernel.parameters().get(i);
      String text = texts.get(parameter.name());
      try {
        if (text == null) {
          throw misuse(parameter, "has no argument");
        }
        values.add(value(parameter, Layout.of(types.get(i)), text));
      } catch (InputException e) {
        errors.addAll(e.diagnostics());
      }
    }
    if (!errors.isEmpty()) {
      throw new InputException(errors);
    }
  }

  /** Returns them in the order of the parameters. */
  Object[] values() {
    return values.toArray();
  }

  /** Returns the array of a pointer to global or constant memory. */
  ArrayArgument buffer(String name) {
    ArrayArgument buffer = buffers.get(name);
    if (buffer == null) {
      throw Arguments.mistake(
          parameter(kernel, name), "is no array in global memory, so it cannot be saved");
    }
    return buffer;
  }

  /** Reads some of a kernel's numbers, as {@link Foreknown} holds them. */
  static Map<Integer, Long> numbers(Kernel.Signature kernel, Map<String, String> texts) {
    Map<Integer, Long> numbers = new TreeMap<>();
    texts.forEach(
        (name, text) -> {
          Parameter parameter = parameter(kernel, name);
          if (parameter.kind() != Parameter.Kind.NUMBER) {
            throw Arguments.mistake(parameter, "is no number, so only a launch can give it");
          }
          Number number = Literal.number(parameter, requireNonNull(parameter.scalar()), text);
          Kernel.Signature alone =
              new Kernel.Signature(kernel.name(), List.of(parameter), List.of(), kernel.span());
          numbers.put(
              kernel.parameters().indexOf(parameter), Arguments.bind(alone, number).numbers()[0]);
        });
    return numbers;
  }

  private static Parameter parameter(Kernel.Signature kernel, String name) {
    List<String> names = kernel.parameters().stream().map(Parameter::name).toList();
    if (!names.contains(name)) {
      String message =
          "kernel '"
              + kernel.name()
              + "' has no parameter '"
              + name
              + Spelling.nearest(name, names)
                  .map(near -> "'; did you mean '" + near + "'?")
                  .orElse("'");
      throw new InputException(
          Diagnostic.error(kernel.span(), "argument", message)
              .withFix(names.isEmpty() ? "it takes none" : "it takes " + String.join(", ", names)));
    }
    return kernel.parameters().get(names.indexOf(name));
  }

  private Object value(Parameter parameter, Layout layout, String text) {
    return switch (parameter.kind()) {
      case NUMBER -> Literal.number(parameter, layout.scalar(), text);
      case AGGREGATE ->
          text.matches(FILE)
              ? ArrayArgument.read(parameter, layout, finder.apply(Path.of(text))).array()
              : Literal.aggregate(parameter, layout, text);
      case LOCAL -> {
        if (!text.matches(LOCAL + "[0-9]{1,9}")) {
          throw misuse(parameter, "takes a size of local memory, not `" + text + "`");
        }
        yield new LocalBytes(Integer.parseInt(text.substring(LOCAL.length())));
      }
      case INPUT, OUTPUT -> {
        ArrayArgument buffer = array(parameter, layout, text);
        buffers.put(parameter.name(), buffer);
        yield buffer.array();
      }
    };
  }

  private ArrayArgument array(Parameter parameter, Layout layout, String text) {
    Optional<int[]> counts =
        text.startsWith(ZEROS)
            ? Values.lengths(text.substring(ZEROS.length()), Tensor.MAX_RANK - 1)
            : Optional.empty();
    if (counts.isPresent()) {
      return ArrayArgument.zeros(parameter, layout, counts.get());
    }
    if (!text.matches(FILE)) {
      throw misuse(parameter, "takes an array, not `" + text + "`");
    }
    return ArrayArgument.read(parameter, layout, finder.apply(Path.of(text)));
  }

  /** Makes an error whose fix shows the forms that the parameter takes. */
  private static InputException misuse(Parameter parameter, String complaint) {
    String forms =
        switch (parameter.kind()) {
          case NUMBER -> "NUMBER";
          case AGGREGATE -> "NUMBER,NUMBER,...";
          case LOCAL -> LOCAL + "BYTES";
          case INPUT, OUTPUT -> "FILE.npy, FILE.csv or " + ZEROS + "COUNT";
        };
    Diagnostic error = Arguments.mistake(parameter, complaint).diagnostics().getFirst();
    return new InputException(error.withFix("give --arg " + parameter.name() + "=" + forms));
  }
}
