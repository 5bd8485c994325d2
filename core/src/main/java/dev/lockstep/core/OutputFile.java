package dev.lockstep.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;

/** Writes a file whole or not at all, so that a failure never costs the user the old one. */
public final class OutputFile {
  /** Produces the text of a file. */
  public interface Content {
    void writeTo(Writer writer) throws IOException;
  }

  /** Produces the bytes of a file. */
  public interface Bytes {
    void writeTo(OutputStream stream) throws IOException;
  }

  private OutputFile() {}

  /**
   * Writes UTF-8 text beside the file, then renames it.
   *
   * @throws InputException if the file cannot be written
   */
  public static void write(Path file, Content content) {
    writeBytes(
        file,
        stream -> {
          Writer writer = new BufferedWriter(new OutputStreamWriter(stream, UTF_8));
          content.writeTo(writer);
          writer.flush();
        });
  }

  /** Writes bytes as {@link #write} does text. */
  public static void writeBytes(Path file, Bytes content) {
    try {
      if (!Files.exists(file)) {
        replace(file, content);
      } else if (Files.isRegularFile(file)) {
        replace(file.toRealPath(), content);
      } else {
        // A rename would put a plain file in the place of a device or a pipe.
        writeDirectly(file, content, StandardOpenOption.WRITE);
      }
    } catch (IOException e) {
      throw InputException.ofFile(file.toString(), "write", e);
    }
  }

  private static void replace(Path file, Bytes content) throws IOException {
    Path temporary = file.resolveSibling(".lockstep-" + System.nanoTime() + ".tmp");
    try {
      // Ctrl-C ends the process without running the last clause.
      temporary.toFile().deleteOnExit();
    } catch (IllegalStateException e) {
      throw new InterruptedIOException("interrupted");
    }
    try {
      writeDirectly(temporary, content, StandardOpenOption.CREATE_NEW);
      if (Files.exists(file)
          && Files.getFileAttributeView(file, PosixFileAttributeView.class) != null) {
        Files.setPosixFilePermissions(temporary, Files.getPosixFilePermissions(file));
      }
      Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(temporary);
    }
  }

  private static void writeDirectly(Path file, Bytes content, StandardOpenOption option)
      throws IOException {
    try (OutputStream stream = Files.newOutputStream(file, option)) {
      content.writeTo(stream);
    }
  }
}
