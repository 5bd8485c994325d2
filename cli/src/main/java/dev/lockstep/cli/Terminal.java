package dev.lockstep.cli;

import dev.lockstep.core.InputException;
import dev.lockstep.core.OutputFile;
import dev.lockstep.core.Source;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;

/** The three streams of a run: results go to {@code out}, and all else to {@code err}. */
record Terminal(InputStream in, PrintWriter out, PrintWriter err) {
  static final String STANDARD_STREAM = "-";

  /** Reads a file, or standard input for {@code -}. */
  Source read(String file) {
    if (!file.equals(STANDARD_STREAM)) {
      return Source.read(Path.of(file));
    }
    try {
      return Source.read("<stdin>", in);
    } catch (IOException e) {
      throw InputException.ofFile("<stdin>", "read", e);
    }
  }

  /** Writes a result that is made from {@code input} to a file, or to standard output. */
  void write(String file, String input, OutputFile.Content content) {
    try {
      if (file.equals(STANDARD_STREAM)) {
        content.writeTo(out);
        return;
      }
      Path path = Path.of(file);
      if (!input.equals(STANDARD_STREAM)
          && Files.exists(path)
          && Files.isSameFile(path, Path.of(input))) {
        throw new UsageException("the output would replace the input, " + input);
      }
      OutputFile.write(path, content);
    } catch (IOException e) {
      throw InputException.ofFile(file, "write", e);
    }
  }
}
