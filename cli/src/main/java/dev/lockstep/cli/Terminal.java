package dev.lockstep.cli;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.OutputFile;
import dev.lockstep.core.Progress;
import dev.lockstep.core.Source;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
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
    try (Progress _ = Progress.idle()) {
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
      OutputFile.write(Outputs.path(file, inputs), content);
      return;
    }
    try {
      content.writeTo(out);
    } catch (IOException e) {
      throw InputException.ofFile("<stdout>", "write", e);
    }
  }

  /** Shows diagnostics that do not end the run. */
  public void report(List<Diagnostic> diagnostics) {
    diagnostics.forEach(diagnostic -> err.append(diagnostic.render()));
    err.flush();
  }
}
