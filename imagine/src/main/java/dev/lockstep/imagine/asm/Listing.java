package dev.lockstep.imagine.asm;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lockstep.core.CheckResult;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Source;
import dev.lockstep.core.Span;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A {@code .uc} file as parsed lines, from which it can be written again byte for byte.
 *
 * @param entries one for each line of the source
 * @param charset UTF-8, or Latin-1 for a file in any other encoding, so that its bytes survive
 */
public record Listing(Source source, List<Entry> entries, Charset charset) {
  /** The largest listing that is read, in bytes. */
  private static final int MAX_BYTES = 64 << 20;

  /** The most lines in one. */
  private static final int MAX_LINES = 1 << 20;

  /** The version of Lockstep's dialect. */
  public static final int VERSION = 1;

  /**
   * A line and its layout.
   *
   * @param spelling its text, if that is spaced otherwise than the line would write it
   * @param after trailing blanks and the line end
   */
  public record Entry(String before, Line line, @Nullable String spelling, String after) {}

  public static Listing read(Path file) {
    return read(file.toString(), Source.bytes(file));
  }

  /** Reads no more of a stream than it takes to tell that it is too long. */
  public static Listing read(String name, InputStream stream) throws IOException {
    return read(name, stream.readNBytes(MAX_BYTES + 1));
  }

  /**
   * Reads any text. Mistakes are found when it is assembled.
   *
   * @throws InputException if it is binary or too large
   */
  public static Listing read(String name, byte[] bytes) {
    if (bytes.length > MAX_BYTES) {
      throw tooLarge(name);
    }
    String text = new String(bytes, UTF_8);
    return Arrays.equals(text.getBytes(UTF_8), bytes)
        ? parse(name, text, UTF_8)
        : parse(name, new String(bytes, ISO_8859_1), ISO_8859_1);
  }

  public static Listing of(String name, String text) {
    return parse(name, text, UTF_8);
  }

  /** Makes a listing of lines, with the usual layout. */
  public static Listing of(String name, List<Line> lines) {
    return of(name, lines.stream().map(line -> line.text() + "\n").collect(Collectors.joining()));
  }

  private static InputException tooLarge(String name) {
    return new InputException(
        Diagnostic.error(
            Span.ofFile(name),
            "limit",
            "a listing has at most " + (MAX_BYTES >> 20) + " MiB and " + MAX_LINES + " lines"));
  }

  private static Listing parse(String name, String text, Charset charset) {
    Source source = Source.of(name, text);
    if (source.lineCount() > MAX_LINES) {
      throw tooLarge(name);
    }
    return new Listing(source, new Entries(text), charset);
  }

  /** Warns of the lines that are kept, but have no effect because they are not understood. */
  public List<Diagnostic> unknownLines() {
    return IntStream.range(0, entries.size())
        .filter(i -> entries.get(i).line() instanceof Line.Other(String text) && !text.isEmpty())
        .limit(CheckResult.ENOUGH)
        .mapToObj(
            i ->
                Diagnostic.warning(
                    source.at(i + 1),
                    "unknown-line",
                    "this line is not understood, and has no effect"))
        .toList();
  }

  public String text() {
    StringBuilder text = new StringBuilder();
    for (Entry entry : entries) {
      text.append(entry.before());
      text.append(entry.spelling() == null ? entry.line().text() : entry.spelling());
      text.append(entry.after());
    }
    return text.toString();
  }

  public byte[] bytes() {
    return text().getBytes(charset);
  }
}
