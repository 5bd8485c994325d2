package dev.lockstep.mncore2.tensor;

import dev.lockstep.core.Cursor;
import dev.lockstep.core.Tensor;
import dev.lockstep.mncore2.isa.Memory;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Parses layouts. Blanks may stand between any two tokens. */
final class LayoutParser {
  private static final int MAX_FACTORS = 64;

  private final Cursor in;
  private int factors;

  private LayoutParser(Cursor in) {
    this.in = in;
  }

  /** layout = [["(" lengths ")"] "/"] "(" axis {"," axis} [";" "B@[" copy {"," copy} "]"] ")". */
  static Layout parse(Cursor in) {
    return new LayoutParser(in).layout();
  }

  private boolean accept(char token) {
    in.skipBlanks();
    return in.accept(token);
  }

  private void expect(char token) {
    in.skipBlanks();
    in.expect(token);
  }

  private <T> List<T> list(Supplier<T> item) {
    List<T> items = new ArrayList<>();
    do {
      items.add(item.get());
    } while (accept(','));
    return items;
  }

  private int size() {
    in.skipBlanks();
    int start = in.position();
    int size = in.number(10, "a size", Tensor.MAX_ELEMENTS + 1);
    if (size == 0) {
      throw in.error(start, "layout", "a size is at least 1");
    }
    return size;
  }

  private Layout layout() {
    in.skipBlanks();
    int start = in.position();
    accept('/');
    expect('(');
    in.skipBlanks();
    List<Integer> lengths = in.atDigit() ? list(this::size) : List.of();
    if (!lengths.isEmpty()) {
      expect(')');
      expect('/');
      expect('(');
    }
    List<List<Layout.Factor>> axes = list(this::axis);
    List<Layout.Factor> copies = accept(';') ? copies() : List.of();
    expect(')');
    int[] shape = axes.stream().mapToInt(Layout::length).toArray();
    if (!lengths.isEmpty()) {
      int[] slots = shape;
      shape = lengths.stream().mapToInt(Integer::intValue).toArray();
      if (lengths.size() != slots.length
          || IntStream.range(0, slots.length).anyMatch(i -> lengths.get(i) > slots[i])) {
        throw in.error(
            start,
            "layout",
            "the factors give "
                + Tensor.describe(slots)
                + ", too little for "
                + Tensor.describe(shape));
      }
    }
    Tensor.size(
        new int[] {Tensor.size(shape, in.span(start)), Layout.length(copies)}, in.span(start));
    return new Layout(shape, axes, copies);
  }

  private List<Layout.Factor> axis() {
    expect('(');
    List<Layout.Factor> axis = list(this::factor);
    expect(')');
    return axis;
  }

  /** A copy that names a whole level says only what leaving the level out does. */
  private List<Layout.Factor> copies() {
    expect('B');
    expect('@');
    expect('[');
    List<Layout.Factor> copies = new ArrayList<>();
    do {
      in.skipBlanks();
      if (in.atDigit()) {
        copies.add(factor());
      } else {
        level();
      }
    } while (accept(','));
    expect(']');
    return copies;
  }

  /** factor = size ["_" level] [":" stride]. */
  private Layout.Factor factor() {
    int start = in.position();
    int size = size();
    Layout.Coordinate coordinate = accept('_') ? level() : Layout.Coordinate.OFFSET;
    int stride =
        (accept(':') && in.skipBlanks()) ? in.number(10, "a stride", Memory.DRAM.size()) : 1;
    if (++factors > MAX_FACTORS) {
      throw in.error(start, "limit", "a layout has at most " + MAX_FACTORS + " factors");
    }
    return new Layout.Factor(size, coordinate, stride);
  }

  private Layout.Coordinate level() {
    int start = in.position();
    String name = in.name();
    return Stream.of(Layout.Coordinate.values())
        .filter(level -> level != Layout.Coordinate.OFFSET && level.name().equals(name))
        .findFirst()
        .orElseThrow(() -> in.error(start, "layout", "expected a level: L2B, L1B, MAB, PE or W"));
  }
}
