package dev.lockstep.cli.studio;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.cli.Main;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import org.eclipse.lsp4j.ClientCapabilities;
import org.eclipse.lsp4j.CodeAction;
import org.eclipse.lsp4j.CodeActionContext;
import org.eclipse.lsp4j.CodeActionParams;
import org.eclipse.lsp4j.CompletionItem;
import org.eclipse.lsp4j.CompletionParams;
import org.eclipse.lsp4j.DefinitionParams;
import org.eclipse.lsp4j.Diagnostic;
import org.eclipse.lsp4j.DidChangeTextDocumentParams;
import org.eclipse.lsp4j.DidCloseTextDocumentParams;
import org.eclipse.lsp4j.DidOpenTextDocumentParams;
import org.eclipse.lsp4j.DidSaveTextDocumentParams;
import org.eclipse.lsp4j.HoverParams;
import org.eclipse.lsp4j.InitializeParams;
import org.eclipse.lsp4j.InitializedParams;
import org.eclipse.lsp4j.MessageActionItem;
import org.eclipse.lsp4j.MessageParams;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.PublishDiagnosticsParams;
import org.eclipse.lsp4j.Range;
import org.eclipse.lsp4j.ShowMessageRequestParams;
import org.eclipse.lsp4j.TextDocumentContentChangeEvent;
import org.eclipse.lsp4j.TextDocumentIdentifier;
import org.eclipse.lsp4j.TextDocumentItem;
import org.eclipse.lsp4j.TextEdit;
import org.eclipse.lsp4j.VersionedTextDocumentIdentifier;
import org.eclipse.lsp4j.jsonrpc.Launcher;
import org.eclipse.lsp4j.launch.LSPLauncher;
import org.eclipse.lsp4j.services.LanguageClient;
import org.eclipse.lsp4j.services.LanguageServer;
import org.eclipse.lsp4j.services.TextDocumentService;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Eclipse's client talks to {@code lockstep lsp} in a process of its own. */
@Timeout(120)
class LspTest implements LanguageClient {
  private final BlockingQueue<PublishDiagnosticsParams> published = new LinkedBlockingQueue<>();

  @TempDir Path folder;

  private static ProcessBuilder lockstep(String jvmOption, String... arguments) {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    return new ProcessBuilder(
        Stream.concat(
                Stream.of(
                    java,
                    jvmOption,
                    "-cp",
                    System.getProperty("java.class.path"),
                    Main.class.getName()),
                Stream.of(arguments))
            .toList());
  }

  @Test
  void servesAWholeSession() throws IOException, InterruptedException, ExecutionException {
    Process process =
        lockstep("-XX:TieredStopAtLevel=1", "lsp")
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    try {
      Launcher<LanguageServer> launcher =
          LSPLauncher.createClientLauncher(
              this, process.getInputStream(), process.getOutputStream());
      launcher.startListening();
      LanguageServer server = launcher.getRemoteProxy();
      InitializeParams hello = new InitializeParams();
      hello.setCapabilities(new ClientCapabilities());
      assertThat(server.initialize(hello).get().getCapabilities().getHoverProvider().getLeft())
          .isTrue();
      server.initialized(new InitializedParams());

      editVsm(server.getTextDocumentService());
      openTheOtherLanguages(server.getTextDocumentService());

      server.shutdown().get();
      server.exit();
      assertThat(process.waitFor()).isZero();
    } finally {
      process.destroy();
    }
  }

  private TextDocumentIdentifier open(TextDocumentService documents, String name, String text) {
    String uri = folder.resolve(name).toUri().toString();
    documents.didOpen(new DidOpenTextDocumentParams(new TextDocumentItem(uri, "", 1, text)));
    return new TextDocumentIdentifier(uri);
  }

