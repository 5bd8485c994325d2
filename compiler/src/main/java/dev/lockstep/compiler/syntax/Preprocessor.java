package dev.lockstep.compiler.syntax;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.Fence;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Source;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Carries out directives, and gives the parser tokens with their macros expanded. */
public final class Preprocessor {
  private static final int MAX_INCLUDE_DEPTH = 200;

  /** Opening a file takes as long as reading this many. */
  private static final int TOKENS_OF_AN_INCLUDE = 256;

  private final List<Path> includePath;
  private final Predicate<List<Token>> isTrue;
  private final Macros macros;
  private final List<Token> output = new ArrayList<>();

  /** Text that waits to be expanded, since a macro's arguments may go on over later lines. */
  private final List<Token> pending = new ArrayList<>();

  /** The directives that included the open files. */
  private final List<Token> includes = new ArrayList<>();

  private final Set<Path> once = new HashSet<>();

  /** An open {@code #if}. */
  private static final class Conditional {
    final Token opening;
    boolean live;

    /** Whether no later group can be taken. */
    boolean settled;

    boolean sawElse;

    Conditional(Token opening, boolean settled) {
      this.opening = opening;
      this.settled = settled;
    }
  }

  /**
   * Makes a preprocessor with the macros of another, if there is one.
   *
   * @param isTrue evaluates the expression of an {@code #if}, which has only numbers left in it
   */
  public Preprocessor(
      List<Path> includePath, Predicate<List<Token>> isTrue, @Nullable Preprocessor earlier) {
    this.includePath = includePath;
    this.isTrue = isTrue;
    macros = new Macros(earlier == null ? Map.of() : earlier.macros.defined());
  }

  /** Reads a file after those before it, and returns its tokens. */
  public List<Token> read(Source source) {
    file(source);
    List<Token> tokens = List.copyOf(output);
    output.clear();
    return tokens;
  }

  private void file(Source source) {
    Deque<Conditional> open = new ArrayDeque<>();
    for (List<Token> line : Lexer.lines(source)) {
      macros.spend(line.size(), line.getFirst());
      boolean live = open.isEmpty() || open.getFirst().live;
      if (!line.getFirst().is("#")) {
        pending.addAll(live ? line : List.of());
      } else if (line.size() > 1
          && !conditional(line.get(1), line.subList(2, line.size()), open, live)
          && live) {
        flush();
        directive(line.get(1), line.subList(2, line.size()));
      }
    }
    if (!open.isEmpty()) {
      throw open.getFirst().opening.error("preprocessor", "unterminated conditional directive");
    }
    flush();
  }

