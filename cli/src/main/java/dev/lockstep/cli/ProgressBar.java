package dev.lockstep.cli;

import java.io.Console;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;

/** Shows how much of a long job is done, on standard error if that is a terminal. */
public final class ProgressBar implements AutoCloseable {
  private static final int WIDTH = 40;
  private static final long REFRESH_NANOS = 500_000_000;

  private final PrintWriter err;
  private final boolean visible;
  private final long start = System.nanoTime();
  private int shownPercent = -1;
  private long shownAt;

  public ProgressBar(Terminal terminal) {
    this(terminal.err(), isOnTerminal());
  }

  ProgressBar(PrintWriter err, boolean visible) {
    this.err = err;
    this.visible = visible;
  }

  /** Java's console tells only of standard input and output, so Linux is asked first. */
  private static boolean isOnTerminal() {
    try {
      return Files.readSymbolicLink(Path.of("/proc/self/fd/2"))
          .toString()
          .matches("/dev/(pts/|tty).*");
    } catch (IOException e) {
      return Optional.ofNullable(System.console()).filter(Console::isTerminal).isPresent();
    }
  }

  /** Takes the part that is done, from 0 to 1. */
  public void show(double done) {
    show(done, "");
  }

  /** Shows a few words too, which are brought up to date twice a second. */
  public void show(double done, String words) {
    int percent = (int) (100 * done);
    long now = System.nanoTime();
    if (visible && done > 0 && (percent != shownPercent || now - shownAt > REFRESH_NANOS)) {
      shownPercent = percent;
      shownAt = now;
      double left = (now - start) * 1e-9 * (1 - done) / done;
      int width = words.isEmpty() ? WIDTH : WIDTH / 2;
      String bar = "#".repeat(percent * width / 100) + ".".repeat(width - percent * width / 100);
      err.printf(
              Locale.ROOT,
              "\r[%s] %3d%%, %.0f s left%s\033[K",
              bar,
              percent,
              left,
              words.isEmpty() ? "" : ", " + words)
          .flush();
    }
  }

  /** Clears the line for other text, until the bar is next shown. */
  public void erase() {
    if (shownPercent >= 0) {
      err.append("\r\033[K").flush();
      shownPercent = -1;
    }
  }

  @Override
  public void close() {
    erase();
  }
}
