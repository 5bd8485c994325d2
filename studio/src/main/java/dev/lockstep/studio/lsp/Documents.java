package dev.lockstep.studio.lsp;

import dev.lockstep.studio.lang.Language;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import org.eclipse.lsp4j.CodeAction;
import org.eclipse.lsp4j.CodeActionParams;
import org.eclipse.lsp4j.Command;
import org.eclipse.lsp4j.CompletionItem;
import org.eclipse.lsp4j.CompletionList;
import org.eclipse.lsp4j.CompletionParams;
import org.eclipse.lsp4j.DefinitionParams;
import org.eclipse.lsp4j.DidChangeTextDocumentParams;
import org.eclipse.lsp4j.DidCloseTextDocumentParams;
import org.eclipse.lsp4j.DidOpenTextDocumentParams;
import org.eclipse.lsp4j.DidSaveTextDocumentParams;
import org.eclipse.lsp4j.Hover;
import org.eclipse.lsp4j.HoverParams;
import org.eclipse.lsp4j.Location;
import org.eclipse.lsp4j.LocationLink;
import org.eclipse.lsp4j.MessageParams;
import org.eclipse.lsp4j.MessageType;
import org.eclipse.lsp4j.PublishDiagnosticsParams;
import org.eclipse.lsp4j.TextDocumentIdentifier;
import org.eclipse.lsp4j.TextDocumentItem;
import org.eclipse.lsp4j.jsonrpc.messages.Either;
import org.eclipse.lsp4j.services.LanguageClient;
import org.eclipse.lsp4j.services.TextDocumentService;
import org.jspecify.annotations.Nullable;

/** The open files. One thread checks them, and skips the versions that typing has overtaken. */
final class Documents implements TextDocumentService {
  private final Map<String, Document> open = new ConcurrentHashMap<>();
  private final BlockingQueue<String> unchecked = new LinkedBlockingQueue<>();

  /** Reports on each file that changes, until the thread is interrupted. */
  void publishTo(LanguageClient client) {
    try {
      while (true) {
        publish(unchecked.take(), client);
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private void publish(String uri, LanguageClient client) {
    Document document = open.get(uri);
    try {
      client.publishDiagnostics(
          document == null ? new PublishDiagnosticsParams(uri, List.of()) : document.report());
    } catch (RuntimeException | StackOverflowError bug) {
      // One file that trips a tool must not end the checking of all.
      client.logMessage(new MessageParams(MessageType.Error, "cannot check " + uri + ": " + bug));
    }
  }

  private void recheck(String uri) {
    if (!unchecked.contains(uri)) {
      unchecked.add(uri);
    }
  }

  @Override
  public void didOpen(DidOpenTextDocumentParams params) {
    TextDocumentItem item = params.getTextDocument();
    Language.of(item.getUri())
        .or(() -> Language.of(item.getLanguageId().replace("opencl", "cl")))
        .ifPresent(
            language ->
                open.put(
                    item.getUri(),
                    new Document(item.getUri(), item.getVersion(), language, item.getText())));
    recheck(item.getUri());
  }

  @Override
  public void didChange(DidChangeTextDocumentParams params) {
    var changed = params.getTextDocument();
    open.computeIfPresent(
        changed.getUri(),
        (_, old) ->
            old.changed(changed.getVersion(), params.getContentChanges().getLast().getText()));
    recheck(changed.getUri());
  }

  @Override
  public void didClose(DidCloseTextDocumentParams params) {
    open.remove(params.getTextDocument().getUri());
    recheck(params.getTextDocument().getUri());
  }

  /** Other files may include the one that was saved. */
  @Override
  public void didSave(DidSaveTextDocumentParams params) {
    open.replaceAll((_, document) -> document.unchecked());
    open.keySet().forEach(this::recheck);
  }

  private Optional<Document> find(TextDocumentIdentifier name) {
    return Optional.ofNullable(open.get(name.getUri()));
  }

  @Override
  public CompletableFuture<@Nullable Hover> hover(HoverParams params) {
    Optional<Hover> hover =
        find(params.getTextDocument()).flatMap(document -> document.hover(params.getPosition()));
    return CompletableFuture.<@Nullable Hover>completedFuture(hover.orElse(null));
  }

  @Override
  public CompletableFuture<Either<List<? extends Location>, List<? extends LocationLink>>>
      definition(DefinitionParams params) {
    Optional<Location> place =
        find(params.getTextDocument())
            .flatMap(document -> document.definition(params.getPosition()));
    return CompletableFuture.completedFuture(Either.forLeft(place.stream().toList()));
  }

  @Override
  public CompletableFuture<Either<List<CompletionItem>, CompletionList>> completion(
      CompletionParams params) {
    return CompletableFuture.completedFuture(
        Either.forLeft(
            find(params.getTextDocument())
                .map(document -> document.completions(params.getPosition()))
                .orElse(List.of())));
  }

  @Override
  public CompletableFuture<List<Either<Command, CodeAction>>> codeAction(CodeActionParams params) {
    Optional<Document> document = find(params.getTextDocument());
    return CompletableFuture.supplyAsync(
        () ->
            document.stream()
                .flatMap(found -> found.fixes(params.getRange()).stream())
                .map(Either::<Command, CodeAction>forRight)
                .toList());
  }
}
