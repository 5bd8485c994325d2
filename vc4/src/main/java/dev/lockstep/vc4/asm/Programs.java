package dev.lockstep.vc4.asm;

import dev.lockstep.core.InputException;
import dev.lockstep.core.Source;
import dev.lockstep.core.Span;
import dev.lockstep.vc4.isa.Chip;
import dev.lockstep.vc4.isa.Program;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.LongStream;

/** Reads a program from assembly, a hex listing or a binary. */
public final class Programs {
  /** The most words in a program. The largest of GPU_FFT has 1,523. */
  public static final int MAX_WORDS = 1 << 20;

  static final String TOO_LONG = "the program has more than " + MAX_WORDS + " words";

  private Programs() {}

  /**
   * Reads {@code .hex} and {@code .bin} files as words, and assembles any other.
   *
   * @throws InputException if the file is wrong
   */
  public static Assembly read(Path file, Assembler assembler) {
    String name = file.toString().toLowerCase(Locale.ROOT);
    if (name.endsWith(".bin")) {
      return Assembly.of(readBinary(file));
    }
    Source source = Source.read(file);
    return name.endsWith(".hex")
        ? Assembly.of(HexListing.read(source))
        : assembler.withStandard(source);
  }

  /** Returns the words as they lie in memory. */
  public static byte[] toBytes(Program program) {
    ByteBuffer bytes = ByteBuffer.allocate(program.bytes()).order(ByteOrder.LITTLE_ENDIAN);
    bytes.asLongBuffer().put(program.words());
    return bytes.array();
  }

  /** Joins the words of several programs, and drops their labels. */
  public static Program concatenate(List<Program> parts) {
    List<Span> spans = new ArrayList<>();
    for (Program part : parts) {
      spans.addAll(part.spans());
      if (spans.size() > MAX_WORDS) {
        throw Mistake.at(spans.get(MAX_WORDS), "limit", TOO_LONG);
      }
    }
    long[] words = parts.stream().flatMapToLong(part -> LongStream.of(part.words())).toArray();
    return new Program(words, spans, Map.of());
  }

  private static Program readBinary(Path file) {
    try (InputStream stream = Files.newInputStream(file)) {
      return readBinary(file.toString(), stream);
    } catch (IOException e) {
      throw InputException.ofFile(file.toString(), "read", e);
    }
  }

  /** Reads little-endian words. The "line" of each is its number from 1. */
  public static Program readBinary(String name, InputStream stream) throws IOException {
    byte[] bytes = stream.readNBytes(MAX_WORDS * Chip.INSTRUCTION_BYTES + 1);
    long[] words = new long[bytes.length / Chip.INSTRUCTION_BYTES];
    int rest = bytes.length % Chip.INSTRUCTION_BYTES;
    if (rest != 0) {
      throw words.length == MAX_WORDS
          ? Mistake.at(Span.ofFile(name), "limit", TOO_LONG)
          : Mistake.at(
              Span.ofFile(name),
              "cut",
              "the file is cut: word " + (words.length + 1) + " has " + rest + " of its 8 bytes");
    }
    if (words.length == 0) {
      throw Mistake.at(Span.ofFile(name), "empty", "the file is empty");
    }
    ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asLongBuffer().get(words);
    List<Span> spans = new ArrayList<>(words.length);
    for (int i = 0; i < words.length; i++) {
      spans.add(new Span(name, i + 1, "", 0, 0));
    }
    return new Program(words, spans, Map.of());
  }
}
