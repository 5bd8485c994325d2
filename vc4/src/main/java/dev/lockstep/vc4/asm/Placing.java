package dev.lockstep.vc4.asm;

import dev.lockstep.core.Span;
import dev.lockstep.vc4.asm.Value.Int;
import dev.lockstep.vc4.asm.Value.Label;
import dev.lockstep.vc4.asm.Value.Numeric;
import dev.lockstep.vc4.isa.Chip;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Runs the statements other than instructions that put something into the program. */
final class Placing {
  private static final int MAX_ALIGNMENT = 64;
  private static final int MAX_BACK = 10;

  /** The exported symbols, each a label or an integer. */
  final Map<String, Value> exports = new LinkedHashMap<>();

  private final Pass pass;
  private final Layout layout;

  Placing(Pass pass, Layout layout) {
    this.pass = pass;
    this.layout = layout;
  }

  void execute(Statement statement) {
    Span at = statement.span;
    if (statement.directive == Directive.LABEL) {
      label(statement.text(), at);
      return;
    }
    List<Expr> values = statement.arguments(pass).values();
    switch (statement.directive) {
      case BACK -> layout.goBack(values.getFirst().integer(pass, "the count", 0, MAX_BACK), at);
      case END_BACK -> layout.goForward(at);
      case TEXT -> layout.allData = false;
      case READ_ONLY_DATA -> layout.allData = true;
      case CLONE -> copy(atMostTwo(values, 2, at), at);
      case ALIGN -> align(atMostTwo(values, 1, at), at);
      case GLOBAL -> global(atMostTwo(values, 1, at), at);
      default -> {
        for (Expr item : values) {
          data(item, statement.directive, at);
        }
      }
    }
  }

  private static List<Expr> atMostTwo(List<Expr> values, int least, Span at) {
    if (values.size() < least || values.size() > 2) {
      throw Mistake.at(at, "arguments", "expected " + (least == 2 ? "2" : "1 or 2") + " arguments");
    }
    return values;
  }

  private void label(String written, Span at) {
    int address = layout.label(at);
    String name = written.replace(":", "");
    if (!name.isEmpty()) {
      pass.labels.define(name, address, at);
      if (written.startsWith("::")) {
        export(name, pass.labels.refer(name, at), at);
      }
    }
  }

  private void global(List<Expr> values, Span at) {
    Value value = values.getLast().eval(pass);
    if (values.size() == 1 && values.getFirst() instanceof Expr.LabelName label) {
      export(label.name(), value, at);
    } else if (values.getFirst() instanceof Expr.Name name) {
      export(name.symbol().name, value, at);
    } else {
      throw Mistake.at(at, "syntax", "expected `.global :label` or `.global name, value`");
    }
  }

  private void export(String name, Value value, Span at) {
    if (!(value instanceof Label || (value instanceof Int whole && whole.fitsWord()))) {
      throw Mistake.at(at, "type", "only labels and integers of 32 bits can be exported");
    }
    if (Labels.isReusable(name)) {
      throw Mistake.at(at, "label", "an exported name cannot start with a digit");
    }
    Value earlier = exports.putIfAbsent(name, value);
    if (earlier != null && !earlier.equals(value)) {
      throw Mistake.at(at, "label", "`" + name + "` is exported with two different values");
    }
  }

  private void copy(List<Expr> values, Span at) {
    Value start = values.getFirst().eval(pass);
    if (!(start instanceof Label label)) {
      throw Mistake.expected(values.getFirst().span(), "a label", start);
    }
    int count = values.getLast().integer(pass, "the count", 0, Chip.BRANCH_DELAY_SLOTS);
    for (long i = 0; i < count; i++) {
      layout.copy(new Label(label.key(), label.offset() + i * Chip.INSTRUCTION_BYTES), at);
    }
  }

  private void align(List<Expr> values, Span at) {
    int bytes = values.getFirst().integer(pass, "the alignment", 0, MAX_ALIGNMENT);
    if (Integer.bitCount(bytes) > 1) {
      throw Mistake.at(values.getFirst().span(), "range", "the alignment must be a power of two");
    }
    long base = 0;
    if (values.size() > 1) {
      Expr written = values.getLast();
      base =
          written.eval(pass) instanceof Label label
              ? pass.labels.address(label)
              : written.integer(pass);
    }
    int gap =
        bytes == 0 ? 0 : Math.floorMod(base * Byte.SIZE - layout.position(), bytes * Byte.SIZE);
    layout.pad(gap, at);
  }

  private void data(Expr item, Directive directive, Span at) {
    int bits = directive.bits();
    if (layout.position() % bits != 0) {
      pass.ledger.warn(at, "alignment", "this data is not aligned to its " + bits + " bits");
    }
    long pattern = 0;
    try {
      pattern = pattern(item, directive);
    } finally {
      // A wrong item keeps its room, as a wrong instruction does.
      layout.data(pattern, bits, at);
    }
  }

  private long pattern(Expr item, Directive directive) {
    Value value = item.eval(pass);
    int bits = directive.bits();
    if (value instanceof Int whole && !directive.isFloatData()) {
      if (!whole.fits(bits)) {
        pass.ledger.warn(item.span(), "range", whole.value() + " is cut to " + bits + " bits");
      }
      return whole.value();
    }
    if (!(value instanceof Numeric number) || bits < Short.SIZE) {
      throw Mistake.expected(item.span(), bits < Short.SIZE ? "an integer" : "a number", value);
    }
    return switch (bits) {
      case Short.SIZE -> Float.floatToFloat16((float) number.real());
      case Integer.SIZE -> Float.floatToIntBits((float) number.real());
      default -> Double.doubleToLongBits(number.real());
    };
  }
}
