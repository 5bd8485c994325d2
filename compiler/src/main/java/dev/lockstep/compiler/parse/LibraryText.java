package dev.lockstep.compiler.parse;

import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.syntax.Preprocessor;
import dev.lockstep.compiler.syntax.Token;
import dev.lockstep.core.Resources;
import dev.lockstep.core.Source;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The sources of the built-in library. A file is split into tokens only when it may define a name
 * that is asked for, and a definition is parsed only when it is called, which keeps a small
 * kernel's start short.
 */
final class LibraryText {
  private static final String FOLDER = "/dev/lockstep/compiler/library/";
  private static final Preprocessor PREDEFINED = header("predefined.h", null);
  private static final Preprocessor COMMON = header("library.h", PREDEFINED);

  /** The files that are not yet split, which {@code index.txt} lists. */
  private static final Map<String, String> UNREAD = new LinkedHashMap<>();

  private static final Map<String, List<Template>> TEMPLATES = new HashMap<>();

  static {
    resource("index.txt").lines().forEach(name -> UNREAD.put(name, resource(name)));
  }

  private LibraryText() {}

  private static String resource(String name) {
    return Resources.text(LibraryText.class, FOLDER + name);
  }

  private static Preprocessor header(String file, @Nullable Preprocessor earlier) {
    Preprocessor preprocessor = new Preprocessor(List.of(), Parser::condition, earlier);
    preprocessor.read(Source.of("<built-in>", resource(file)));
    return preprocessor;
  }

  /** Returns a preprocessor with OpenCL's macros. */
  static Preprocessor preprocessor(List<Path> includePath) {
    return new Preprocessor(includePath, Parser::condition, PREDEFINED);
  }

  /** Returns the definitions of a name. */
  static synchronized List<Template> find(String name) {
    read(text -> defines(text, name));
    return List.copyOf(TEMPLATES.getOrDefault(name, List.of()));
  }

  /** Returns the names of the functions that programs may call. */
  static synchronized List<String> publicNames() {
    read(_ -> true);
    return TEMPLATES.keySet().stream().filter(name -> !name.startsWith("__")).sorted().toList();
  }

  /** A definition, or the macro that makes it, has its name on a line that is not indented. */
  private static boolean defines(String text, String name) {
    for (int at = text.indexOf(name); at >= 0; at = text.indexOf(name, at + 1)) {
      boolean whole =
          !Character.isJavaIdentifierPart(text.charAt(at - 1))
              && !Character.isJavaIdentifierPart(text.charAt(at + name.length()));
      if (whole && Character.isJavaIdentifierStart(text.charAt(text.lastIndexOf('\n', at) + 1))) {
        return true;
      }
    }
    return false;
  }

  private static void read(Predicate<String> wanted) {
    for (String file : List.copyOf(UNREAD.keySet())) {
      if (wanted.test(UNREAD.getOrDefault(file, ""))) {
        split(
            new Preprocessor(List.of(), Parser::condition, COMMON)
                .read(Source.of("<built-in " + file + ">", requireNonNull(UNREAD.remove(file)))));
      }
    }
  }

  private static void split(List<Token> tokens) {
    int depth = 0;
    int start = 0;
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      depth += token.is("{") ? 1 : token.is("}") ? -1 : 0;
      if (depth == 0
          && (token.is(";")
              || (token.is("}") && (i + 1 == tokens.size() || !tokens.get(i + 1).is(";"))))) {
        Template template = Template.of(tokens.subList(start, i + 1));
        TEMPLATES.computeIfAbsent(template.name(), _ -> new ArrayList<>()).add(template);
        start = i + 1;
      }
    }
  }
}
