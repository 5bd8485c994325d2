package dev.lockstep.targets.mncore2.map;

import static java.util.Objects.requireNonNull;

import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.targets.mncore2.pack.Code;
import dev.lockstep.targets.mncore2.select.Choices;
import dev.lockstep.targets.mncore2.select.Selection;
import dev.lockstep.targets.mncore2.select.Selector;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Writes the code for some rows, four to a step. */
final class Groups {
  private static final int PAIR = 2 * Chip.CYCLES;

  private final Code code;
  private final Selector selector;
  private final Choices choices;
  private final Rows rows;
  private final boolean inPlace;
  private final Selection selection;

  /** With {@code inPlace}, results may overwrite operands. */
  Groups(Code code, Selector selector, Choices choices, Rows rows, boolean inPlace) {
    this.code = code;
    this.selector = selector;
    this.choices = choices;
    this.rows = rows;
    this.inPlace = inPlace;
    selection = requireNonNull(Selection.of(rows.formula(), choices));
  }

  void write() {
    int count = rows.rows().size();
    for (int first = 0; first < count; first += PAIR) {
      // Copies move two long words a cycle, so results that need a copy anyway go in pairs of
      // groups.
      Map<Integer, String> buffers = new TreeMap<>();
      for (int port = 0; port < rows.results(); port++) {
        if (isWideRun(port, first) && takesPair(choices.pick("stores in pairs", 4), first / PAIR)) {
          buffers.put(port, code.fresh("pair"));
        }
      }
      for (int row = first; row < Math.min(count, first + PAIR); row += Chip.CYCLES) {
        group(row, buffers);
      }
      for (Map.Entry<Integer, String> buffer : buffers.entrySet()) {
        Spot start = rows.rows().get(first).get(buffer.getKey());
        code.copy(
            buffer.getValue() + ":ll0v", "$ll" + start.memory().letters() + start.word() + "v");
      }
    }
  }

  /** The ways are: none, all, the even ones and the odd ones. */
  private static boolean takesPair(int way, int pair) {
    return way == 1 || way == 2 + pair % 2;
  }

  private boolean isWideRun(int port, int first) {
    if (rows.words(port) != 2 || first + PAIR > rows.rows().size()) {
      return false;
    }
    Spot start = rows.rows().get(first).get(port);
    return start.word() % Chip.BUS_WORDS == 0
        && IntStream.range(0, PAIR)
            .allMatch(i -> rows.rows().get(first + i).get(port).equals(start.plus(i * Long.SIZE)));
  }

  private void group(int first, Map<Integer, String> buffers) {
    List<String> operands = new ArrayList<>();
    List<String> destinations = new ArrayList<>();
    Map<String, String> late = new LinkedHashMap<>();
    for (int port = 0; port < rows.rows().getFirst().size(); port++) {
      String operand = operand(port, first);
      if (port >= rows.results()) {
        operands.add(operand);
      } else if (buffers.containsKey(port)) {
        destinations.add(buffers.get(port) + ":l" + 2 * (first % PAIR) + "v");
      } else if (inPlace && !selection.isOneOperation()) {
        destinations.add(code.fresh("result"));
        late.put(destinations.getLast(), operand);
      } else {
        destinations.add(operand);
      }
    }
    selector.emit(selection, operands, destinations);
    late.forEach(code::copy);
  }

  /** Cycles beyond the last row repeat it. */
  private String operand(int port, int first) {
    List<Spot> spots =
        IntStream.range(first, first + Chip.CYCLES)
            .mapToObj(row -> rows.rows().get(Math.min(row, rows.rows().size() - 1)).get(port))
            .toList();
    int start = spots.getFirst().word();
    int stride = spots.get(1).word() - start;
    String name =
        (rows.words(port) == 2 ? "$l" : "$")
            + spots.getFirst().memory().letters()
            + (rows.isIndexed(port) ? "t" : "");
    if (stride < 0
        || IntStream.range(0, Chip.CYCLES)
            .anyMatch(i -> spots.get(i).word() != start + i * stride)) {
      return name
          + spots.stream()
              .map(spot -> Integer.toString(spot.word()))
              .collect(Collectors.joining(",", "[", "]"));
    }
    return name + start + (stride == 0 ? "" : stride == rows.words(port) ? "v" : "v" + stride);
  }
}
