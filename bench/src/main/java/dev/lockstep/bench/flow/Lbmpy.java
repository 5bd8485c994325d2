package dev.lockstep.bench.flow;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.lockstep.core.Resources;
import dev.lockstep.flow.Precision;
import dev.lockstep.flow.Size;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** lbmpy in a process of its own, under the Python that the variable LBMPY_PYTHON names. */
record Lbmpy(Process process, BufferedReader answers) implements Rival {
  static final @Nullable String PYTHON = System.getenv("LBMPY_PYTHON");

  /** Takes the streaming pattern: pull for two grids, or aa for one. */
  static Lbmpy start(Size size, Precision precision, String pattern, int threads) {
    try {
      Process process =
          new ProcessBuilder(
                  PYTHON,
                  "-Wignore",
                  "-c",
                  Resources.text(Lbmpy.class, "lbmpy_cavity.py"),
                  "" + size.x(),
                  "" + size.lattice().dimensions(),
                  precision.toString(),
                  pattern,
                  "" + threads)
              .redirectError(ProcessBuilder.Redirect.INHERIT)
              .start();
      Lbmpy peer = new Lbmpy(process, process.inputReader(UTF_8));
      requireNonNull(peer.answers.readLine(), "lbmpy did not start");
      return peer;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public double mlups(double seconds) {
    try {
      process.outputWriter(UTF_8).append(seconds + "\n").flush();
      return Double.parseDouble(requireNonNull(answers.readLine(), "lbmpy failed"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    process.destroy();
  }
}
