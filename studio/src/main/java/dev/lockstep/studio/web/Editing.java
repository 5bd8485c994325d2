package dev.lockstep.studio.web;

import dev.lockstep.core.Fence;
import dev.lockstep.core.Source;
import dev.lockstep.core.Span;
import dev.lockstep.studio.lang.Language;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The page's requests about files and their text. */
final class Editing {
  private static final String TESTCASE = "testcase.vsm";

  private static final Pattern INCLUDE = Pattern.compile("(?m)^#include \"([^\"]+)\"$");

  private final Folder workspace;
  private final Folder gallery = Folder.gallery();
  private final Studio.Start start;

  /** A file in the user's folder or in the gallery. */
  record Name(String path, boolean example) {}

  record Index(String folder, List<String> files, List<String> examples) {}

  record First(@Nullable String file, @Nullable String options) {}

  record Opened(String text, String version, String options) {}

  record Save(String path, String text, @Nullable String version) {}

  record Saved(String version) {}

  /** A place in a text that may not be saved. Lines count from 1, and columns from 0. */
  record Caret(Name file, String text, int line, int column) {}

  /** A word, with what is known of it. */
  record Word(int start, int end, @Nullable String meaning, @Nullable Place definition) {}

  record Completions(int start, List<Language.Term> terms) {}

  Editing(Folder workspace, Studio.Start start) {
    this.workspace = workspace;
    this.start = start;
  }

  Folder folder(Name file) {
    return file.example() ? gallery : workspace;
  }

  Index index() {
    List<String> examples =
        gallery.programs().stream()
            .filter(path -> !path.endsWith(TESTCASE) && !path.endsWith(".h"))
            .toList();
    return new Index(
        String.valueOf(workspace.root().getFileName()), workspace.programs(), examples);
  }

  First first() {
    return new First(
        start.file(), start.options().isEmpty() ? null : LaunchLine.join(start.options()));
  }

  Opened open(Name file) {
    Folder folder = folder(file);
    Folder.Content content = folder.read(file.path());
    Path path = folder.program(file.path());
    boolean hasTestcase =
        file.path().endsWith(".vsm")
            && !path.endsWith(TESTCASE)
            && Fence.encloses(folder.root(), path.resolveSibling(TESTCASE))
            && Files.exists(path.resolveSibling(TESTCASE));
    return new Opened(
        file.example() ? withHeaders(content.text(), path) : content.text(),
        content.version(),
        LaunchLine.options(content.text()).orElse(hasTestcase ? "--testcase " + TESTCASE : ""));
  }

  /** Makes an example whole: the compiler cannot look into the jar, and a copy is saved alone. */
  private static String withHeaders(String text, Path example) {
    return INCLUDE
        .matcher(text)
        .replaceAll(
            line ->
                Matcher.quoteReplacement(
                    Source.read(example.resolveSibling(line.group(1))).text()));
  }

  Saved save(Save request) {
    return new Saved(workspace.save(request.path(), request.text(), request.version()));
  }

  /** Works on a file's edited text, which can reach only the files of its folder. */
  <T> T withSource(Name file, String text, Function<Source, T> work) {
    Folder folder = folder(file);
    Source source = Source.of(folder.program(file.path()).toString(), text);
    return Fence.around(folder.root(), () -> work.apply(source));
  }

  private <T> Optional<T> at(Caret caret, BiFunction<Language, Source, Optional<T>> work) {
    return Language.of(caret.file().path())
        .flatMap(
            language ->
                withSource(caret.file(), caret.text(), source -> work.apply(language, source)));
  }

  Word word(Caret caret) {
    Folder folder = folder(caret.file());
    return at(
            caret,
            (language, source) ->
                language
                    .wordAt(source, caret.line(), caret.column())
                    .map(
                        word ->
                            new Word(
                                word.start(),
                                word.end(),
                                language.explain(source, word).orElse(null),
                                language
                                    .definition(source, word)
                                    .map(span -> Place.of(span, folder))
                                    .orElse(null))))
        .orElse(new Word(0, 0, null, null));
  }

  Completions complete(Caret caret) {
    return at(
            caret,
            (language, source) ->
                Optional.of(
                    new Completions(
                        language
                            .wordAt(source, caret.line(), caret.column())
                            .map(Span::start)
                            .orElse(caret.column()),
                        language.terms(source))))
        .orElse(new Completions(caret.column(), List.of()));
  }
}
