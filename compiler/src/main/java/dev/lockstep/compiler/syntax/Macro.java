package dev.lockstep.compiler.syntax;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A macro's definition.
 *
 * @param parameters null if it has no list of them
 */
record Macro(Token name, @Nullable List<String> parameters, boolean variadic, List<Token> body) {
  private static final int MAX_PARAMETERS = 1024;

  /** Parses what follows {@code #define}. */
  static Macro parse(Token directive, List<Token> line) {
    if (line.isEmpty() || !line.getFirst().isName()) {
      throw (line.isEmpty() ? directive : line.getFirst())
          .error("preprocessor", "macro name must be an identifier");
    }
    boolean listed = line.size() > 1 && line.get(1).is("(") && !line.get(1).spaced();
    List<String> parameters = new ArrayList<>();
    boolean variadic = false;
    int at = listed ? 2 : 1;
    for (boolean more = listed && !at(line, at).is(")"); more; at += more ? 1 : 0) {
      boolean named = at(line, at).isName();
      parameters.add(named ? line.get(at++).text() : "__VA_ARGS__");
      variadic = at(line, at).is("...");
      at += variadic ? 1 : 0;
      more = !variadic && at(line, at).is(",");
      if (parameters.size() > MAX_PARAMETERS) {
        throw at(line, at).error("limit", "a macro has at most " + MAX_PARAMETERS + " parameters");
      }
      if ((!named && !variadic) || (!more && !at(line, at).is(")"))) {
        throw at(line, at).error("preprocessor", "invalid token in macro parameter list");
      }
    }
    List<Token> body = line.subList(listed ? at + 1 : at, line.size());
    if (!body.isEmpty() && (body.getFirst().is("##") || body.getLast().is("##"))) {
      throw line.getFirst()
          .error("preprocessor", "'##' cannot appear at either end of a macro expansion");
    }
    return new Macro(line.getFirst(), listed ? parameters : null, variadic, body);
  }

  private static Token at(List<Token> line, int index) {
    return index < line.size() ? line.get(index) : line.getLast().after();
  }

  /** Returns which parameter a token of the body names, or -1. */
  int parameter(int index) {
    return (parameters == null || index >= body.size() || !body.get(index).isName())
        ? -1
        : parameters.indexOf(body.get(index).text());
  }
}
