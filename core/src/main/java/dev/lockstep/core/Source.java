package dev.lockstep.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A named text, split into lines that are numbered from 1. */
public final class Source {
  /** The largest file that is read, in bytes. */
  public static final int MAX_BYTES = 256 << 20;

  private static final int TYPICAL_LINE = 32;
  private static final int LONG_LINE = 1024;
  private static final String BYTE_ORDER_MARK = "\uFEFF";

  private final String name;
  private final String text;

  /**
   * Where each line begins, and where one more would. A string for each would slow the collector.
   */
  private final int[] starts;

  /** Each span holds its line, and a generated line may have thousands of them. */
  private final Map<Integer, String> longLines = new ConcurrentHashMap<>();

  private Source(String name, String text) {
    this.name = name;
    this.text = text;
    int[] found = new int[Math.max(2, text.length() / TYPICAL_LINE)];
    int count = 0;
    while (found[count] < text.length()) {
      int end = text.indexOf('\n', found[count]);
      found = ++count < found.length ? found : Arrays.copyOf(found, 2 * count);
      found[count] = (end < 0 ? text.length() : end) + 1;
    }
    starts = Arrays.copyOf(found, count + 1);
  }

  /**
   * Wraps a text with any kind of line ends.
   *
   * @throws InputException if the text is binary data
   */
  public static Source of(String name, String text) {
    String body = text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text;
    Source source = new Source(name, body.replace("\r\n", "\n").replace('\r', '\n'));
    int nul = body.indexOf('\0');
    if (nul >= 0) {
      int line = (int) body.substring(0, nul + 1).lines().count();
      throw new InputException(
          Diagnostic.error(source.at(line), "not-text", "this is not a text file: it has NUL bytes")
              .withFix("if it is text in UTF-16, save it as UTF-8"));
    }
    return source;
  }

  /**
   * Reads a UTF-8 file.
   *
   * @throws InputException if it cannot be read, is too large or is binary
   */
  public static Source read(Path file) {
    return of(file.toString(), new String(bytes(file), UTF_8));
  }

  /** Reads any file, under the same limit. */
  public static byte[] bytes(Path file) {
    try {
      if (Files.isRegularFile(Fence.check(file))) {
        checkSize(file.toString(), Files.size(file));
        return Files.readAllBytes(file);
      }
      // A pipe tells its size only by ending.
      try (InputStream stream = Files.newInputStream(file)) {
        return bytes(file.toString(), stream);
      }
    } catch (IOException e) {
      throw InputException.ofFile(file.toString(), "read", e);
    }
  }

  /** Reads a UTF-8 stream to its end, under the same rules as {@link #read(Path)}. */
  public static Source read(String name, InputStream stream) throws IOException {
    return of(name, new String(bytes(name, stream), UTF_8));
  }

  private static byte[] bytes(String name, InputStream stream) throws IOException {
    byte[] bytes = stream.readNBytes(MAX_BYTES + 1);
    checkSize(name, bytes.length);
    return bytes;
  }

  private static void checkSize(String name, long bytes) {
    if (bytes > MAX_BYTES) {
      throw new InputException(
          Diagnostic.error(
              Span.ofFile(name), "limit", "the file is larger than " + (MAX_BYTES >> 20) + " MiB"));
    }
  }

  public String name() {
    return name;
  }

  /**
   * Returns its file. A text with a name such as {@code <stdin>} counts as one in the working
   * folder.
   */
  public Path path() {
    return Path.of(name.startsWith("<") ? "-" : name);
  }

  /** Returns all of it, with line feeds for line ends. */
  public String text() {
    return text;
  }

  public int lineCount() {
    return starts.length - 1;
  }

  /** Returns a line without its line end. */
  public String line(int number) {
    return starts[number] - starts[number - 1] < LONG_LINE
        ? cut(number)
        : longLines.computeIfAbsent(number, this::cut);
  }

  private String cut(int number) {
    return text.substring(starts[number - 1], starts[number] - 1);
  }

  /** Returns the span of a whole line, without the blanks around it. */
  public Span at(int line) {
    String whole = line <= lineCount() ? line(line) : "";
    int end = whole.stripTrailing().length();
    return new Span(name, line, whole, end - whole.strip().length(), end);
  }

  /** Returns the span of the characters from {@code start} to before {@code end} of a line. */
  public Span at(int line, int start, int end) {
    return new Span(name, line, line(line), start, end);
  }
}
