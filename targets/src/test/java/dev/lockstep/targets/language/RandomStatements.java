package dev.lockstep.targets.language;

import dev.lockstep.compiler.tree.Basic;
import dev.lockstep.compiler.tree.CType;
import dev.lockstep.targets.language.RandomExpressions.Operand;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * Writes the statements of one function. They end because a counted loop's counter is never
 * assigned, and every other loop and every jump backwards uses up {@code fuel}. They have no races
 * because a work-item writes only its own cells, and reads another's only between two barriers.
 */
final class RandomStatements {
  private static final int LABELS = 3;
  private static final int DEPTH = 2;

  private final Dice dice;
  private final RandomExpressions values;

  /** The statements that only this function can have, such as calls and moves of pointers. */
  final List<Supplier<String>> specials = new ArrayList<>();

  private final boolean[] placed = new boolean[LABELS];
  private int names;

  /**
   * Where a statement stands.
   *
   * @param exits the jumps that are allowed
   * @param labelled whether a goto may land here, which it may not past a declaration
   */
  private record Context(int depth, List<String> exits, boolean labelled) {
    Context inside(boolean declares, String... more) {
      List<String> all = new ArrayList<>(exits);
      all.addAll(List.of(more));
      return new Context(depth - 1, all, labelled && !declares);
    }
  }

  RandomStatements(Dice dice, RandomExpressions values) {
    this.dice = dice;
    this.values = values;
  }

  /** Writes statements without barriers, which may leave by {@code returns}. */
  String free(int count, String returns) {
    boolean jumps = dice.oneIn(2);
    Context context =
        new Context(3, jumps ? List.of(returns, "goto", "goto") : List.of(returns), jumps);
    StringBuilder text = new StringBuilder(block(count, context));
    for (int label = 0; jumps && label < LABELS; label++) {
      text.append(placed[label] ? "" : "L" + label + ":;\n");
    }
    return text.toString();
  }

  /** Writes statements that all work-items of a group reach together, with barriers among them. */
  String together(int depth) {
    String own = block(1, new Context(2, List.of(), false));
    if (depth == 0) {
      return own + exchange();
    }
    String counter = "i" + names++;
    return own
        + dice.either(
            () -> together(depth - 1) + exchange(),
            () ->
                "if %s {\n%s} else {\n%s}\n"
                    .formatted(values.uniformCondition(), together(depth - 1), assignment()),
            () ->
                "for (int %s = %s %% 3; %1$s < 3; %1$s++) {\n%s}\n"
                    .formatted(counter, values.uniform(), together(depth - 1)),
            () ->
                "for (int %s = 0; %1$s < 3; %1$s++) {\n%sif (%1$s == %s) break;\n}\n"
                    .formatted(counter, together(depth - 1), values.uniform()));
  }

  private String exchange() {
    String value = values.of(Basic.INT, DEPTH);
    String other = "(uint)" + values.of(Basic.INT, 1) + " % members";
    return dice.either(
        () -> "shared[member] = %s;\nSYNC;\nx ^= shared[%s];\nSYNC;\n".formatted(value, other),
        () ->
            "shared[member] = %s;\nSYNC;\ny ^= shared[members - 1 - member];\nSYNC;\n"
                .formatted(value),
        () ->
            "cells[item] = %s;\nSYNC;\nx ^= cells[item - member + %s];\nSYNC;\n"
                .formatted(value, other),
        () ->
            "shared[member] = y;\nSYNC;\nif %s atomic_%s(shared + %s, %s);\nSYNC;\ny = shared[member];\n"
                .formatted(test(), dice.of("add", "min", "max", "xor", "or"), other, value));
  }

