package dev.lockstep.cli;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.OutputFile;
import dev.lockstep.core.Source;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The three streams of a run: results go to {@code out}, and all else to {@code err}. */
public record Terminal(InputStream in, PrintWriter out, PrintWriter err) {
  public static final String STANDARD_STREAM = "-";

  /** Reads a file, or standard input for {@code -}. */
  public Source read(String file) {
    if (!file.equals(STANDARD_STREAM)) {
      return Source.read(Path.of(file));
    }
    try {
      return Source.read("<stdin>", in);
    } catch (IOException e) {
      throw InputException.ofFile("<stdin>", "read", e);
    }
  }

  /**
   * Writes a result that is made from the inputs to a file, or to standard output for {@code -}.
   */
  public void write(String file, List<String> inputs, OutputFile.Content content) {
    if (!file.equals(STANDARD_STREAM)) {
      OutputFile.write(output(file, inputs), content);
      return;
    }
    try {
      content.writeTo(out);
    } catch (IOException e) {
      throw InputException.ofFile("<stdout>", "write", e);
    }
  }

  /** Returns the path of an output, which must not be that of any of the other files. */
  public static Path output(String file, List<String> others) {
    Path path = Path.of(file);
    try {
      for (String other : others) {
        Path second = Path.of(other);
        boolean same =
            (Files.exists(path) && Files.exists(second))
                ? Files.isRegularFile(path) && Files.isSameFile(path, second)
                : path.toAbsolutePath().normalize().equals(second.toAbsolutePath().normalize());
        if (same) {
          throw new UsageException("an output would replace " + other);
        }
      }
    } catch (IOException e) {
      throw InputException.ofFile(file, "write", e);
    }
    return path;
  }

  /** Shows diagnostics that do not end the run. */
  public void report(List<Diagnostic> diagnostics) {
    diagnostics.forEach(diagnostic -> err.append(diagnostic.render()));
    err.flush();
  }
}