  private void editVsm(TextDocumentService documents)
      throws InterruptedException, ExecutionException {
    String text = "ipassa $peid $lm0 # 番号\r\nipassa $lm0 $ln0\r\n";
    TextDocumentIdentifier file = open(documents, "a b.vsm", text);
    Diagnostic hazard = published.take().getDiagnostics().getFirst();
    assertThat(hazard.getRange()).isEqualTo(new Range(new Position(1, 0), new Position(1, 16)));
    assertThat(
            hazard.getRelatedInformation().getFirst().getLocation().getRange().getStart().getLine())
        .isZero();

    Position operand = new Position(1, 9);
    assertThat(
            documents
                .hover(new HoverParams(file, operand))
                .get()
                .getContents()
                .getRight()
                .getValue())
        .startsWith("LM0, address 0");
    assertThat(
            documents
                .definition(new DefinitionParams(file, operand))
                .get()
                .getLeft()
                .getFirst()
                .getRange()
                .getStart()
                .getLine())
        .isZero();
    assertThat(documents.completion(new CompletionParams(file, operand)).get().getLeft())
        .extracting(CompletionItem::getLabel)
        .contains("$aluf", "fvfma");

    CodeAction fix =
        documents
            .codeAction(
                new CodeActionParams(
                    file, hazard.getRange(), new CodeActionContext(List.of(hazard))))
            .get()
            .getFirst()
            .getRight();
    TextEdit edit = fix.getEdit().getChanges().get(file.getUri()).getFirst();
    assertThat(edit.getRange()).isEqualTo(new Range(new Position(1, 0), new Position(1, 0)));
    String mended =
        new StringBuilder(text).insert(text.indexOf('\n') + 1, edit.getNewText()).toString();
    documents.didChange(
        new DidChangeTextDocumentParams(
            new VersionedTextDocumentIdentifier(file.getUri(), 2),
            List.of(new TextDocumentContentChangeEvent(mended))));
    assertThat(published.take())
        .isEqualTo(new PublishDiagnosticsParams(file.getUri(), List.of(), 2));
  }

  private void openTheOtherLanguages(TextDocumentService documents)
      throws IOException, InterruptedException {
    Path header = Files.writeString(folder.resolve("b.h"), "\nint broken = ;\n");
    TextDocumentIdentifier kernel = open(documents, "a.cl", "#include \"b.h\"\n");
    assertThat(
            published
                .take()
                .getDiagnostics()
                .getFirst()
                .getRelatedInformation()
                .getFirst()
                .getLocation()
                .getUri())
        .isEqualTo(header.toUri().toString());
    Files.writeString(header, "");
    documents.didSave(
        new DidSaveTextDocumentParams(new TextDocumentIdentifier(header.toUri().toString())));
    assertThat(List.of(published.take(), published.take()))
        .contains(new PublishDiagnosticsParams(kernel.getUri(), List.of(), 1));

    open(documents, "a.qasm", "nop\nfmull r0, r1, r2\n");
    assertThat(published.take().getDiagnostics().getFirst().getMessage().getLeft())
        .contains("did you mean `fmul`");
    TextDocumentIdentifier listing = open(documents, "a.uc", "instr: 0\nU3: OP: FADD,\n");
    assertThat(published.take().getDiagnostics().getFirst().getRange().getStart().getLine())
        .isEqualTo(1);
    documents.didClose(new DidCloseTextDocumentParams(listing));
    assertThat(published.take().getDiagnostics()).isEmpty();
  }

  @Test
  void otherCommandsLoadNothingOfTheStudio() throws IOException {
    Process process =
        lockstep(
                "-verbose:class",
                "check",
                Files.writeString(folder.resolve("a.vsm"), "nop").toString())
            .start();
    String loaded = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(loaded.lines().map(line -> line.replaceFirst(" source: .*", "")))
        .anyMatch(line -> line.endsWith("dev.lockstep.mncore2.asm.Assembler"))
        .noneMatch(
            line -> line.matches(".* (dev.lockstep.studio|org.eclipse|com.google|com.sun.net).*"));
  }

  @Override
  public void publishDiagnostics(PublishDiagnosticsParams diagnostics) {
    published.add(diagnostics);
  }

  @Override
  public void logMessage(MessageParams message) {}

  @Override
  public void showMessage(MessageParams message) {}

  @Override
  public CompletableFuture<MessageActionItem> showMessageRequest(ShowMessageRequestParams request) {
    return CompletableFuture.completedFuture(null);
  }

  @Override
  public void telemetryEvent(Object event) {}
}
