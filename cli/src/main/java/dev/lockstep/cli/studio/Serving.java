package dev.lockstep.cli.studio;

import static java.util.Objects.requireNonNull;

import dev.lockstep.cli.Terminal;
import dev.lockstep.cli.UsageException;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Progress;
import dev.lockstep.core.Source;
import dev.lockstep.studio.web.Folder;
import dev.lockstep.studio.web.Studio;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Runs the studio for {@link StudioCommand}, which every command loads and so must stay light. */
final class Serving {
  private Serving() {}

  /** Serves until the process is ended, or the thread interrupted. */
  static void serve(
      List<String> operands,
      @Nullable String testcase,
      int port,
      boolean opensBrowser,
      Terminal terminal) {
    Path given = Path.of(operands.isEmpty() ? "." : operands.getFirst());
    boolean isFolder = Files.isDirectory(given);
    List<String> options = new ArrayList<>(operands.stream().skip(1).toList());
    if (isFolder ? (testcase != null || !options.isEmpty()) : !Folder.isProgram(given.toString())) {
      throw new UsageException(
          isFolder
              ? "a testcase and options need a FILE"
              : "`"
                  + given
                  + "` is no folder, and none of the files .vsm, .qasm, .hex, .uc and .cl");
    }
    Path file = isFolder ? null : realFile(given);
    // The testcase may lie outside the folder, so it is read now and never again.
    Map<String, Source> named = new HashMap<>();
    if (testcase != null) {
      named.put(testcase, Source.read(Path.of(testcase)));
      options.addAll(0, List.of("--testcase", testcase));
    }
    Folder folder = new Folder(file == null ? given : requireNonNull(file.getParent()));
    Studio.Start start =
        new Studio.Start(file == null ? null : String.valueOf(file.getFileName()), options);
    try (Progress _ = Progress.idle();
        Studio studio = new Studio(folder, start, new CommandLineToolchain(named), port)) {
      terminal.out().append(studio.url() + "\n").flush();
      terminal.err().append("The studio runs until you press Ctrl+C.\n").flush();
      if (opensBrowser) {
        browse(studio.ticket(), terminal);
      }
      Thread.sleep(Long.MAX_VALUE);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private static Path realFile(Path file) {
    try {
      return file.toRealPath();
    } catch (IOException e) {
      throw InputException.ofFile(file.toString(), "read", e);
    }
  }

  /** AWT's Desktop would do this, but takes longer to start than the whole studio. */
  private static void browse(URI url, Terminal terminal) {
    String system = System.getProperty("os.name", "");
    String opener =
        system.startsWith("Mac") ? "open" : system.startsWith("Windows") ? "explorer" : "xdg-open";
    try {
      ProcessBuilder browser = new ProcessBuilder(opener, url.toString());
      // The launcher sets this for the JVM, and the browser is to speak the user's language.
      browser.environment().remove("LC_ALL");
      browser.redirectErrorStream(true).redirectOutput(ProcessBuilder.Redirect.DISCARD).start();
    } catch (IOException _) {
      terminal.err().append("No browser could be started: open the address yourself.\n").flush();
    }
  }
}
