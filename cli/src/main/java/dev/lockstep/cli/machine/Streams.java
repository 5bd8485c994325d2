package dev.lockstep.cli.machine;

import dev.lockstep.cli.Flags;
import dev.lockstep.cli.Terminal;
import dev.lockstep.cli.Values;
import dev.lockstep.core.InputException;
import dev.lockstep.core.OutputFile;
import dev.lockstep.core.Progress;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.cli.CommandLine;

/** The input and the output of a command that turns one file into another. */
public final class Streams {
  /** Makes something of a file's bytes. */
  public interface Reader<T> {
    T read(String name, InputStream bytes) throws IOException;
  }

  private Streams() {}

  /** Reads a file that need not be text, or standard input for {@code -}. */
  public static <T> T read(String file, Terminal terminal, Reader<T> reader) {
    boolean isPiped = file.equals(Terminal.STANDARD_STREAM);
    String name = isPiped ? "<stdin>" : file;
    try (InputStream opened = isPiped ? null : Files.newInputStream(Path.of(file));
        Progress _ = isPiped ? Progress.idle() : null) {
      return reader.read(name, opened == null ? terminal.in() : opened);
    } catch (IOException e) {
      throw InputException.ofFile(name, "read", e);
    }
  }

  /** Writes what is made from the command's files to where {@code -o} says. */
  public static void write(CommandLine line, Terminal terminal, OutputFile.Content content) {
    terminal.write(Values.file(line, Flags.OUTPUT), line.getArgList(), content);
  }
}
