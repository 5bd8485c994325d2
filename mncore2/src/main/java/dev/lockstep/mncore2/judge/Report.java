package dev.lockstep.mncore2.judge;

import dev.lockstep.core.Source;
import dev.lockstep.mncore2.asm.Assembler;
import dev.lockstep.mncore2.emu.DumpLine;
import dev.lockstep.mncore2.isa.Level;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.mncore2.isa.Program;
import dev.lockstep.mncore2.tensor.ElementType;
import dev.lockstep.mncore2.tensor.TypedTensor;
import java.io.PrintWriter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prints a verdict as the vendor's judge does, with the origin of each wrong element added. */
public final class Report {
  private final Judge judge;
  private final Verdict verdict;
  private final PrintWriter details;

  private Report(Judge judge, Verdict verdict, PrintWriter details) {
    this.judge = judge;
    this.verdict = verdict;
    this.details = details;
  }

  /** Writes the summary line to {@code result}, and all else to {@code details}. */
  public static void print(
      Judge judge, Verdict verdict, boolean verbose, PrintWriter result, PrintWriter details) {
    Report report = new Report(judge, verdict, details);
    if (verbose) {
      report.program();
    }
    if (!verdict.userDump().isEmpty()) {
      report.dump("user dump", verdict.userDump());
    }
    if (verbose) {
      report.tensors("inputs", verdict.testcase().inputs());
      report.tensors("expect", verdict.testcase().expected());
      report.tensors("actual", verdict.actual());
      report.heading("check result");
    }
    if (!verdict.mismatches().isEmpty()) {
      report.mismatches();
    }
    if (verdict.mismatches().isEmpty() && verdict.setsMemory()) {
      report.line(verdict.summary());
      report.line("but 'd set' used. Score invalid. Remove and submit again.");
    } else {
      details.flush();
      result.append(verdict.summary()).append('\n');
    }
  }

  private void line(String text) {
    details.append(text).append('\n');
  }

  private void heading(String name) {
    line("------------------- " + name + " --------------------");
  }

  private void program() {
    Testcase testcase = verdict.testcase();
    heading("vsm");
    lines(testcase.source, 1, testcase.solutionLine - 1);
    lines(verdict.source(), 1, verdict.source().lineCount());
    lines(testcase.source, testcase.solutionLine + 1, testcase.outputLine - 1);
    lines(testcase.source, testcase.outputLine + 1, testcase.source.lineCount());
    words(verdict.solution());
    if (!testcase.epilogue.entries().isEmpty()) {
      words(testcase.epilogue);
    }
    dump("emu", verdict.dump());
  }

  private void lines(Source source, int first, int last) {
    for (int line = first; line <= last; line++) {
      line(source.line(line));
    }
    line("");
  }

  private void words(Program program) {
    verdict.mode().check(program);
    heading("asm");
    program.entries().forEach(entry -> line(verdict.mode().asmLine(entry.statement())));
    line("");
  }

  private void dump(String name, List<DumpLine> lines) {
    heading(name);
    lines.forEach(dumped -> line(dumped.text()));
    line("");
  }

  private void tensors(String name, List<TypedTensor> tensors) {
    heading(name);
    tensors.forEach(tensor -> line(TensorText.of(tensor) + "\n"));
  }

  private void mismatches() {
    List<Program.@Nullable Entry> writers = judge.lastWriters(verdict);
    for (int i = 0; i < writers.size(); i++) {
      Mismatch wrong = verdict.mismatches().get(i);
      ElementType type = wrong.type();
      String index = wrong.index().toString();
      String numbers = index.substring(1, index.length() - 1);
      details
          .append("RESULT MISMATCH: pos=")
          .append(wrong.index().size() == 1 ? numbers : "(" + numbers + ")");
      details.append(" actual=").append(type.show(wrong.actual()));
      details.append(" expected=").append(type.show(wrong.expected()));
      line(type == ElementType.STRING ? "" : " error=" + wrong.error());
      line(
          "  Out("
              + wrong.output()
              + ")"
              + index
              + " is "
              + place(wrong)
              + ", "
              + origin(writers.get(i)));
    }
    line("");
  }

  private static String place(Mismatch wrong) {
    Memory memory = wrong.dump().memory();
    String unit = memory.level() == Level.GROUP ? "group" : memory.level().name();
    return memory
        + " address "
        + wrong.address()
        + " of "
        + unit
        + " "
        + memory.level().describe(wrong.dump().unit());
  }

  private static String origin(Program.@Nullable Entry writer) {
    if (writer == null) {
      return "which nothing wrote";
    }
    String text = writer.source().line(writer.line());
    String code = text.substring(0, Assembler.codeEnd(text)).strip();
    return "last written by " + writer.source().name() + ":" + writer.line() + ": " + code;
  }
}
