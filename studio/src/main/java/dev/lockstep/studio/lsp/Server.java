package dev.lockstep.studio.lsp;

import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.eclipse.lsp4j.CompletionOptions;
import org.eclipse.lsp4j.DidChangeConfigurationParams;
import org.eclipse.lsp4j.DidChangeWatchedFilesParams;
import org.eclipse.lsp4j.InitializeParams;
import org.eclipse.lsp4j.InitializeResult;
import org.eclipse.lsp4j.ServerCapabilities;
import org.eclipse.lsp4j.ServerInfo;
import org.eclipse.lsp4j.SetTraceParams;
import org.eclipse.lsp4j.TextDocumentSyncKind;
import org.eclipse.lsp4j.TextDocumentSyncOptions;
import org.eclipse.lsp4j.jsonrpc.Launcher;
import org.eclipse.lsp4j.launch.LSPLauncher;
import org.eclipse.lsp4j.services.LanguageClient;
import org.eclipse.lsp4j.services.LanguageServer;
import org.eclipse.lsp4j.services.TextDocumentService;
import org.eclipse.lsp4j.services.WorkspaceService;

/** The language server for all four kinds of file. */
public final class Server implements LanguageServer, WorkspaceService {
  private final Documents documents;
  private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
  private volatile boolean isShutDown;

  private Server(Documents documents) {
    this.documents = documents;
  }

  /** Serves a client until it leaves, and tells whether it took its leave as the protocol asks. */
  public static boolean serve(InputStream in, OutputStream out) {
    ExecutorService threads = Executors.newCachedThreadPool(Thread.ofPlatform().daemon().factory());
    Documents documents = new Documents();
    Server server = new Server(documents);
    Launcher<LanguageClient> launcher =
        LSPLauncher.createServerLauncher(server, in, out, threads, consumer -> consumer);
    Future<Void> listening = launcher.startListening();
    threads.execute(() -> documents.publishTo(launcher.getRemoteProxy()));
    threads.execute(() -> server.endWith(listening));
    try {
      return server.ended.join();
    } finally {
      threads.shutdownNow();
    }
  }

  private void endWith(Future<Void> listening) {
    try {
      listening.get();
      exit();
    } catch (ExecutionException | InterruptedException _) {
      ended.complete(false);
    }
  }

  @Override
  public CompletableFuture<InitializeResult> initialize(InitializeParams params) {
    ServerCapabilities offers = new ServerCapabilities();
    TextDocumentSyncOptions sync = new TextDocumentSyncOptions();
    sync.setOpenClose(true);
    sync.setChange(TextDocumentSyncKind.Full);
    sync.setSave(true);
    offers.setTextDocumentSync(sync);
    offers.setHoverProvider(true);
    offers.setDefinitionProvider(true);
    offers.setCodeActionProvider(true);
    offers.setCompletionProvider(new CompletionOptions(false, List.of("$")));
    return CompletableFuture.completedFuture(
        new InitializeResult(offers, new ServerInfo("lockstep")));
  }

  @Override
  public CompletableFuture<Object> shutdown() {
    isShutDown = true;
    return CompletableFuture.completedFuture(null);
  }

  @Override
  public void exit() {
    ended.complete(isShutDown);
  }

  @Override
  public TextDocumentService getTextDocumentService() {
    return documents;
  }

  @Override
  public WorkspaceService getWorkspaceService() {
    return this;
  }

  @Override
  public void setTrace(SetTraceParams params) {}

  @Override
  public void didChangeConfiguration(DidChangeConfigurationParams params) {}

  @Override
  public void didChangeWatchedFiles(DidChangeWatchedFilesParams params) {}
}
