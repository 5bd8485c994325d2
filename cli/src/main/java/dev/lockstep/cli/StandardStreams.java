package dev.lockstep.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lockstep.core.Progress;
import java.io.Console;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/**
 * The process's own streams. On a terminal, they share it with a {@link StatusLine}, which is shown
 * between their lines once the work has lasted a second.
 */
final class StandardStreams {
  private static final int PATIENCE_SECONDS = 1;
  private static final Duration REFRESH = Duration.ofMillis(250);
  private static final String ERASE = "\r\033[K";

  private final Channel out = new Channel(FileDescriptor.out, 1);
  private final Channel err = new Channel(FileDescriptor.err, 2);
  private boolean isShown;
  private boolean isOver;

  private final class Channel extends FilterOutputStream {
    private final int number;
    private boolean isInLine;

    Channel(FileDescriptor descriptor, int number) {
      super(new FileOutputStream(descriptor));
      this.number = number;
    }

    @Override
    public void write(byte[] bytes, int start, int length) throws IOException {
      synchronized (StandardStreams.this) {
        if (isShown && isTerminal()) {
          show("");
        }
        isInLine = length == 0 ? isInLine : bytes[start + length - 1] != '\n';
        try {
          out.write(bytes, start, length);
        } catch (IOException e) {
          // A reader such as head has seen enough, which is no failure.
          if (!"Broken pipe".equals(e.getMessage())) {
            throw e;
          }
        }
      }
    }

    /** Java's console tells only of standard input and output, so Linux is asked first. */
    boolean isTerminal() {
      try {
        return Files.readSymbolicLink(Path.of("/proc/self/fd/" + number))
            .toString()
            .matches("/dev/(pts/|tty).*");
      } catch (IOException _) {
        return Optional.ofNullable(System.console()).filter(Console::isTerminal).isPresent();
      }
    }

    void writeAsItIs(String text) {
      try {
        out.write(text.getBytes(UTF_8));
      } catch (IOException _) {
        // The work goes on without its terminal.
      }
    }
  }

  Terminal terminal() {
    return new Terminal(
        System.in, new PrintWriter(out, false, UTF_8), new PrintWriter(err, false, UTF_8));
  }

  /** Shows the progress of this thread's work from now on. A short run never asks where it is. */
  void showProgress() {
    Collection<Progress> stages = Progress.watch();
    Thread.ofPlatform().daemon().start(() -> follow(stages));
  }

  private void follow(Collection<Progress> stages) {
    try {
      Thread.sleep(Duration.ofSeconds(PATIENCE_SECONDS));
      if (!err.isTerminal()) {
        return;
      }
      // Ctrl-C too leaves a clean line for the prompt.
      Runtime.getRuntime().addShutdownHook(new Thread(this::end));
      while (true) {
        refresh(stages);
        Thread.sleep(REFRESH);
      }
    } catch (InterruptedException | IllegalStateException _) {
      // The process is ending.
    }
  }

  private synchronized void refresh(Collection<Progress> stages) {
    if (!isOver && !err.isInLine && !(out.isInLine && out.isTerminal())) {
      show(StatusLine.of(List.copyOf(stages), PATIENCE_SECONDS));
    }
  }

  private synchronized void end() {
    show("");
    isOver = true;
  }

  /** Replaces the status line, or erases it for an empty text. */
  private synchronized void show(String text) {
    if (isShown || !text.isEmpty()) {
      err.writeAsItIs(ERASE + text);
    }
    isShown = !text.isEmpty();
  }
}
