package dev.lockstep.studio.lsp;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.Source;
import dev.lockstep.core.Span;
import dev.lockstep.studio.lang.Language;
import dev.lockstep.studio.lang.QuickFix;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.eclipse.lsp4j.CodeAction;
import org.eclipse.lsp4j.CodeActionKind;
import org.eclipse.lsp4j.CompletionItem;
import org.eclipse.lsp4j.DiagnosticRelatedInformation;
import org.eclipse.lsp4j.DiagnosticSeverity;
import org.eclipse.lsp4j.Hover;
import org.eclipse.lsp4j.Location;
import org.eclipse.lsp4j.MarkupContent;
import org.eclipse.lsp4j.MarkupKind;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.PublishDiagnosticsParams;
import org.eclipse.lsp4j.Range;
import org.eclipse.lsp4j.TextEdit;
import org.eclipse.lsp4j.WorkspaceEdit;
import org.eclipse.lsp4j.jsonrpc.messages.Either;
import org.jspecify.annotations.Nullable;

/** One version of an open file, which answers in the protocol's terms. */
final class Document {
  private final String uri;
  private final int version;
  private final Language language;
  private final Source source;
  private @Nullable List<Diagnostic> diagnostics;

  Document(String uri, int version, Language language, String text) {
    this.uri = uri;
    this.version = version;
    this.language = language;
    // A NUL would make the whole text binary. As another character it is one mistake among others.
    source = Source.of(fileName(uri), text.replace('\0', '?'));
  }

  /** Includes are looked for beside a file, so its source is named by its path if it has one. */
  private static String fileName(String uri) {
    try {
      return uri.startsWith("file:") ? Path.of(URI.create(uri)).toString() : "untitled";
    } catch (IllegalArgumentException _) {
      return "untitled";
    }
  }

  Document changed(int newVersion, String text) {
    return new Document(uri, newVersion, language, text);
  }

  Document unchecked() {
    return changed(version, source.text());
  }

  private synchronized List<Diagnostic> diagnostics() {
    if (diagnostics == null) {
      diagnostics = Language.cutShort(language.diagnose(source));
    }
    return diagnostics;
  }

  PublishDiagnosticsParams report() {
    return new PublishDiagnosticsParams(
        uri, diagnostics().stream().map(this::convert).toList(), version);
  }

  /** A mistake in an included file is shown at the nearest place in this one that it names. */
  private org.eclipse.lsp4j.Diagnostic convert(Diagnostic found) {
    List<Diagnostic.Note> notes = new ArrayList<>(found.notes());
    Span span = found.span();
    String message = found.message() + (found.fix() == null ? "" : "\nfix: " + found.fix());
    if (!isHere(span)) {
      message = span.position() + ": " + message;
      notes.addFirst(new Diagnostic.Note(span, "it is here"));
      span =
          notes.stream()
              .map(Diagnostic.Note::span)
              .filter(this::isHere)
              .findFirst()
              .orElse(source.at(1));
    }
    var converted =
        new org.eclipse.lsp4j.Diagnostic(
            range(span),
            message,
            found.severity() == Diagnostic.Severity.ERROR
                ? DiagnosticSeverity.Error
                : DiagnosticSeverity.Warning,
            "lockstep",
            found.rule());
    converted.setRelatedInformation(
        notes.stream()
            .flatMap(
                note ->
                    location(note.span())
                        .map(place -> new DiagnosticRelatedInformation(place, note.message()))
                        .stream())
            .toList());
    return converted;
  }

  private boolean isHere(Span span) {
    return span.file().equals(source.name());
  }

  private static Range range(Span span) {
    int line = Math.max(0, span.line() - 1);
    return new Range(new Position(line, span.start()), new Position(line, span.end()));
  }

  /** The built-in files, whose names are in angle brackets, have none. */
  private Optional<Location> location(Span span) {
    return Optional.of(span)
        .filter(place -> !place.file().startsWith("<"))
        .map(
            place ->
                new Location(
                    isHere(place) ? uri : Path.of(place.file()).toUri().toString(), range(place)));
  }

  private Optional<Span> word(Position position) {
    return language.wordAt(source, position.getLine() + 1, position.getCharacter());
  }

  Optional<Hover> hover(Position position) {
    return word(position)
        .flatMap(
            word ->
                language
                    .explain(source, word)
                    .map(
                        text ->
                            new Hover(new MarkupContent(MarkupKind.PLAINTEXT, text), range(word))));
  }

  Optional<Location> definition(Position position) {
    return word(position)
        .flatMap(word -> language.definition(source, word))
        .flatMap(this::location);
  }

  /** Each item says what it replaces, since editors differ on whether {@code $} is in a word. */
  List<CompletionItem> completions(Position position) {
    int start = word(position).map(Span::start).orElse(position.getCharacter());
    Range typed = new Range(new Position(position.getLine(), start), position);
    List<CompletionItem> items = new ArrayList<>();
    for (Language.Term term : language.terms(source)) {
      CompletionItem item = new CompletionItem(term.name());
      item.setDocumentation(term.meaning());
      item.setTextEdit(Either.forLeft(new TextEdit(typed, term.name())));
      items.add(item);
    }
    return items;
  }

  List<CodeAction> fixes(Range lines) {
    List<CodeAction> actions = new ArrayList<>();
    for (Diagnostic found : diagnostics()) {
      int line = found.span().line() - 1;
      if (line >= lines.getStart().getLine() && line <= lines.getEnd().getLine()) {
        QuickFix.of(found, source).ifPresent(fix -> actions.add(action(found, fix)));
      }
    }
    return actions;
  }

  private CodeAction action(Diagnostic found, QuickFix fix) {
    CodeAction action = new CodeAction(fix.title());
    action.setKind(CodeActionKind.QuickFix);
    action.setDiagnostics(List.of(convert(found)));
    action.setEdit(
        new WorkspaceEdit(Map.of(uri, List.of(new TextEdit(range(fix.span()), fix.text())))));
    return action;
  }
}
