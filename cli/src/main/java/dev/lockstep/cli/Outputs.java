package dev.lockstep.cli;

import dev.lockstep.core.InputException;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/** Refuses, before the work, outputs that could not be written or would replace another file. */
public final class Outputs {
  private Outputs() {}

  /** Returns the path of an output, which must not be that of any of the other files. */
  public static Path path(String file, List<String> others) {
    Path path = Path.of(file);
    try {
      for (String other : others) {
        if (isSame(path, other)) {
          throw new UsageException("an output would replace " + other);
        }
      }
      checkWritable(path.toAbsolutePath());
    } catch (IOException e) {
      throw InputException.ofFile(file, "write", e);
    }
    return path;
  }

  private static boolean isSame(Path first, String other) throws IOException {
    Path second;
    try {
      second = Path.of(other);
    } catch (InvalidPathException _) {
      // An argument such as zeros:8 cannot even name a file on Windows.
      return false;
    }
    return (Files.exists(first) && Files.exists(second))
        ? Files.isRegularFile(first) && Files.isSameFile(first, second)
        : first.toAbsolutePath().normalize().equals(second.toAbsolutePath().normalize());
  }

  /** A plain file is replaced, which is a write to its folder. */
  private static void checkWritable(Path path) throws IOException {
    Path folder = (Files.isRegularFile(path) ? path.toRealPath() : path).getParent();
    if (folder == null || Files.isDirectory(path)) {
      throw new IOException("it is a directory");
    }
    if (!Files.isDirectory(folder)) {
      throw new NoSuchFileException(path.toString());
    }
    if (!Files.isWritable((Files.exists(path) && !Files.isRegularFile(path)) ? path : folder)) {
      throw new AccessDeniedException(path.toString());
    }
  }

  /**
   * Checks the files of several options, against the inputs and each other.
   *
   * @param texts the options that can have standard output, one at a time
   */
  public static void check(
      CommandLine line, List<Option> outputs, List<String> inputs, List<Option> texts) {
    List<String> taken = new ArrayList<>(inputs);
    boolean printing = line.hasOption(Flags.JSON);
    for (Option option : outputs) {
      String file = Values.last(line, option);
      if (Terminal.STANDARD_STREAM.equals(file)) {
        if (printing || !texts.contains(option)) {
          throw new UsageException(
              Flags.spelling(option)
                  + (printing ? " cannot have standard output too" : " needs a file"));
        }
        printing = true;
      } else if (file != null) {
        taken.add(path(file, taken).toString());
      }
    }
  }

  /** Returns where a summary goes: to standard error if an output has standard output. */
  public static PrintWriter summary(CommandLine line, List<Option> texts, Terminal terminal) {
    return texts.stream()
            .anyMatch(option -> Terminal.STANDARD_STREAM.equals(Values.last(line, option)))
        ? terminal.err()
        : terminal.out();
  }
}
