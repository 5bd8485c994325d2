package dev.lockstep.targets.language;

import dev.lockstep.compiler.tree.Basic;
import dev.lockstep.compiler.tree.CType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Writes expressions that have no effects and one right value. Signed arithmetic cannot overflow,
 * no divisor is 0 or -1, and nothing shows the bits of a NaN.
 *
 * <p>Each form is a row of a table. In a row, {@code $} is an operand of the result's type, {@code
 * $i} an int, {@code $c} a condition and {@code $n} a number of any type; {@code #T} is the type,
 * and {@code #U} and {@code #I} are the unsigned and signed integers of its shape.
 */
final class RandomExpressions {
  private static final Pattern HOLE = Pattern.compile("\\$[icn]?|#[TUI]");

  private static final List<String> INTEGER_FORMS =
      rows(
          """
      ($ & $); ($ | $); ($ ^ $); (~$); ($ >> $); ($ << $); ($ >> 3); ($ << 2); ($c ? $ : $)
      ($ / (($ | (#T)2) & (#T)-2)); ($ % (($ & (#T)63) + (#T)1)); ($ / (#T)7); ($ % (#T)8); ($ / (#T)4)
      (($ >> 1) + ($ >> 1)); (($ >> 1) - ($ >> 1)); (($ % (#T)11) * ($ % (#T)11)); (-($ >> 1))
      min($, $); max($, $); clamp($, (#T)3, (#T)100); hadd($, $); rhadd($, $); add_sat($, $); sub_sat($, $)
      mul_hi($, $); rotate($, $); clz($); popcount($); bitselect($, $, $); select($, $, $); as_#T(abs((#T)($ | (#T)1)))
      """);
  private static final List<String> WRAPPING_FORMS =
      rows(
          """
      ((uint)$ + (uint)$); ((uint)$ - (uint)$); ((ulong)$ * (ulong)$); ((uint)$ * (uint)$); ((ulong)$ + $)
      ((ulong)$ - $); ((short)$i * (short)$i); (($i & 1023) * 12 + 5); ((long)$i * $i); ((long)$i + $i); $c; $i
      """);
  private static final List<String> INTEGER_VECTOR_FORMS =
      rows(
          """
      as_#T(as_#U($) + as_#U($)); as_#T(as_#U($) - as_#U($)); as_#T(as_#U($) * as_#U($)); as_#T(!$); as_#T($ && $)
      """);
  private static final List<String> VECTOR_FORMS =
      rows(
          """
      ($ < $ ? $ : $); ($ != $ ? $ : $); select($, $, $ >= $)
      """);
  private static final List<String> REAL_FORMS =
      rows(
          """
      ($ + $); ($ - $); ($ * $); ($ / $); ($ * $ + $); (-$); fabs($); sqrt(fabs($)); fma($, $, $); ($c ? $ : $)
      (fmin($, $) + (#T)0); (fmax($, $) + (#T)0); floor($); ceil($); rint($); trunc($)
      """);
  private static final List<String> CONDITIONS =
      rows(
          """
      ($ < $); ($ <= $); ($ > $); ($ >= $); ($ == $); ($ != $); ($ < $n); (!$); ($c && $c); ($c || $c); (!$c); ($i & 1)
      (($i & 7) < 5)
      """);

  private final Dice dice;

  /** What can be read here. */
  final List<Operand> operands = new ArrayList<>();

  /** Something with a value, whose text may have a new index each time. */
  record Operand(CType type, Supplier<String> text, boolean assignable) {}

  RandomExpressions(Dice dice) {
    this.dice = dice;
  }

  private static List<String> rows(String table) {
    return List.of(table.strip().split("; |\n"));
  }

  String of(CType type, int depth) {
    if (depth <= 0 || dice.oneIn(6)) {
      return leaf(type);
    }
    if (dice.oneIn(6)) {
      CType other = dice.number().times(type.lanes());
      return converted(of(other, depth - 1), other, type);
    }
    List<String> forms = type.isIntegral() ? INTEGER_FORMS : REAL_FORMS;
    if (type.lanes() > 1 && dice.oneIn(3)) {
      forms = type.isIntegral() && dice.oneIn(2) ? INTEGER_VECTOR_FORMS : VECTOR_FORMS;
    } else if (type.lanes() == 1 && type.isIntegral() && dice.oneIn(2)) {
      forms = WRAPPING_FORMS;
    }
    String text = filled(dice.among(forms), type, depth - 1);
    return type.lanes() == 1 && type.isIntegral() ? "(" + type + ")" + text : text;
  }

  String condition(int depth) {
    if (depth <= 0) {
      return "(" + leaf(Basic.INT) + dice.of(" & 1)", " & 2)", " > 3)", " % 3)");
    }
    if (dice.oneIn(12)) {
      return filled(dice.of("any($ < $)", "all($ >= $)"), dice.number().times(2), depth - 1);
    }
    return dice.oneIn(8)
        ? uniformCondition()
        : filled(dice.among(CONDITIONS), dice.number(), depth - 1);
  }

  /** Returns a number from 0 up that all work-items of a group agree on. */
  String uniform() {
    return dice.of("n", "(n >> 2)", "group.x", "(n + group.y)", "(in[n & 7] & 15)");
  }

  String uniformCondition() {
    return "(" + uniform() + dice.of(" & 1)", " % 3)", " > 1)", " != 2)");
  }

  String index(int length) {
    return dice.oneIn(3)
        ? Integer.toString(dice.below(length))
        : "(uint)" + name() + " % " + length;
  }

  /** Writes an index into global memory. */
  String address(int length) {
    return dice.allows(Feature.GATHERS)
        ? index(length)
        : "(uint)" + dice.of("item", "(item + n)", "n") + " % " + length;
  }

  /** An index is built from plain names only, so that operands do not nest without end. */
  private String name() {
    return dice.of("item", "x", "y", "(x >> 4)", "(item + n)", "n");
  }

  private String filled(String form, CType type, int depth) {
    return HOLE.matcher(form)
        .replaceAll(
            hole ->
                switch (hole.group()) {
                  case "$" -> of(type, depth);
                  case "$i" -> of(Basic.INT, depth);
                  case "$n" -> of(dice.number(), depth);
                  case "$c" -> condition(depth);
                  case "#T" -> type.toString();
                  default ->
                      Basic.integer(type.cell().bytes(), hole.group().equals("#I"))
                          .times(type.lanes())
                          .toString();
                });
  }

  private String leaf(CType type) {
    if (dice.oneIn(6)) {
      return literal(type);
    }
    Operand operand = dice.among(operands);
    for (int tries = 0; tries < 3 && !operand.type().equals(type); tries++) {
      operand = dice.among(operands);
    }
    String text = operand.text().get();
    CType found = operand.type();
    if (found.lanes() == 1 && type.lanes() > 1) {
      return composed(type, converted(text, found, type.component()));
    }
    if (found.lanes() > 1) {
      text +=
          ".s"
              + IntStream.range(0, type.lanes())
                  .mapToObj(_ -> Integer.toHexString(dice.below(found.lanes())))
                  .collect(Collectors.joining());
    }
    return converted(text, found.component().times(type.lanes()), type);
  }

  private String composed(CType type, String first) {
    String rest =
        type.lanes() <= 4 && dice.oneIn(2)
            ? ", " + leaf(type.component().times(type.lanes() - 1))
            : "";
    return "((" + type + ")(" + first + rest + "))";
  }

  String literal(CType type) {
    if (type.lanes() > 1) {
      return IntStream.range(0, type.lanes())
          .mapToObj(_ -> literal(type.component()))
          .collect(Collectors.joining(", ", "((" + type + ")(", "))"));
    }
    long bits = dice.bits();
    return "("
        + type
        + ")"
        + (!type.isIntegral()
            ? dice.real() + "f"
            : Math.abs((double) bits) < 100
                ? Long.toString(bits)
                : "0x" + Long.toHexString(bits) + "UL");
  }

  private String converted(String text, CType from, CType to) {
    if (from.equals(to)) {
      return text;
    }
    boolean saturates = to.isIntegral() && from.isIntegral() && dice.oneIn(8);
    // Both fmin and fmax turn a NaN into their other operand.
    String safe =
        from.isIntegral() || !to.isIntegral()
            ? text
            : "fmin(fmax(%s, (%s)%d), (%2$s)%d)"
                .formatted(
                    text,
                    from,
                    to.component().isUnsigned() ? 0 : -100,
                    to.cell().bytes() < 4 ? 127 : 2_000_000_000);
    return to.lanes() == 1 && !saturates
        ? "(" + to + ")" + safe
        : "convert_" + to + (saturates ? "_sat(" : "(") + safe + ")";
  }
}
