package dev.lockstep.mncore2.judge;

import dev.lockstep.core.Cursor;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Source;
import dev.lockstep.mncore2.isa.DebugGet;
import dev.lockstep.mncore2.isa.DebugSet;
import dev.lockstep.mncore2.isa.DramLoad;
import dev.lockstep.mncore2.isa.Program;
import dev.lockstep.mncore2.isa.Statement;
import dev.lockstep.mncore2.tensor.Placement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads the lines that head a testcase's tensors: {@code # ======= In(0): LAYOUT@LM0 / Int ...}.
 */
final class Headers {
  static final String RULE = "=======";

  private Headers() {}

  /** Returns the placement of each tensor of a part of a testcase, given its annotated lines. */
  static List<Placement> placements(Source source, Program part, List<List<Annotation>> tensors) {
    Map<Integer, Statement> statements = new HashMap<>();
    part.entries().forEach(entry -> statements.put(entry.line(), entry.statement()));
    List<Placement> placements = new ArrayList<>();
    for (List<Annotation> lines : tensors) {
      // Element 0 has offset 0 in every layout.
      int base =
          lines.stream().mapToInt(line -> address(statements.get(line.line()))).min().orElse(0);
      placements.add(
          header(source, lines.getFirst().line())
              .at(base, Annotation.tensor(source, lines).shape()));
    }
    return placements;
  }

  private static int address(@Nullable Statement statement) {
    return switch (statement) {
      case DebugSet set -> set.range().address();
      case DebugGet get -> get.range().address();
      case DramLoad load -> load.address();
      case null, default -> Integer.MAX_VALUE;
    };
  }

  /** Returns the nearest header above a tensor's first line, or else line 1. */
  static int lineAbove(Source source, int firstLine) {
    int line = firstLine;
    while (line > 1 && !source.line(line).contains(RULE)) {
      line--;
    }
    return line;
  }

  private static Placement header(Source source, int firstLine) {
    int line = lineAbove(source, firstLine);
    String text = source.line(line);
    int start = text.indexOf("):") + 2;
    int end = text.lastIndexOf(RULE);
    if (start < 2 || end < start) {
      throw new InputException(
          Diagnostic.error(source.at(firstLine), "testcase", "this tensor has no layout")
              .withFix("head it with a line like `# ======= In(0): ((8:1))@LM0 / Long =======`"));
    }
    return Placement.parse(new Cursor(source, line, start, end), null);
  }
}
