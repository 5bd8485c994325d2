package dev.lockstep.compiler.ir;

import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** Writes IR as text, for people. */
final class Printer {
  private final StringBuilder text = new StringBuilder();

  private Printer() {}

  static String print(Kernel kernel) {
    Printer printer = new Printer();
    StringJoiner heading =
        new StringJoiner(", ", "kernel " + kernel.signature().name() + "(", ") {");
    kernel
        .signature()
        .parameters()
        .forEach(parameter -> heading.add(parameter.typeName() + " " + parameter.name()));
    printer.line(0, heading.toString());
    printer.region(kernel.body(), 1);
    printer.line(0, "}");
    return printer.text.toString();
  }

  private void line(int indent, String line) {
    text.repeat("  ", indent).append(line).append('\n');
  }

  private void region(Region region, int indent) {
    for (Node node : region.nodes()) {
      String results = node.results().isEmpty() ? "" : typed(node.results()) + " = ";
      line(indent, results + heading(node));
      if (node instanceof Node.If branch) {
        region(branch.then(), indent + 1);
        if (!branch.otherwise().nodes().isEmpty() || !branch.results().isEmpty()) {
          line(indent, "} else {");
          region(branch.otherwise(), indent + 1);
        }
        line(indent, "}");
      } else if (node instanceof Node.Loop loop) {
        region(loop.body(), indent + 1);
        line(indent, "} while " + loop.again() + " with " + list(loop.next()));
      }
    }
    if (!region.yields().isEmpty()) {
      line(indent, "yield " + list(region.yields()));
    }
  }

  private static String heading(Node node) {
    return switch (node) {
      case Value value -> lower(value.op()) + " " + list(value.inputs());
      case Node.Load load -> "load " + place(load.place());
      case Node.Store store -> "store " + store.value() + " to " + place(store.place());
      case Node.Atomic atomic ->
          "atomic "
              + lower(atomic.op())
              + " "
              + list(atomic.inputs().subList(1, 3))
              + " at "
              + place(atomic.place());
      case Node.Barrier _ -> "barrier";
      case Node.Shuffle shuffle -> "shuffle " + list(shuffle.inputs());
      case Node.Check check -> "check " + check.holds();
      case Node.Assume assume -> "assume " + assume.holds();
      case Node.Print print -> "printf " + list(print.inputs());
      case Node.If branch -> "if " + branch.condition() + " {";
      case Node.Loop loop ->
          "loop " + typed(loop.carried()) + " from " + list(loop.inputs()) + " {";
    };
  }

  private static String place(Access place) {
    String step = place.unit() == 1 ? "" : " * " + place.unit();
    return place.memory().name()
        + "["
        + place.offset()
        + step
        + "] as "
        + lower(place.cell())
        + "  ; line "
        + place.span().line();
  }

  private static String lower(Enum<?> name) {
    return name.name().toLowerCase(Locale.ROOT);
  }

  private static String list(List<Value> values) {
    return values.stream().map(Value::toString).collect(Collectors.joining(", "));
  }

  private static String typed(List<Value> values) {
    return values.stream()
        .map(value -> value + ":" + lower(value.type()))
        .collect(Collectors.joining(", "));
  }
}
