package dev.lockstep.vc4.asm;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.Progress;
import dev.lockstep.core.Span;
import dev.lockstep.vc4.asm.Layout.Slot;
import dev.lockstep.vc4.check.Breach;
import dev.lockstep.vc4.check.Checker;
import dev.lockstep.vc4.check.Findings;
import dev.lockstep.vc4.isa.Chip;
import dev.lockstep.vc4.isa.Program;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A program, with what its source says beyond the words if it has a source. */
public final class Assembly {
  /** A symbol for the linker: a byte offset in the program, or a plain number. */
  public record Export(String name, int value, boolean isOffset) {}

  private final Program program;

  /** One for each word, or none if there is no source. */
  private final List<Slot> slots;

  private final List<Export> exports;
  private final List<Diagnostic> warnings;

  private Assembly(
      Program program, List<Slot> slots, List<Export> exports, List<Diagnostic> warnings) {
    this.program = program;
    this.slots = slots;
    this.exports = List.copyOf(exports);
    this.warnings = List.copyOf(warnings);
  }

  /** Wraps bare words. */
  public static Assembly of(Program program) {
    return new Assembly(program, List.of(), List.of(), List.of());
  }

  static Assembly of(
      List<Slot> slots,
      Map<String, Integer> labels,
      List<Export> exports,
      List<Diagnostic> warnings) {
    long[] words = new long[slots.size()];
    List<Span> spans = new ArrayList<>(words.length);
    for (int i = 0; i < words.length; i++) {
      words[i] = slots.get(i).word;
      spans.add(slots.get(i).span);
    }
    return new Assembly(new Program(words, spans, labels), slots, exports, warnings);
  }

  public Program program() {
    return program;
  }

  public List<Export> exports() {
    return exports;
  }

  public List<Diagnostic> warnings() {
    return warnings;
  }

  public boolean hasSource() {
    return !slots.isEmpty();
  }

  public boolean isData(int index) {
    return hasSource() && slots.get(index).isData;
  }

  /** Checks the pipeline's restrictions on all paths from the start and the exported labels. */
  public Findings check() {
    Checker.Result result =
        Progress.during("checking", () -> hasSource() ? checkSource() : Checker.check(program));
    List<Diagnostic> diagnostics = new ArrayList<>(warnings);
    Set<String> said = new HashSet<>();
    for (Diagnostic warning : warnings) {
      said.add(topic(warning));
    }
    for (Breach breach : result.breaches()) {
      if (!said.contains(topic(breach.diagnostic()))) {
        diagnostics.add(explain(breach));
      }
    }
    return new Findings(
        diagnostics,
        program.words().length,
        result.unfollowed().stream().map(program.spans()::get).toList());
  }

  private static String topic(Diagnostic diagnostic) {
    return diagnostic.span().file() + ":" + diagnostic.span().line() + diagnostic.rule();
  }

  private Checker.Result checkSource() {
    BitSet data = new BitSet();
    for (int i = 0; i < slots.size(); i++) {
      data.set(i, isData(i));
    }
    List<Integer> entries = new ArrayList<>(List.of(0));
    for (Export export : exports) {
      if (export.isOffset() && export.value() >= 0) {
        entries.add(export.value() / Chip.INSTRUCTION_BYTES);
      }
    }
    return Checker.check(program, data, entries);
  }

  /** Adds the macros that made the words, or without a source what the words mean. */
  private Diagnostic explain(Breach breach) {
    Diagnostic diagnostic = breach.diagnostic();
    if (breach.index() < 0) {
      return diagnostic;
    }
    if (!hasSource()) {
      long[] words = program.words();
      String cause =
          breach.cause() < 0
              ? ""
              : ", after `" + Disassembler.describe(words[breach.cause()]) + "`";
      String note = "it is `" + Disassembler.describe(words[breach.index()]) + "`" + cause;
      Span at = diagnostic.span();
      return diagnostic.withNote(new Span(at.file(), at.line(), "", at.start(), at.end()), note);
    }
    Expansion own = slots.get(breach.index()).expansion;
    Expansion other = breach.cause() < 0 ? null : slots.get(breach.cause()).expansion;
    diagnostic = Expansion.explain(diagnostic, own, "in ");
    return (other == null || other.equals(own))
        ? diagnostic
        : Expansion.explain(diagnostic, other, "the earlier word is in ");
  }
}
