package dev.lockstep.studio.debug;

import dev.lockstep.core.Machine.Space;
import dev.lockstep.core.Traceable.Cell;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The tables and maps of one step. Each marks what that step changed. */
public final class Views {
  private static final int ROWS = 32;
  private static final int ELEMENTS = 512;

  /** A space that has more addresses is not searched for changes. */
  private static final int SEARCHED = 8192;

  /** A map of a few units shows this many addresses of each. */
  private static final int VECTOR = 16;

  private final Reading before;
  private final Reading now;

  /**
   * A value in a table.
   *
   * @param label what it is and where it lies
   * @param expected for an element of an array, what it should be in the end
   */
  public record Entry(
      Cell cell,
      String label,
      String text,
      boolean changed,
      @Nullable String expected,
      boolean wrong) {}

  /** A line of a table, with null for a gap. */
  public record Row(String name, List<@Nullable Entry> entries) {}

  /**
   * A part of a space or an array.
   *
   * @param corner what the heads count, unless they are distances from the start of a row
   * @param first the address or element at which it starts
   * @param page how many a table can hold
   * @param size how many there are
   */
  public record Table(
      String unit,
      String corner,
      List<String> heads,
      List<Row> rows,
      int first,
      int page,
      int size) {}

  /** A square of a heat map. */
  public record Spot(Cell cell, String label, String text, @Nullable Double value) {}

  /** Spots in rows of {@code columns}. */
  public record Heat(String title, int columns, List<Spot> spots) {}

  /** The first cell of a space that a step changed. */
  public record Change(Cell cell, String name) {}

  Views(Reading before, Reading now) {
    this.before = before;
    this.now = now;
  }

  private String label(Cell cell) {
    String unit = now.unitName(cell);
    return now.name(cell) + (unit.isEmpty() ? "" : " of " + unit);
  }

  private Entry entry(Cell cell, Format format) {
    String text = now.text(cell, format);
    return new Entry(cell, label(cell), text, !text.equals(before.text(cell, format)), null, false);
  }

  /** Shows the page of a space that has a cell. */
  public Table sheet(Cell shown, String formatName) {
    Sheet sheet = now.display().sheet(shown.space());
    Space space = now.space(shown.space());
    Format format = now.display().format(formatName);
    boolean byUnits = sheet.columns() == 0;
    int width = Math.max(1, sheet.columns());
    int stride = now.width(shown.space(), format) / space.bits();
    int first =
        Math.clamp(shown.address(), 0, Math.max(0, space.size() - 1))
            / (width * ROWS)
            * width
            * ROWS;
    List<Integer> offsets =
        IntStream.range(0, byUnits ? space.units() : width)
            .filter(i -> i % stride == 0)
            .boxed()
            .toList();
    List<Row> rows = new ArrayList<>();
    for (int start = first; start < space.size() && rows.size() < ROWS; start += width) {
      List<@Nullable Entry> entries = new ArrayList<>();
      for (int i : offsets) {
        entries.add(
            entry(
                new Cell(space.name(), byUnits ? i : shown.unit(), byUnits ? start : start + i),
                format));
      }
      rows.add(new Row(sheet.row().apply(start), entries));
    }
    List<String> heads =
        offsets.stream()
            .map(i -> byUnits ? Integer.toString(i) : "+" + i * (int) Math.max(1, sheet.scale()))
            .toList();
    String unit = now.unitName(shown);
    return new Table(
        byUnits ? "" : unit,
        byUnits ? unit.replaceFirst(" \\d+$", "") : "",
        heads,
        rows,
        first,
        width * ROWS,
        space.size());
  }

  /**
   * Shows the page of an array that has an element. Rows follow the last axis where it is short.
   */
  public Table array(ArrayView array, int element) {
    List<Integer> shape = array.shape().apply(now.machine());
    int size = shape.stream().reduce(1, Math::multiplyExact);
    int last = shape.isEmpty() ? 1 : shape.getLast();
    int width = (last > 0 && last <= VECTOR / 2) ? last : VECTOR / 2;
    int page = ELEMENTS / width * width;
    int first = Math.clamp(element, 0, Math.max(0, size - 1)) / page * page;
    List<Row> rows = new ArrayList<>();
    for (int i = first; i < Math.min(size, first + page); i++) {
      if (i % width == 0) {
        rows.add(new Row(index(shape, i), new ArrayList<>()));
      }
      int position = i;
      rows.getLast()
          .entries()
          .add(
              array
                  .elements()
                  .apply(i)
                  .map(place -> entry(array, position, index(shape, position), place))
                  .orElse(null));
    }
    return new Table(
        "", "", IntStream.range(0, width).mapToObj(i -> "+" + i).toList(), rows, first, page, size);
  }

  private static String index(List<Integer> shape, int position) {
    Deque<Integer> index = new ArrayDeque<>();
    int rest = position;
    for (int length : shape.reversed()) {
      index.addFirst(rest % length);
      rest /= length;
    }
    return index.toString();
  }

  private Entry entry(ArrayView array, int position, String index, ArrayView.Element element) {
    Cell cell = element.cell();
    String text = now.text(cell, array.format(), element.lane());
    boolean changed = !text.equals(before.text(cell, array.format(), element.lane()));
    return new Entry(
        cell,
        index + " in " + label(cell),
        text,
        changed,
        element.expected(),
        Collections.binarySearch(array.wrong(), position) >= 0);
  }

  /** Maps a cell's address over all units, with its neighbours where the units are few. */
  public Heat heat(Cell centre, String formatName) {
    Space space = now.space(centre.space());
    Format format = now.display().format(formatName);
    int each = space.units() > VECTOR ? 1 : space.units() > 1 ? VECTOR : VECTOR * ROWS;
    int first = centre.address() / each * each;
    List<Spot> spots = new ArrayList<>();
    for (int i = 0; i < space.units() * each; i++) {
      Cell cell = new Cell(space.name(), i / each, first + i % each);
      spots.add(new Spot(cell, label(cell), now.text(cell, format), now.number(cell, format)));
    }
    String name = now.name(spots.getFirst().cell());
    return each == 1
        ? new Heat(name + " in every unit, row by row", (int) Math.sqrt(space.units()), spots)
        : new Heat(
            "From " + name + (space.units() > 1 ? ", a row for each unit" : ""), VECTOR, spots);
  }

  /** Lists what the last step changed, in the units at or above one of some space. */
  public List<Change> changes(Cell near) {
    List<Change> changes = new ArrayList<>();
    for (Sheet sheet : now.display().sheets()) {
      Space space = now.space(sheet.space());
      int unit = near.unit() * space.units() / now.space(near.space()).units();
      IntStream.range(0, space.size() <= SEARCHED ? space.size() : 0)
          .mapToObj(address -> new Cell(space.name(), unit, address))
          .filter(cell -> !now.bits(cell, space.bits()).equals(before.bits(cell, space.bits())))
          .findFirst()
          .ifPresent(cell -> changes.add(new Change(cell, now.name(cell))));
    }
    return changes;
  }
}
