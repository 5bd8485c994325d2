package dev.lockstep.mncore2.judge;

import dev.lockstep.core.InputException;
import dev.lockstep.core.Source;
import dev.lockstep.mncore2.isa.DebugGet;
import dev.lockstep.mncore2.isa.DebugRange;
import dev.lockstep.mncore2.isa.DebugSet;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.mncore2.isa.Program;
import dev.lockstep.mncore2.tensor.TypedTensor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where the elements of one of a testcase's tensors lie on the chip.
 *
 * @param title its name, layout and type, as the testcase gives them
 * @param output its number among the outputs, or -1 for an input
 * @param places in row-major order; null where the testcase has no line for an element
 */
public record TensorPlaces(String title, int output, TypedTensor values, @Nullable Place[] places) {
  /** A lane of the long word at an address. Of several units that hold it, this is the first. */
  public record Place(Memory memory, int unit, int address, int lane) {}

  /**
   * Returns the outputs, then the inputs.
   *
   * @throws InputException if an input's comment is malformed
   */
  public static List<TensorPlaces> of(Testcase testcase) {
    List<TensorPlaces> tensors = new ArrayList<>();
    for (boolean areOutputs : new boolean[] {true, false}) {
      Program part = areOutputs ? testcase.dumps : testcase.setup;
      Map<Integer, DebugRange> ranges = new HashMap<>();
      for (Program.Entry entry : part.entries()) {
        if (entry.statement() instanceof DebugGet get) {
          ranges.put(entry.line(), get.range());
        } else if (entry.statement() instanceof DebugSet set) {
          ranges.put(entry.line(), set.range());
        }
      }
      for (List<Annotation> lines : testcase.tensors(part, areOutputs)) {
        tensors.add(of(testcase.source, areOutputs ? tensors.size() : -1, lines, ranges));
      }
    }
    return tensors;
  }

  private static TensorPlaces of(
      Source source, int output, List<Annotation> lines, Map<Integer, DebugRange> ranges) {
    TypedTensor values = Annotation.tensor(source, lines);
    @Nullable Place[] places = new Place[values.elements().length];
    // The judge takes the last of several lines for one output element.
    for (Annotation line : output < 0 ? lines.reversed() : lines) {
      DebugRange range = ranges.get(line.line());
      for (int lane = 0; range != null && lane < line.values().length; lane++) {
        places[line.position(values.shape(), lane)] =
            new Place(range.memory(), range.firstUnit(), range.cell(0, 0), lane);
      }
    }
    int header = Headers.lineAbove(source, lines.getFirst().line());
    return new TensorPlaces(
        source.line(header).replaceAll("^\\W*|" + Headers.RULE + ".*", "").strip(),
        output,
        values,
        places);
  }
}
