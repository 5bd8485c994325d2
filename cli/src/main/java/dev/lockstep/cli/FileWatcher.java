package dev.lockstep.cli;

import dev.lockstep.core.Progress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Tells when files have been saved. It asks the file system every few milliseconds, because the
 * JDK's watch service takes seconds on macOS and is blind on shared folders.
 */
public final class FileWatcher {
  private static final Duration INTERVAL = Duration.ofMillis(10);

  private final List<String> files;
  private List<String> reported;

  public FileWatcher(List<String> files) {
    this.files = files;
    this.reported = stamps();
  }

  private List<String> stamps() {
    return files.stream().map(FileWatcher::stamp).toList();
  }

  private static String stamp(String file) {
    try {
      BasicFileAttributes attributes =
          Files.readAttributes(Path.of(file), BasicFileAttributes.class);
      return attributes.fileKey() + " " + attributes.size() + " " + attributes.lastModifiedTime();
    } catch (IOException _) {
      return "";
    }
  }

  /**
   * Waits for changes, and for them to stop, since editors save in several steps.
   *
   * @return the files that changed
   */
  public List<String> await() throws InterruptedException {
    List<String> before = reported;
    List<String> earlier;
    try (Progress _ = Progress.idle()) {
      do {
        earlier = reported;
        Thread.sleep(INTERVAL);
        reported = stamps();
      } while (reported.equals(before) || !reported.equals(earlier));
    }
    return IntStream.range(0, files.size())
        .filter(i -> !before.get(i).equals(reported.get(i)))
        .mapToObj(files::get)
        .toList();
  }
}
