package dev.lockstep.vc4.asm;

import dev.lockstep.core.Cursor;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.Source;
import dev.lockstep.core.Span;
import java.util.ArrayList;
import java.util.List;

/** Splits a file into statements and nests its blocks, reading only the start of each line. */
final class Outline {
  private final Source source;
  private final Ledger ledger;
  private final List<Statement> top = new ArrayList<>();
  private final List<Statement> open = new ArrayList<>();
  private int openFunctions;

  private Outline(Source source, Ledger ledger) {
    this.source = source;
    this.ledger = ledger;
  }

  static List<Statement> of(Source source, Ledger ledger) {
    Outline outline = new Outline(source, ledger);
    for (int line = 1; line <= source.lineCount(); line++) {
      outline.read(line);
    }
    for (Statement block : outline.open) {
      String message =
          block.directive.spelling() + " lacks its " + block.directive.closer().spelling();
      if (block.directive.closer() == Directive.END_IF) {
        ledger.warn(block.span, "block", message);
      } else {
        ledger.error(Diagnostic.error(block.span, "block", message));
      }
    }
    return outline.top;
  }

  private void read(int line) {
    String text = source.line(line);
    int comment = text.indexOf('#');
    if (comment > 0 && text.lastIndexOf('"', comment) >= 0) {
      // The name of an included file can hold the comment sign.
      comment = text.indexOf('#', text.indexOf('"', text.indexOf('"') + 1) + 1);
    }
    int end = comment < 0 ? text.length() : comment;
    while (end > 0 && text.charAt(end - 1) <= ' ') {
      end--;
    }
    Cursor in = new Cursor(source, line, 0, end);
    while (in.skipBlanks()) {
      int start = in.position();
      if (in.accept('.')) {
        Directive directive =
            Directive.BY_NAME.getOrDefault(ExprParser.word(in), Directive.UNKNOWN);
        int argumentsAt = directive == Directive.UNKNOWN ? start + 1 : in.position();
        nest(new Statement(directive, source, source.at(line, start, end), argumentsAt));
        return;
      }
      // In a function, a line that starts with a label is its result.
      if (openFunctions > 0 || !readLabel(in, start)) {
        add(new Statement(Directive.CODE, source, source.at(line, start, end), start));
        return;
      }
    }
  }

  /** Reads {@code :name}, {@code ::name}, {@code name:} or a bare colon. */
  private boolean readLabel(Cursor in, int start) {
    boolean before = in.accept(':');
    in.accept(':');
    while (ExprParser.isNamePart(in.peek())) {
      in.next();
    }
    if (!in.accept(':') && !before) {
      return false;
    }
    add(new Statement(Directive.LABEL, source, in.span(start), start));
    return true;
  }

  private void add(Statement statement) {
    statement.mayRepeat = !open.isEmpty();
    (open.isEmpty() ? top : open.getLast().body).add(statement);
  }

  private void nest(Statement statement) {
    Directive directive = statement.directive;
    switch (directive) {
      case END_MACRO, END_FUNCTION, END_LOOP, END_IF, END_LOCAL, ELSE_IF, ELSE -> close(statement);
      default -> {
        add(statement);
        if (directive.closer() != directive) {
          begin(statement);
        }
      }
    }
  }

  private void begin(Statement block) {
    block.body = new ArrayList<>();
    open.add(block);
    openFunctions += block.directive == Directive.FUNCTION ? 1 : 0;
  }

  private void close(Statement closer) {
    Directive directive = closer.directive;
    Statement block = open.isEmpty() ? null : open.getLast();
    boolean continues = directive.closer() != directive;
    if (block == null
        || block.directive.closer() != directive.closer()
        || (continues && block.directive == Directive.ELSE)) {
      Span at = closer.span;
      Diagnostic error =
          Diagnostic.error(at, "block", directive.spelling() + " has no block to close");
      ledger.error(block == null ? error : error.withNote(block.span, "this one is open"));
      return;
    }
    if (directive.form == Directive.Form.NOTHING && !closer.text().isEmpty()) {
      ledger.error(
          Diagnostic.error(closer.span, "syntax", directive.spelling() + " takes no arguments"));
    }
    open.removeLast();
    openFunctions -= block.directive == Directive.FUNCTION ? 1 : 0;
    if (continues) {
      block.otherwise = closer;
      begin(closer);
    }
  }
}