  private String block(int count, Context context) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < count; i++) {
      int label = dice.below(2 * LABELS);
      if (context.labelled() && label < LABELS && !placed[label]) {
        placed[label] = true;
        text.append("L").append(label).append(": ");
      }
      text.append(
          context.depth() > 0 && dice.below(7) <= context.depth()
              ? compound(context)
              : simple(context));
    }
    return text.toString();
  }

  private String braced(Context context) {
    return "{\n" + block(1 + dice.below(2), context) + "}\n";
  }

  private String test() {
    return "(" + values.condition(dice.below(3)) + ")";
  }

  private String compound(Context context) {
    return dice.either(
        () -> "if " + test() + braced(context.inside(false)),
        () ->
            "if "
                + test()
                + braced(context.inside(false))
                + "else "
                + braced(context.inside(false)),
        () -> counted(context),
        () -> counted(context),
        () ->
            dice.oneIn(2)
                ? "while ("
                    + test()
                    + " && fuel-- > 0) "
                    + braced(context.inside(false, "break;", "continue;"))
                : "do "
                    + braced(context.inside(false, "break;", "continue;"))
                    + "while (fuel-- > 0 && "
                    + test()
                    + ");\n",
        () -> dice.oneIn(2) ? dispatch(context) : scoped(context));
  }

  private String counted(Context context) {
    String name = "i" + names++;
    String bound =
        dice.either(
            () -> Integer.toString(1 + dice.below(5)),
            () -> values.uniform() + " % 5",
            () -> "(" + values.of(Basic.INT, 1) + " & 3)");
    String header =
        dice.of(
            "int %1$s = 0; %1$s < %2$s; %1$s++",
            "int %1$s = %2$s; %1$s >= 0; --%1$s",
            "int %1$s = item & 1; %1$s <= %2$s; %1$s += 2",
            "int %1$s = 1; %1$s < %2$s * 2; %1$s <<= 1");
    return "for ("
        + header.formatted(name, bound)
        + ") "
        + with(
            List.of(
                new Operand(Basic.INT, () -> name, false),
                new Operand(
                    Basic.INT,
                    () -> "in[" + name + dice.of(" + item]", " * 3 + item]", "]"),
                    false)),
            () -> braced(context.inside(true, "break;", "continue;")));
  }

  private String scoped(Context context) {
    String name = "t" + names++;
    CType type = dice.type();
    return "{\n%s %s = %s;\n%s}\n"
        .formatted(
            type,
            name,
            values.of(type, DEPTH),
            with(
                List.of(new Operand(type, () -> name, true)),
                () -> block(2, context.inside(true))));
  }

  private String with(List<Operand> operands, Supplier<String> body) {
    int before = values.operands.size();
    values.operands.addAll(operands);
    values.operands.addAll(operands);
    String text = body.get();
    values.operands.subList(before, values.operands.size()).clear();
    return text;
  }

  private String dispatch(Context context) {
    StringBuilder text =
        new StringBuilder(
            "switch ("
                + (dice.oneIn(4) ? values.uniform() : values.of(dice.integer(), 1))
                + " % 4) {\n");
    int usual = dice.below(5);
    for (int value = 0; value < 4; value += 1 + dice.below(2)) {
      text.append(value == usual ? "default: " : "case " + value + ": ");
      text.append(block(1, context.inside(false, "break;")))
          .append(dice.oneIn(3) ? "" : "break;\n");
    }
    return text + "}\n";
  }

  private String simple(Context context) {
    if (!context.exits().isEmpty() && dice.oneIn(5)) {
      String exit = dice.oneIn(2) ? context.exits().getLast() : dice.among(context.exits());
      int label = dice.below(LABELS);
      return exit.equals("goto")
          ? "if (" + test() + (placed[label] ? " && fuel-- > 0" : "") + ") goto L" + label + ";\n"
          : "if " + test() + " " + exit + "\n";
    }
    return !specials.isEmpty() && dice.oneIn(3) ? dice.among(specials).get() + ";\n" : assignment();
  }

  private String assignment() {
    Operand target = dice.among(values.operands.stream().filter(Operand::assignable).toList());
    CType type = target.type();
    String place = target.text().get();
    if (type.lanes() > 1 && dice.oneIn(2)) {
      String lanes = dice.of("x", "y", "yx", "s01");
      place += "." + lanes;
      type = type.component().times(Math.min(2, lanes.length()));
    }
    boolean wraps = type.component().isUnsigned() || !type.isIntegral();
    if (wraps && type.isIntegral() && dice.oneIn(8)) {
      return dice.oneIn(2) ? place + "++;\n" : "--" + place + ";\n";
    }
    String sign =
        dice.oneIn(2)
            ? ""
            : wraps
                ? dice.of("+", "-", type.isIntegral() ? "^" : "*")
                : dice.of("^", "|", "^", ">>");
    return place + " " + sign + "= " + values.of(type, DEPTH) + ";\n";
  }
}
