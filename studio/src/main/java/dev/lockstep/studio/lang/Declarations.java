package dev.lockstep.studio.lang;

import dev.lockstep.compiler.syntax.Lexer;
import dev.lockstep.compiler.syntax.Token;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Source;
import dev.lockstep.core.Span;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;

/**
 * Finds the names that a file of OpenCL C declares from its tokens alone, so that it works on text
 * that is half typed. A name is taken as declared when a type stands before it.
 */
final class Declarations {
  private static final Set<String> NOT_TYPES =
      Set.of("return", "else", "goto", "case", "sizeof", "do");
  private static final Set<String> TAGS = Set.of("struct", "union", "enum");
  private static final Set<String> AFTER_A_NAME = Set.of("=", ";", ",", "(", ")", "[", "{");

  private final List<Span> all = new ArrayList<>();
  private final List<Span> visible = new ArrayList<>();

  /** An open brace: how many names were visible outside it, and whether it defines a type. */
  private record Scope(int outside, boolean isType) {}

  private final Deque<Scope> scopes = new ArrayDeque<>();

  /** How many were visible before parameters or a loop's head, which belong to the next block. */
  private int beforeHead = -1;

  private int brackets;

  /** The depth in brackets of the declaration that a comma would continue, or -1. */
  private int declaring = -1;

  /** Whether only names and stars have come since a declaration could begin. */
  private boolean inType = true;

  private int typeWords;
  private String lastName = "";
  private boolean isTagged;

  private Declarations(Source source, int lastLine) {
    List<Token> code = new ArrayList<>();
    for (List<Token> line : lines(source)) {
      if (!line.isEmpty() && line.getFirst().line() <= lastLine) {
        if (!line.getFirst().is("#")) {
          code.addAll(line);
        } else if (line.size() > 2 && line.get(1).is("define")) {
          all.add(line.get(2).span());
          visible.add(line.get(2).span());
        }
      }
    }
    for (int i = 0; i < code.size(); i++) {
      Token token = code.get(i);
      if (token.isName()) {
        name(token, i + 1 < code.size() ? code.get(i + 1).text() : ";");
      } else if (!token.is("}") || token.line() < lastLine) {
        punctuation(token.text());
      }
    }
  }

  private static List<List<Token>> lines(Source source) {
    try {
      return Lexer.lines(source);
    } catch (InputException _) {
      return List.of();
    }
  }

  static List<Span> all(Source source) {
    return new Declarations(source, Integer.MAX_VALUE).all;
  }

  /** Returns those in scope at a line, the innermost last. */
  static List<Span> visible(Source source, int line) {
    return new Declarations(source, line).visible;
  }

  private void name(Token token, String next) {
    inType &= !NOT_TYPES.contains(token.text());
    if (inType && typeWords > 0 && AFTER_A_NAME.contains(next) && !token.is("__attribute__")) {
      all.add(token.span());
      visible.add(token.span());
      declaring = brackets;
    }
    typeWords++;
    lastName = token.text();
    isTagged |= TAGS.contains(lastName);
  }

  private void punctuation(String mark) {
    switch (mark) {
      case "*" -> {}
      case "(", "[" ->
          open(mark.equals("(") && inType && (scopes.isEmpty() || lastName.equals("for")));
      case ")", "]" -> {
        brackets = Math.max(0, brackets - 1);
        declaring = brackets < declaring ? -1 : declaring;
        // What follows an attribute is still the head of a declaration.
        expect(scopes.isEmpty() && brackets == 0, 0);
      }
      case "," -> expect(declaring == brackets, (scopes.isEmpty() && brackets > 0) ? 0 : 1);
      case "{" -> {
        scopes.push(
            new Scope(beforeHead < 0 ? visible.size() : beforeHead, isTagged && beforeHead < 0));
        endStatement(0);
      }
      case "}" -> {
        Scope closed = scopes.isEmpty() ? new Scope(-1, false) : scopes.pop();
        forget(closed.outside());
        endStatement(closed.isType() ? 1 : 0);
      }
      case ";" -> {
        if (brackets == 0) {
          forget(beforeHead);
          endStatement(0);
        } else {
          declaring = -1;
          expect(false, 0);
        }
      }
      default -> expect(false, 0);
    }
  }

  /** Opens brackets. Those of a call hold no declarations, even if `a * b` looks like one. */
  private void open(boolean isHead) {
    beforeHead = (isHead && brackets == 0) ? visible.size() : beforeHead;
    brackets++;
    expect(isHead, 0);
  }

  private void endStatement(int words) {
    beforeHead = -1;
    declaring = -1;
    isTagged = false;
    expect(true, words);
  }

  /** Says whether a declaration can begin here, and how many words of its type have come. */
  private void expect(boolean declaration, int words) {
    inType = declaration;
    typeWords = words;
  }

  private void forget(int kept) {
    if (kept >= 0 && kept < visible.size()) {
      visible.subList(kept, visible.size()).clear();
    }
  }
}
