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

  private final PrintWriter err;
  private final boolean visible;
  private final long start = System.nanoTime();
  private int shownPercent = -1;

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
    int percent = (int) (100 * done);
    if (visible && done > 0 && percent != shownPercent) {
      shownPercent = percent;
      double left = (System.nanoTime() - start) * 1e-9 * (1 - done) / done;
      String bar = "#".repeat(percent * WIDTH / 100) + ".".repeat(WIDTH - percent * WIDTH / 100);
      err.printf(Locale.ROOT, "\r[%s] %3d%%, %.0f s left\033[K", bar, percent, left).flush();
    }
  }

  /** Erases the bar. */
  @Override
  public void close() {
    if (shownPercent >= 0) {
      err.append("\r\033[K").flush();
    }
  }
}
