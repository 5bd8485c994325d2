package dev.lockstep.compiler.syntax;

import static java.util.Objects.requireNonNull;

import dev.lockstep.core.InputException;
import dev.lockstep.core.Source;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Expands macros. An expansion goes back into the input with a mark at its end; until that mark is
 * read, the macro's own name is frozen wherever it appears, which is why expansion ends.
 */
final class Macros {
  /** The most tokens that are read, in files and expansions together. */
  static final int MAX_TOKENS = 1 << 22;

  private static final int MAX_NESTING = 256;
  private static final Set<String> COMPUTED = Set.of("__LINE__", "__COUNTER__", "__FILE__");

  private final Map<String, Macro> defined;
  private final Set<String> active = new HashSet<>();
  private int spent;
  private int nesting;
  private int counter;

  Macros(Map<String, Macro> predefined) {
    defined = new HashMap<>(predefined);
  }

  Map<String, Macro> defined() {
    return defined;
  }

  boolean has(String name) {
    return defined.containsKey(name) || COMPUTED.contains(name);
  }

  void spend(int tokens, Token at) {
    spent += tokens;
    checkCount(spent, at);
  }

  static void checkCount(int tokens, Token at) {
    if (tokens > MAX_TOKENS) {
      throw at.error(
          "limit", "the program has more than " + MAX_TOKENS + " tokens, with its macros expanded");
    }
  }

  List<Token> expand(List<Token> tokens) {
    Deque<Token> input = new ArrayDeque<>(tokens);
    List<Token> output = new ArrayList<>();
    for (Token token; (token = next(input)) != null; ) {
      Macro macro = token.kind() == Token.Kind.NAME ? defined.get(token.text()) : null;
      if (macro == null || (macro.parameters() != null && !opens(input))) {
        output.add(token);
        continue;
      }
      List<Token> expansion =
          substitute(
              macro,
              token,
              macro.parameters() == null ? List.of() : arguments(macro, token, input));
      spend(expansion.size() + 1, token);
      active.add(token.text());
      input.push(token.as(Token.Kind.END, token.text()));
      expansion.reversed().forEach(input::push);
    }
    return output;
  }

  private @Nullable Token peek(Deque<Token> input) {
    while (!input.isEmpty() && input.getFirst().kind() == Token.Kind.END) {
      active.remove(input.pop().text());
    }
    return input.peek();
  }

  private boolean opens(Deque<Token> input) {
    Token next = peek(input);
    return next != null && next.is("(");
  }

  private @Nullable Token next(Deque<Token> input) {
    if (peek(input) == null) {
      return null;
    }
    Token token = input.pop();
    if (token.kind() != Token.Kind.NAME) {
      return token;
    }
    return switch (token.text()) {
      case "__LINE__" -> token.as(Token.Kind.NUMBER, Integer.toString(token.written().line()));
      case "__COUNTER__" -> token.as(Token.Kind.NUMBER, Integer.toString(counter++));
      case "__FILE__" ->
          token.as(Token.Kind.STRING, '"' + escaped(token.written().source().name()) + '"');
      default -> active.contains(token.text()) ? token.as(Token.Kind.FROZEN, token.text()) : token;
    };
  }

  private List<List<Token>> arguments(Macro macro, Token name, Deque<Token> input) {
    int wanted = requireNonNull(macro.parameters()).size();
    List<List<Token>> arguments = new ArrayList<>(List.of(new ArrayList<>()));
    input.pop();
    for (int depth = 0; ; ) {
      Token token = next(input);
      if (token == null) {
        throw name.error("preprocessor", "unterminated function-like macro invocation");
      }
      spend(1, name);
      depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
      if (depth < 0) {
        break;
      }
      if (depth == 0 && token.is(",") && !(macro.variadic() && arguments.size() == wanted)) {
        arguments.add(new ArrayList<>());
      } else {
        arguments.getLast().add(token);
      }
    }
    if (macro.variadic() && arguments.size() == wanted - 1) {
      arguments.add(List.of());
    }
    if (arguments.size() != Math.max(1, wanted)
        || (wanted == 0 && !arguments.getFirst().isEmpty())) {
      throw new InputException(
          name.diagnostic(
                  "preprocessor",
                  "too "
                      + (arguments.size() < wanted ? "few" : "many")
                      + " arguments provided to function-like macro invocation")
              .withNote(macro.name().span(), "macro '" + name.text() + "' defined here"));
    }
    return arguments;
  }

