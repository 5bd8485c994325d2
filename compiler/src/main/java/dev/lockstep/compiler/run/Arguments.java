package dev.lockstep.compiler.run;

import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.ir.Cell;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Parameter;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Scalar;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The arguments of a launch, checked against a kernel's parameters.
 *
 * @param numbers for each parameter that is a number, its value as {@link Type} holds it
 * @param objects for each other parameter, a Java array or a {@link LocalBytes}
 */
public record Arguments(long[] numbers, Object[] objects) {
  /** The most elements in an array. */
  public static final int MAX_ELEMENTS = 1 << 30;

  /**
   * Checks arguments: a {@link Number} for a number, a {@link LocalBytes} for local memory, and an
   * array of primitives for a buffer, a vector or a struct.
   *
   * @throws InputException at the parameter that one does not fit
   */
  public static Arguments bind(Kernel.Signature kernel, Object... given) {
    List<Parameter> parameters = kernel.parameters();
    if (given.length < parameters.size()) {
      throw mistake(parameters.get(given.length), "has no argument");
    }
    if (given.length > parameters.size()) {
      throw new InputException(
          Diagnostic.error(
              kernel.span(),
              "argument",
              "too many arguments to kernel '"
                  + kernel.name()
                  + "', expected "
                  + parameters.size()
                  + ", have "
                  + given.length));
    }
    long[] numbers = new long[given.length];
    for (int i = 0; i < given.length; i++) {
      Parameter parameter = parameters.get(i);
      if (parameter.kind() == Parameter.Kind.NUMBER) {
        numbers[i] = number(parameter, given[i]);
      } else if (parameter.kind() != Parameter.Kind.LOCAL) {
        checkArray(parameter, given[i]);
      } else if (!(given[i] instanceof LocalBytes(int bytes)
          && bytes > 0
          && bytes <= LocalBytes.MAX)) {
        throw mistake(
            parameter, "takes a size of local memory, from 1 to " + LocalBytes.MAX + " bytes");
      }
    }
    return new Arguments(numbers, given);
  }

  /** Makes an error that begins with the parameter's name and type. */
  public static InputException mistake(Parameter parameter, String complaint) {
    return new InputException(
        Diagnostic.error(
            parameter.span(),
            "argument",
            "parameter '"
                + parameter.name()
                + "' of type '"
                + parameter.typeName()
                + "' "
                + complaint));
  }

  private static long number(Parameter parameter, Object given) {
    Scalar scalar = requireNonNull(parameter.scalar());
    if (!(given instanceof Number number)) {
      throw mistake(parameter, "takes a number, not " + describe(given));
    }
    if (scalar.isFloat()) {
      return (scalar == Scalar.FLOAT32 ? Type.F32 : Type.F64).encode(number.doubleValue());
    }
    long value = number.longValue();
    // Java has no unsigned types, so an int or a long stands for the unsigned number with its bits.
    boolean sameWidth =
        (number instanceof Integer && scalar.bits() == Integer.SIZE)
            || (number instanceof Long && scalar.bits() == Long.SIZE);
    if (!sameWidth && !holds(scalar, number)) {
      throw mistake(parameter, "cannot hold " + number);
    }
    return scalar.bits() == Long.SIZE ? value : (int) value;
  }

  private static boolean holds(Scalar scalar, Number number) {
    if (!Double.isFinite(number.doubleValue())) {
      return false;
    }
    BigDecimal exact = new BigDecimal(number.toString());
    return exact.stripTrailingZeros().scale() <= 0 && scalar.holds(exact.toBigInteger());
  }

  private static void checkArray(Parameter parameter, Object given) {
    Cell element = Buffers.element(given);
    Scalar scalar = parameter.scalar();
    if (element == null || (scalar != null && element != Buffers.element(scalar))) {
      throw mistake(
          parameter,
          "takes "
              + (scalar == null
                  ? "an array"
                  : describe(Buffers.allocate(Buffers.element(scalar), 0)))
              + ", not "
              + describe(given));
    }
    int length = Buffers.length(given);
    if (length > MAX_ELEMENTS) {
      throw mistake(parameter, "takes at most " + MAX_ELEMENTS + " elements");
    }
    if (parameter.kind() == Parameter.Kind.AGGREGATE
        && (long) length * element.bytes() != parameter.bytes()) {
      throw mistake(
          parameter,
          "takes " + parameter.bytes() + " bytes, not " + (long) length * element.bytes());
    }
  }

  private static String describe(@Nullable Object given) {
    return given == null
        ? "null"
        : given instanceof Number ? "a number" : given.getClass().getSimpleName();
  }
}
