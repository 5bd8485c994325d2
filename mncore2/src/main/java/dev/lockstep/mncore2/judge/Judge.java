package dev.lockstep.mncore2.judge;

import dev.lockstep.core.Diagnostics;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Source;
import dev.lockstep.mncore2.asm.Assembler;
import dev.lockstep.mncore2.emu.DumpLine;
import dev.lockstep.mncore2.emu.Emulator;
import dev.lockstep.mncore2.isa.DebugGet;
import dev.lockstep.mncore2.isa.DebugSet;
import dev.lockstep.mncore2.isa.DramLoad;
import dev.lockstep.mncore2.isa.InstructionMode;
import dev.lockstep.mncore2.isa.Program;
import dev.lockstep.mncore2.isa.Statement;
import dev.lockstep.mncore2.tensor.ElementType;
import dev.lockstep.mncore2.tensor.TypedTensor;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs solutions inside a testcase and compares the outputs, by the rules of the MN-Core Challenge.
 *
 * @param keepGets whether a solution's {@code d get} statements run
 * @param keepSets whether its {@code d set} statements do, which voids the score
 * @param mode the form of the words; in auto-stride mode MVs are free
 */
public record Judge(
    Emulator.Options options, boolean keepGets, boolean keepSets, InstructionMode mode) {
  public Judge(Emulator.Options options, boolean keepGets, boolean keepSets) {
    this(options, keepGets, keepSets, InstructionMode.FLAT);
  }

  /** Returns the judge of the contest, which drops a solution's debug statements. */
  public static Judge standard() {
    return new Judge(Emulator.Options.DEFAULT, false, false);
  }

  /**
   * Judges a solution.
   *
   * @throws InputException if it does not assemble, or stops the machine
   */
  public Verdict judge(Testcase testcase, Source source) {
    Program solution = Assembler.assemble(source, Assembler.Comments.DROP, new Diagnostics());
    mode.check(solution);
    Program ran = new Program(testcase.around(solution, this::runs).entries());
    boolean setsMemory =
        keepSets
            && solution.entries().stream().anyMatch(entry -> entry.statement() instanceof DebugSet);
    List<DumpLine> dump = new ArrayList<>();
    new Emulator(options).run(ran, dump::add);

    List<TypedTensor> actual = new ArrayList<>();
    List<Mismatch> mismatches = new ArrayList<>();
    int next = dump.size() - testcase.dumps.entries().size();
    for (Testcase.Output output : testcase.outputs) {
      List<DumpLine> lines = dump.subList(next, next + output.lines().size());
      actual.add(compare(actual.size(), output, lines, mismatches));
      next += lines.size();
    }
    return new Verdict(
        testcase,
        source,
        solution,
        mode,
        ran,
        codeBytes(source),
        setsMemory,
        dump,
        actual,
        mismatches);
  }

  private boolean runs(Statement statement) {
    return statement instanceof DebugGet
        ? keepGets
        : statement instanceof DebugSet ? keepSets : !(statement instanceof DramLoad);
  }

  /** Returns the tensor that the dump shows, and adds its wrong elements in row-major order. */
  private static TypedTensor compare(
      int number, Testcase.Output output, List<DumpLine> dump, List<Mismatch> mismatches) {
    TypedTensor expected = output.expected();
    ElementType type = expected.type();
    long[] actual = new long[expected.elements().length];
    // For each element its line and lane; where two lines have one index, the last counts.
    int[] origins = new int[actual.length];
    for (int i = 0; i < dump.size(); i++) {
      Annotation line = output.lines().get(i);
      for (int lane = 0; lane < line.values().length; lane++) {
        int position = line.position(expected.shape(), lane);
        actual[position] = type.decode(dump.get(i).upper(), lane);
        origins[position] = i * Long.BYTES + lane;
      }
    }
    Tolerance tolerance = output.tolerance();
    for (int position = 0; position < actual.length; position++) {
      long wanted = expected.elements()[position];
      if (tolerance.rejects(type, actual[position], wanted)) {
        DumpLine line = dump.get(origins[position] / Long.BYTES);
        int lane = origins[position] % Long.BYTES;
        mismatches.add(
            new Mismatch(
                number,
                expected.values().index(position),
                type,
                actual[position],
                wanted,
                line,
                lane));
      }
    }
    return new TypedTensor(type, expected.shape(), actual);
  }

  /** Counts the characters of the trimmed lines that have code, with one between lines. */
  private static int codeBytes(Source source) {
    int bytes = -1;
    for (int line = 1; line <= source.lineCount(); line++) {
      String text = source.line(line);
      int length = text.substring(0, Assembler.codeEnd(text)).strip().length();
      bytes += length == 0 ? 0 : length + 1;
    }
    return bytes;
  }

  /**
   * Finds the statement that last wrote each wrong element, or null if none did. This runs the
   * solution again, more slowly.
   */
  public List<Program.@Nullable Entry> lastWriters(Verdict verdict) {
    LastWriters writers = new LastWriters(verdict.mismatches());
    new Emulator(options, writers).run(verdict.ran(), _ -> {});
    List<Program.@Nullable Entry> found = new ArrayList<>();
    for (Mismatch mismatch : verdict.mismatches()) {
      found.add(writers.of(mismatch));
    }
    return found;
  }
}