  private List<Token> substitute(Macro macro, Token name, List<List<Token>> arguments) {
    List<Token> body = macro.body();
    List<Token> output = new ArrayList<>();
    Map<Integer, List<Token>> expanded = new HashMap<>();
    boolean leftIsEmpty = true;
    for (int i = 0; i < body.size(); i++) {
      boolean pasted = body.get(i).is("##");
      i += pasted ? 1 : 0;
      Token token = body.get(i).from(name, i == 0 ? name.spaced() : body.get(i).spaced());
      int parameter = macro.parameter(i);
      List<Token> piece = List.of(token);
      if (token.is("#") && macro.parameter(i + 1) >= 0) {
        piece = List.of(token.as(Token.Kind.STRING, quoted(arguments.get(macro.parameter(++i)))));
      } else if (parameter >= 0) {
        boolean raw = pasted || (i + 1 < body.size() && body.get(i + 1).is("##"));
        piece =
            raw
                ? arguments.get(parameter)
                : expanded.computeIfAbsent(
                    parameter, index -> expandArgument(arguments.get(index), name));
        spend(piece.size(), name);
      }
      // As in GCC and clang, `, ## __VA_ARGS__` drops its comma if there are no such arguments.
      boolean afterComma =
          pasted
              && macro.variadic()
              && parameter == arguments.size() - 1
              && body.get(i - 2).is(",");
      if (afterComma && piece.isEmpty()) {
        output.removeLast();
      }
      boolean joins = pasted && !afterComma && !leftIsEmpty && !piece.isEmpty();
      if (joins) {
        output.add(paste(output.removeLast(), piece.getFirst()));
      }
      if (!joins && !piece.isEmpty()) {
        output.add(piece.getFirst().spacedLike(token));
      }
      output.addAll(piece.subList(Math.min(1, piece.size()), piece.size()));
      leftIsEmpty = piece.isEmpty() && (leftIsEmpty || !pasted || afterComma);
    }
    return output;
  }

  private List<Token> expandArgument(List<Token> argument, Token name) {
    if (++nesting > MAX_NESTING) {
      throw name.error("limit", "macro arguments are nested more than " + MAX_NESTING + " deep");
    }
    List<Token> expanded = expand(argument);
    nesting--;
    return expanded;
  }

  private Token paste(Token left, Token right) {
    String text = left.text() + right.text();
    spend(text.length(), left);
    List<List<Token>> lines =
        text.equals("/*") ? List.of() : Lexer.lines(Source.of("<paste>", text));
    if (lines.size() != 1 || lines.getFirst().size() != 1) {
      throw left.error(
          "preprocessor", "pasting formed '" + text + "', an invalid preprocessing token");
    }
    return left.as(lines.getFirst().getFirst().kind(), text);
  }

  private String quoted(List<Token> tokens) {
    tokens.forEach(token -> spend(token.text().length(), token));
    return '"' + escaped(spelled(tokens)) + '"';
  }

  private static String escaped(String text) {
    return text.replace("\\", "\\\\").replace("\"", "\\\"");
  }

  static String spelled(List<Token> tokens) {
    StringBuilder text = new StringBuilder();
    for (Token token : tokens) {
      text.append((token.spaced() && !text.isEmpty()) ? " " : "").append(token.text());
    }
    return text.toString();
  }
}
