package dev.lockstep.mncore2.judge;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.FloatText;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Tensor;
import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.DebugRange;
import dev.lockstep.mncore2.isa.Level;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.mncore2.tensor.ElementType;
import dev.lockstep.mncore2.tensor.Packing;
import dev.lockstep.mncore2.tensor.Placement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/** Writes a testcase, in the form that the vendor's judge reads too, from layouts and arrays. */
public final class TestcaseWriter {
  private final StringBuilder inputs = new StringBuilder();
  private final StringBuilder outputs = new StringBuilder();

  /** The long words that the inputs fill, by memory and address, to catch one laid over another. */
  private final Map<List<Integer>, List<Filled>> filled = new HashMap<>();

  private int inputCount;
  private int outputCount;

  private record Filled(Placement by, int[] selectors) {}

  /**
   * Adds the next input.
   *
   * @throws InputException if the array does not fit the placement
   */
  public TestcaseWriter input(Placement placement, Tensor array) {
    Packing packing = new Packing(placement, array);
    header(inputs, "In(" + inputCount++, placement);
    List<Placement.Slot> slots = placement.slots(true);
    slots.forEach(slot -> checkFree(placement, slot.range()));
    for (Placement.Slot slot : slots) {
      DebugRange range = slot.range();
      filled
          .computeIfAbsent(key(range), _ -> new ArrayList<>())
          .add(new Filled(placement, range.selectors()));
      long word = packing.longWord(slot);
      String rest =
          HexFormat.of().withUpperCase().toHexDigits(word)
              + " # values="
              + annotation(placement, array, slot, word)
              + "\n";
      if (placement.memory() == Memory.DRAM) {
        inputs
            .append("r %s %09x 001 ".formatted(slot.range().firstUnit(), range.address()))
            .append(rest);
        continue;
      }
      // The vendor's tools select an L1B only within a group.
      int[] selectors = range.selectors().clone();
      boolean byGroup =
          selectors[0] == DebugRange.EVERY && range.selector(Level.L1B) != DebugRange.EVERY;
      for (int group = 0; group < (byGroup ? Chip.GROUPS : 1); group++) {
        selectors[0] = byGroup ? group : selectors[0];
        inputs.append("d set ").append(operand(range));
        Level.ALL.stream()
            .filter(level -> selectors[level.ordinal()] != DebugRange.EVERY)
            .forEach(level -> inputs.append(level.letter()).append(selectors[level.ordinal()]));
        inputs.append(" 1 ").append(rest);
      }
    }
    return this;
  }

  /**
   * Adds the next output. Its expected values are the array's, rounded to the placement's type.
   *
   * @throws InputException if the array does not fit the placement
   */
  public TestcaseWriter output(Placement placement, Tensor array, Tolerance tolerance) {
    Packing packing = new Packing(placement, array);
    header(outputs, "Out(" + outputCount++, placement);
    for (Placement.Slot slot : placement.slots(false)) {
      outputs
          .append("d getd ")
          .append(operand(slot.range()))
          .append(placement.memory().level().describe(slot.range().firstUnit()));
      outputs
          .append(" 1 # expect=")
          .append(annotation(placement, array, slot, packing.longWord(slot)));
      outputs.append(
          tolerance.absolute() == 0 ? "" : " atol=" + FloatText.shortest(tolerance.absolute()));
      outputs
          .append(
              tolerance.relative() == 0 ? "" : " rtol=" + FloatText.shortest(tolerance.relative()))
          .append('\n');
    }
    return this;
  }

  public String text() {
    return inputs + Testcase.SOLUTION_MARKER + "\n" + Testcase.OUTPUT_MARKER + "\n" + outputs;
  }

  private static InputException error(Placement placement, String message) {
    return new InputException(Diagnostic.error(placement.span(), "layout", message));
  }

  private static List<Integer> key(DebugRange range) {
    return List.of(range.memory().ordinal(), range.address());
  }

  private void checkFree(Placement placement, DebugRange range) {
    for (Filled other : filled.getOrDefault(key(range), List.of())) {
      int[] mine = range.selectors();
      int[] theirs = other.selectors();
      if (IntStream.range(0, mine.length)
          .allMatch(
              i -> mine[i] == theirs[i] || Math.min(mine[i], theirs[i]) == DebugRange.EVERY)) {
        throw new InputException(
            Diagnostic.error(
                    placement.span(),
                    "layout",
                    "this input lies over another at address " + range.address())
                .withNote(other.by().span(), "this is the other")
                .withFix("give it a base address, as in `@" + range.memory() + ":128`"));
      }
    }
  }

  private static void header(StringBuilder out, String name, Placement placement) {
    if (placement.memory() == Memory.PDM) {
      throw error(placement, "a testcase can neither load nor dump PDM");
    }
    out.append(
        "# ======= %s): %s@%s / %s =======\n"
            .formatted(name, placement.layout(), placement.memory(), placement.type().spelling()));
  }

  private static String operand(DebugRange range) {
    return (range.memory() == Memory.DRAM ? "$" : "$l")
        + range.memory().letters()
        + range.address();
  }

  private static String annotation(
      Placement placement, Tensor array, Placement.Slot slot, long word) {
    ElementType type = placement.type();
    boolean text = type == ElementType.STRING;
    StringJoiner values =
        text ? new StringJoiner("", "\"", "\"") : new StringJoiner(", ", "[", "]");
    StringJoiner indices = new StringJoiner(",", " @", "");
    Tensor shaped = new Tensor(array.scalar(), placement.layout().shape(), array.elements());
    int[] positions = slot.positions();
    for (int lane = 0; lane < positions.length; lane++) {
      if (positions[lane] == Placement.EMPTY) {
        continue;
      }
      if (lane > 0 && positions[lane - 1] == Placement.EMPTY) {
        throw error(
            placement, "in a testcase the lanes of a long word are filled from 0, with no gaps");
      }
      long element = type.decode(word, lane);
      values.add(text ? character((char) element) : type.show(element));
      indices.add(shaped.index(positions[lane]).toString().replace(" ", ""));
    }
    return values + " / " + type.spelling() + indices;
  }

  /** Escapes all that could end the string or pass for the slash before the type. */
  private static String character(char c) {
    if (c == '\n') {
      return "\\n";
    }
    boolean plain = c >= ' ' && c <= '~' && "\"\\/".indexOf(c) < 0;
    return plain ? String.valueOf(c) : "\\x" + HexFormat.of().toHexDigits((byte) c);
  }
}
