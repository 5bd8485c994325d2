package dev.lockstep.compiler.parse;

import dev.lockstep.compiler.tree.Basic;
import java.util.List;
import java.util.stream.Collectors;

/** Tells an editor what the library offers. */
public final class BuiltIns {
  private BuiltIns() {}

  public static List<String> names() {
    return LibraryText.publicNames();
  }

  /** Returns the head of each definition of a name, with the types that its {@code T} can be. */
  public static List<String> signatures(String name) {
    return LibraryText.find(name).stream().map(BuiltIns::signature).toList();
  }

  private static String signature(Template template) {
    StringBuilder text = new StringBuilder();
    template.tokens().stream()
        .takeWhile(token -> !token.is("{") && !token.is(";") && !token.is("="))
        .forEach(token -> text.append(token.spaced() ? " " : "").append(token.text()));
    String types =
        template.admitted().stream().map(Basic::toString).collect(Collectors.joining(", "));
    return text.toString().strip() + (template.keys().isEmpty() ? "" : "  // T: " + types);
  }
}
