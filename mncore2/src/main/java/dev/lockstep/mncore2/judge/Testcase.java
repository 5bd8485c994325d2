package dev.lockstep.mncore2.judge;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Source;
import dev.lockstep.mncore2.asm.Assembler;
import dev.lockstep.mncore2.check.Subject;
import dev.lockstep.mncore2.isa.DebugGet;
import dev.lockstep.mncore2.isa.DebugRange;
import dev.lockstep.mncore2.isa.Program;
import dev.lockstep.mncore2.isa.Statement;
import dev.lockstep.mncore2.tensor.Placement;
import dev.lockstep.mncore2.tensor.TypedTensor;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A problem's testcase: statements that load the inputs, a place for the solution, and dumps of the
 * outputs with the expected values in their comments. It can judge any number of solutions.
 */
public final class Testcase {
  /** The line that stands for the solution. */
  public static final String SOLUTION_MARKER = "# ======= YOUR VSM WILL BE INSERTED HERE =======";

  /** Only the MNIST edition has this. Code before it runs after the solution, and is not scored. */
  static final String OUTPUT_MARKER = "# ======= Output =======";

  final Source source;
  final int solutionLine;
  final int outputLine;
  final Program setup;
  final Program epilogue;
  final Program dumps;
  final List<Output> outputs = new ArrayList<>();

  /** An output tensor; each of its lines answers one line of the dump. */
  record Output(TypedTensor expected, List<Annotation> lines) {
    Tolerance tolerance() {
      return lines.getFirst().tolerance();
    }
  }

  private Testcase(Source source) {
    this.source = source;
    solutionLine = find(SOLUTION_MARKER, 0);
    if (solutionLine == 0) {
      throw new InputException(
          Diagnostic.error(
                  source.at(1),
                  "testcase",
                  "this is not a testcase: it has no line for the solution")
              .withFix("give the testcase first; it has the line `" + SOLUTION_MARKER + "`"));
    }
    outputLine = find(OUTPUT_MARKER, solutionLine);
    if (outputLine < solutionLine) {
      throw error(outputLine, "the outputs must come after the solution");
    }
    setup = Assembler.assemble(source, 1, solutionLine, Assembler.Comments.KEEP);
    epilogue = Assembler.assemble(source, solutionLine, outputLine, Assembler.Comments.DROP);
    dumps = Assembler.assemble(source, outputLine, source.lineCount(), Assembler.Comments.KEEP);

    for (List<Annotation> lines : tensors(dumps, true)) {
      outputs.add(new Output(Annotation.tensor(source, lines), lines));
    }
    if (outputs.isEmpty()) {
      throw error(outputLine, "no `d getd` line with an expected value follows");
    }
  }

  /**
   * Reads a testcase of either edition.
   *
   * @throws InputException if it is malformed
   */
  public static Testcase parse(Source source) {
    return new Testcase(source);
  }

  /**
   * Returns the inputs as the comments give them. Judging needs only the statements, so these are
   * read on request.
   *
   * @throws InputException if a comment is malformed
   */
  public List<TypedTensor> inputs() {
    return tensors(setup, false).stream().map(lines -> Annotation.tensor(source, lines)).toList();
  }

  public List<TypedTensor> expected() {
    return outputs.stream().map(Output::expected).toList();
  }

  /**
   * Returns where the inputs lie, as their headers and first addresses say.
   *
   * @throws InputException if a header is missing or malformed
   */
  public List<Placement> inputPlacements() {
    return Headers.placements(source, setup, tensors(setup, false));
  }

  /** Returns where the outputs lie. */
  public List<Placement> outputPlacements() {
    return Headers.placements(source, dumps, outputs.stream().map(Output::lines).toList());
  }

  /** Returns how far each output may be from its expected values. */
  public List<Tolerance> tolerances() {
    return outputs.stream().map(Output::tolerance).toList();
  }

  /** Puts a solution in its place, with those of its statements that are kept. */
  public Subject around(Program solution, Predicate<Statement> kept) {
    List<Program.Entry> entries = new ArrayList<>(setup.entries());
    for (Program.Entry entry : solution.entries()) {
      if (kept.test(entry.statement())) {
        entries.add(entry);
      }
    }
    int end = entries.size();
    entries.addAll(epilogue.entries());
    entries.addAll(dumps.entries());
    return new Subject(entries, setup.entries().size(), end, true);
  }

  private InputException error(int line, String message) {
    return new InputException(Diagnostic.error(source.at(line), "testcase", message));
  }

  private int find(String marker, int otherwise) {
    int found = 0;
    for (int line = 1; line <= source.lineCount(); line++) {
      String text = source.line(line).strip();
      if (text.startsWith("#") && text.replace('\t', ' ').equals(marker)) {
        if (found != 0) {
          throw error(line, "this marker already stands on line " + found);
        }
        found = line;
      }
    }
    return found == 0 ? otherwise : found;
  }

  /** Collects the annotations of a part of the file, starting a tensor at each header. */
  List<List<Annotation>> tensors(Program part, boolean areOutputs) {
    List<List<Annotation>> tensors = new ArrayList<>();
    int previous = 0;
    for (Program.Entry entry : part.entries()) {
      Annotation annotation =
          Annotation.parse(source, entry.line(), areOutputs ? "expect=" : "values=");
      if (areOutputs) {
        checkOutput(entry, annotation);
      }
      if (annotation != null) {
        if (tensors.isEmpty() || hasHeader(previous + 1, entry.line())) {
          tensors.add(new ArrayList<>());
        }
        tensors.getLast().add(annotation);
        previous = entry.line();
      }
    }
    return tensors;
  }

  private boolean hasHeader(int from, int to) {
    for (int line = from; line < to; line++) {
      if (source.line(line).contains(Headers.RULE)) {
        return true;
      }
    }
    return false;
  }

  private void checkOutput(Program.Entry entry, @Nullable Annotation annotation) {
    if (!(entry.statement() instanceof DebugGet get) || annotation == null) {
      throw error(
          entry.line(), "expected `d getd <operand> 1 # expect=<values> / <type> @<indices>`");
    }
    DebugRange range = get.range();
    boolean oneLongWord = range.count() == 1 && range.words() == 2;
    for (int depth = 0; depth <= range.memory().level().ordinal(); depth++) {
      oneLongWord &= range.selectors()[depth] != DebugRange.EVERY;
    }
    if (!oneLongWord) {
      throw error(entry.line(), "an output line dumps one long word of one unit");
    }
  }
}
