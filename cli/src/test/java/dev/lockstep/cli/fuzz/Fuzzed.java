package dev.lockstep.cli.fuzz;

import dev.lockstep.core.Fence;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;

/** What Jazzer calls. Its arguments are a {@link Reader} and a folder to work in. */
public final class Fuzzed {
  private static Reader reader;
  private static Path scratch;

  private Fuzzed() {}

  public static void fuzzerInitialize(String[] args) throws IOException {
    reader = Reader.valueOf(args[0]);
    scratch = Path.of(args[1]).toRealPath();
  }

  public static void fuzzerTestOneInput(byte[] input) {
    // What an input includes must come from that folder, and not from anywhere on the machine.
    Fence.around(
        scratch,
        () -> {
          try {
            reader.read(input, scratch);
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
          return true;
        });
  }
}
