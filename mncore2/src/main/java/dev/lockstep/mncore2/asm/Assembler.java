package dev.lockstep.mncore2.asm;

import dev.lockstep.core.Cursor;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.Diagnostics;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Progress;
import dev.lockstep.core.Source;
import dev.lockstep.mncore2.check.HazardChecker;
import dev.lockstep.mncore2.isa.Opcode;
import dev.lockstep.mncore2.isa.Program;
import dev.lockstep.mncore2.isa.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Assembles VSM to flat machine words, under the rules that the vendor's assembler enforces. */
public final class Assembler {
  /** The most words that a program may have. */
  public static final int MAX_WORDS = 1 << 23;

  /** The rules, other than hazards, that a line breaks only because of the lines before it. */
  public static final Set<String> CONTEXT_RULES = Set.of("turnaround", "forwarding");

  private final Source source;
  private final Comments comments;
  private final Diagnostics diagnostics;
  private final StepAssembler steps;
  private final HazardChecker hazards;
  private final List<Program.Entry> entries = new ArrayList<>();
  private boolean sawStatement;
  private boolean quit;

  /** Whether a debug statement keeps its comment, which dumps echo. */
  public enum Comments {
    KEEP,
    DROP
  }

  private Assembler(Source source, Comments comments, Diagnostics diagnostics) {
    this.diagnostics = diagnostics;
    this.steps = new StepAssembler(diagnostics);
    this.hazards = new HazardChecker(diagnostics);
    this.source = source;
    this.comments = comments;
  }

  /**
   * Assembles a whole file.
   *
   * @throws InputException with every mistake found, or if the file has no statement
   */
  public static Program assemble(Source source) {
    return assemble(source, Comments.KEEP, new Diagnostics());
  }

  /** Assembles a whole file, with a collector that may waive {@link #CONTEXT_RULES} and hazards. */
  public static Program assemble(Source source, Comments comments, Diagnostics diagnostics) {
    Assembler assembler = new Assembler(source, comments, diagnostics);
    Program program = assembler.lines(1, source.lineCount());
    if (!assembler.sawStatement) {
      throw empty(source);
    }
    return program;
  }

  /** Assembles a whole file as if each line came at the right time after the right lines. */
  public static Program assembleLines(Source source) {
    Set<String> waived = new HashSet<>(CONTEXT_RULES);
    waived.add(HazardChecker.RULE);
    return assemble(source, Comments.KEEP, new Diagnostics(waived));
  }

  static InputException empty(Source source) {
    return new InputException(
        Diagnostic.error(source.at(1), "empty", "the file has no statements"));
  }

  /** Assembles the lines from {@code first} to {@code last}, which may hold no statement. */
  public static Program assemble(Source source, int first, int last, Comments comments) {
    return new Assembler(source, comments, new Diagnostics()).lines(first, last);
  }

  /** Returns the index at which a line's comment begins, or its length. */
  public static int codeEnd(String line) {
    int hash = line.indexOf('#');
    int end = hash < 0 ? line.length() : hash;
    int bang = line.indexOf('!', 0, end);
    return bang < 0 ? end : bang;
  }

  private Program lines(int first, int last) {
    if (last - first >= MAX_WORDS) {
      refuseIfTooLong(first, last);
    }
    try (Progress progress = Progress.of("assembling")) {
      for (int line = first; line <= last && !quit && !diagnostics.isFull(); line++) {
        progress.at(line - first, last - first);
        try {
          line(line);
        } catch (InputException mistake) {
          diagnostics.add(mistake.diagnostics().getFirst());
          // What the line would have done is unknown, and guessing would cause false errors.
          hazards.forget();
          steps.lostTrack();
        }
      }
    }
    diagnostics.throwIfAny();
    return new Program(Collections.unmodifiableList(entries));
  }

  /**
   * Counts the lines that surely give a word, since so many words would first fill a small heap.
   */
  private void refuseIfTooLong(int first, int last) {
    for (int line = first, words = 0; line <= last; line++) {
      String text = source.line(line).strip();
      if (text.startsWith("quit")) {
        return;
      }
      boolean givesWord =
          !text.isEmpty()
              && Character.isLetter(text.charAt(0))
              && !text.startsWith("mask")
              && !text.startsWith("nop/");
      if (givesWord && ++words > MAX_WORDS) {
        throw tooLong(line);
      }
    }
  }

  private InputException tooLong(int line) {
    return new InputException(
        Diagnostic.error(
            source.at(line), "limit", "a program has at most " + MAX_WORDS + " words"));
  }

  private void line(int line) {
    String text = source.line(line);
    int codeEnd = codeEnd(text);
    Cursor in = new Cursor(source, line, 0, codeEnd);
    if (!in.skipBlanks()) {
      return;
    }
    sawStatement = true;
    if (in.acceptToken('d')) {
      add(DebugParser.debug(in, echo(text, codeEnd)), line, 1);
    } else if (in.acceptToken('r')) {
      add(DebugParser.load(in, echo(text, codeEnd)), line, 1);
    } else if (in.acceptToken('c') || in.acceptToken('e') || in.acceptToken('f')) {
      throw in.error(
          in.position() - 1,
          "unsupported",
          "the vendor has not published the format of these host transfer lines");
    } else if (in.accept("mask")) {
      steps.maskStatement(in);
    } else if (in.accept("quit")) {
      in.expectEnd("`quit`");
      quit = true;
    } else {
      instruction(in, line);
    }
  }

  private String echo(String line, int codeEnd) {
    return (comments == Comments.KEEP ? line : line.substring(0, codeEnd)).strip();
  }

  private void instruction(Cursor in, int line) {
    while (in.accept(';')) {
      if (!in.skipBlanks()) {
        return;
      }
    }
    int start = in.position();
    Opcode opcode = ExpressionParser.opcode(in);
    if (opcode instanceof Opcode.Mv mv) {
      add(MvAssembler.assemble(in, start, mv), line, 1);
      return;
    }
    if (opcode == Opcode.Plain.MV_NOP) {
      add(MvAssembler.nop(in), line, 1);
      return;
    }
    List<Expression> expressions = new ArrayList<>(4);
    expressions.add(ExpressionParser.rest(in, start, opcode));
    while (in.accept(';')) {
      if (in.skipBlanks() && in.peek() != ';') {
        start = in.position();
        opcode = ExpressionParser.opcode(in);
        if (opcode instanceof Opcode.Mv || opcode == Opcode.Plain.MV_NOP) {
          throw in.error(start, "co-issue", "an MV instruction takes a line of its own");
        }
        expressions.add(ExpressionParser.rest(in, start, opcode));
      }
    }
    StepAssembler.Issue issue = steps.assemble(expressions);
    add(issue.word(), line, issue.count());
  }

  private void add(Statement statement, int line, int count) {
    if (count > MAX_WORDS - entries.size()) {
      quit = true;
      throw tooLong(line);
    }
    Program.Entry entry = new Program.Entry(statement, source, line);
    for (int i = 0; i < count; i++) {
      entries.add(entry);
      hazards.check(entry);
    }
  }
}
