package dev.lockstep.cli.mncore2;

import dev.lockstep.cli.Json;
import dev.lockstep.cli.Terminal;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Scalar;
import dev.lockstep.mncore2.emu.DumpLine;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.mncore2.isa.Program;
import dev.lockstep.mncore2.judge.Judge;
import dev.lockstep.mncore2.judge.Mismatch;
import dev.lockstep.mncore2.judge.Report;
import dev.lockstep.mncore2.judge.Testcase;
import dev.lockstep.mncore2.judge.Verdict;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Judges solutions one after another, and prints what comes of each.
 *
 * @param named whether each gets a line that begins with its file's name, even if it does not run
 */
record Verdicts(Judge judge, Terminal terminal, boolean verbose, boolean json, boolean named) {
  /** Tells whether all solutions are accepted. A mistake in one does not stop the others. */
  boolean print(Testcase testcase, List<String> solutions) {
    List<Json> results = new ArrayList<>();
    List<Integer> scores = new ArrayList<>();
    for (String file : solutions) {
      Json result = new Json().with("file", file).with("accepted", false);
      StringWriter summary = new StringWriter();
      try {
        Verdict verdict = judge.judge(testcase, terminal.read(file));
        if (verdict.accepted()) {
          scores.add(verdict.score());
        }
        if (json) {
          results.add(describe(verdict, result));
        }
        if (!json || verbose) {
          Report.print(judge, verdict, verbose, new PrintWriter(summary), terminal.err());
        }
      } catch (InputException mistake) {
        terminal.report(mistake.diagnostics());
        results.add(result.with(mistake.diagnostics()));
      }
      terminal.err().flush();
      String text = summary.toString();
      if (!json) {
        terminal
            .out()
            .append(named ? file + ": " + (text.isEmpty() ? "rejected\n" : text) : text)
            .flush();
      }
    }
    boolean allAccepted = scores.size() == solutions.size();
    if (json) {
      new Json()
          .with("accepted", allAccepted)
          .with("score", scores.isEmpty() ? null : Collections.min(scores))
          .with("solutions", results)
          .print(terminal.out());
    }
    return allAccepted;
  }

  /** Prints a mistake in the testcase. */
  void print(InputException mistake) {
    terminal.report(mistake.diagnostics());
    if (json) {
      new Json().with(mistake.diagnostics()).print(terminal.out());
    }
  }

  private Json describe(Verdict verdict, Json result) {
    List<Json> mismatches = new ArrayList<>();
    if (!verdict.mismatches().isEmpty()) {
      for (Program.Entry writer : judge.lastWriters(verdict)) {
        mismatches.add(describe(verdict.mismatches().get(mismatches.size()), writer));
      }
    }
    return result
        .with("accepted", verdict.accepted())
        .with("score", verdict.score())
        .with("j", verdict.solution().peWords())
        .with("m", verdict.solution().mvWords())
        .with("bytes", verdict.bytes())
        .with("correct", verdict.correct())
        .with("mismatches", mismatches)
        .with("dump", verdict.userDump().stream().map(DumpLine::text).toList());
  }

  private static Json describe(Mismatch wrong, Program.@Nullable Entry writer) {
    Scalar scalar = wrong.type().scalar();
    LongFunction<Number> number =
        bits -> scalar.isFloat() ? (Number) scalar.toDouble(bits) : scalar.toInteger(bits);
    Memory memory = wrong.dump().memory();
    return new Json()
        .with("output", wrong.output())
        .with("index", wrong.index())
        .with("actual", number.apply(wrong.actual()))
        .with("expected", number.apply(wrong.expected()))
        .with("memory", memory)
        .with("address", wrong.address())
        .with("unit", memory.level().describe(wrong.dump().unit()))
        .with("writer", writer == null ? null : Json.of(writer.span()));
  }
}
