package dev.lockstep.vc4.asm;

import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Source;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** Assembles the programs of tests, in which a bar between blanks is a line end. */
public final class Qasm {
  private Qasm() {}

  public static Source source(String text) {
    return Source.of("t.qasm", text.replace(" | ", "\n"));
  }

  public static Assembly assemble(String text) {
    return Assembler.DEFAULT.withStandard(source(text));
  }

  static long[] words(String text) {
    return assemble(text).program().words();
  }

  static String hex(long[] words) {
    return LongStream.of(words)
        .mapToObj(HexFormat.of()::toHexDigits)
        .collect(Collectors.joining(" "));
  }

  static List<Diagnostic> errors(String text) {
    return refusal(() -> assemble(text)).diagnostics();
  }

  static InputException refusal(Runnable action) {
    return Objects.requireNonNull(
        catchThrowableOfType(InputException.class, action::run), "it was accepted");
  }

  /** Returns the lines and rules of diagnostics, such as {@code 3 syntax, 4 range}. */
  public static String summary(List<Diagnostic> diagnostics) {
    return diagnostics.stream()
        .map(found -> found.span().line() + " " + found.rule())
        .collect(Collectors.joining(", "));
  }
}