  private void flush() {
    List<Token> tokens = macros.expand(pending);
    pending.clear();
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      if (token.is("_Pragma")
          && i + 3 < tokens.size()
          && tokens.get(i + 2).kind() == Token.Kind.STRING) {
        pragma(token, spelled(token, tokens.get(i + 2).text().replace("\"", "")));
        i += 3;
      } else {
        output.add(token);
      }
    }
  }

  private static List<Token> spelled(Token at, String text) {
    return Lexer.lines(Source.of("<pragma>", text)).stream()
        .flatMap(List::stream)
        .map(token -> at.as(token.kind(), token.text()))
        .toList();
  }

  /** Carries out a directive if it is a conditional one. */
  private boolean conditional(Token name, List<Token> rest, Deque<Conditional> open, boolean live) {
    switch (name.text()) {
      case "if", "ifdef", "ifndef" -> open.push(new Conditional(name, !live));
      case "elif", "else", "endif" -> {
        if (open.isEmpty() || (open.getFirst().sawElse && !name.is("endif"))) {
          throw name.error(
              "preprocessor",
              "#" + name.text() + (open.isEmpty() ? " without #if" : " after #else"));
        }
      }
      default -> {
        return false;
      }
    }
    if (name.is("endif")) {
      open.pop();
      return true;
    }
    Conditional group = open.getFirst();
    group.sawElse = name.is("else");
    group.live = !group.settled && (group.sawElse || holds(name, rest));
    group.settled |= group.live;
    return true;
  }

  private boolean holds(Token name, List<Token> rest) {
    if (name.text().endsWith("def")) {
      return isDefined(name, rest, 0) == name.is("ifdef");
    }
    List<Token> tokens = withDefined(macros.expand(withDefined(rest)));
    if (tokens.isEmpty()) {
      throw name.error("preprocessor", "expected value in expression");
    }
    return isTrue.test(
        tokens.stream()
            .map(
                token ->
                    token.isName()
                        ? token.as(Token.Kind.NUMBER, token.is("true") ? "1" : "0")
                        : token)
            .toList());
  }

  private List<Token> withDefined(List<Token> line) {
    List<Token> tokens = new ArrayList<>();
    for (int i = 0; i < line.size(); i++) {
      Token token = line.get(i);
      if (token.is("defined")) {
        boolean bracketed =
            i + 3 < line.size() && line.get(i + 1).is("(") && line.get(i + 3).is(")");
        token =
            token.as(
                Token.Kind.NUMBER, isDefined(token, line, i + (bracketed ? 2 : 1)) ? "1" : "0");
        i += bracketed ? 3 : 1;
      }
      tokens.add(token);
    }
    return tokens;
  }

  private boolean isDefined(Token before, List<Token> line, int index) {
    if (index >= line.size() || !line.get(index).isName()) {
      throw before.error("preprocessor", "macro name missing");
    }
    return macros.has(line.get(index).text());
  }

  private void directive(Token name, List<Token> rest) {
    switch (name.text()) {
      case "define" -> {
        Macro macro = Macro.parse(name, rest);
        macros.defined().put(macro.name().text(), macro);
      }
      case "undef" -> macros.defined().remove(Macro.parse(name, rest).name().text());
      case "include" -> include(name, rest);
      case "pragma" -> pragma(name, rest);
      case "error" -> throw name.error("preprocessor", Macros.spelled(rest));
      case "line", "warning" -> {}
      default -> {
        if (name.kind() != Token.Kind.NUMBER) {
          throw name.error("preprocessor", "invalid preprocessing directive");
        }
      }
    }
  }

  /** Other pragmas change no result, and are ignored. */
  private void pragma(Token at, List<Token> words) {
    String first = words.isEmpty() ? "" : words.getFirst().text();
    if (first.equals("once")) {
      once.add(at.source().path().toAbsolutePath().normalize());
    } else if (first.equals("pack")) {
      throw at.error("unsupported", "'#pragma pack' is not supported; use __attribute__((packed))");
    } else if (first.equals("unroll") || first.equals("nounroll")) {
      output.addAll(
          spelled(
              at,
              first.equals("unroll")
                  ? "__attribute__((opencl_unroll_hint("
                  : "__attribute__((opencl_unroll_hint(1"));
      output.addAll(macros.expand(words.subList(1, words.size())));
      output.addAll(spelled(at, ")))"));
    } else if (words.size() == 3 && words.get(1).is("FP_CONTRACT")) {
      output.add(at.as(Token.Kind.CONTRACTION, words.getLast().text()));
    }
  }

  private void include(Token directive, List<Token> rest) {
    boolean plain = !rest.isEmpty() && !rest.getFirst().isName();
    String written = Macros.spelled(plain ? rest : macros.expand(rest));
    if (!written.matches("\"[^\"\0]+\"|<[^>\0]+>")) {
      throw directive.error("preprocessor", "expected \"FILENAME\" or <FILENAME>");
    }
    String name = written.substring(1, written.length() - 1);
    Token at = rest.getFirst();
    macros.spend(TOKENS_OF_AN_INCLUDE, at);
    Path file =
        Stream.concat(
                Stream.of(at.source().path().resolveSibling(name)),
                includePath.stream().map(folder -> folder.resolve(name)))
            .filter(Fence::hasFile)
            .findFirst()
            .orElseThrow(
                () ->
                    new InputException(
                        at.diagnostic("include", "'" + name + "' file not found")
                            .withFix("name its folder with -I")));
    if (once.contains(file.toAbsolutePath().normalize())) {
      return;
    }
    if (includes.size() == MAX_INCLUDE_DEPTH) {
      throw cycle(at, name);
    }
    includes.add(at);
    file(Source.read(file));
    includes.removeLast();
  }

  private InputException cycle(Token at, String name) {
    Diagnostic error =
        at.diagnostic("include", "#include nested too deeply: '" + name + "' includes itself");
    for (Token earlier : includes.reversed()) {
      if (earlier.line() == at.line()
          && earlier.source().line(at.line()).equals(at.source().line(at.line()))) {
        return new InputException(error.withFix("add an include guard or `#pragma once`"));
      }
      error = error.withNote(earlier.span(), "included from here");
    }
    return at.error("limit", "#include is nested more than " + MAX_INCLUDE_DEPTH + " deep");
  }
}
