package dev.lockstep.core;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.stream.Collectors;

/** The user's input is wrong. Its message is ready to show, and it has no stack trace. */
public final class InputException extends RuntimeException {
  private final List<Diagnostic> diagnostics;

  public InputException(List<Diagnostic> diagnostics) {
    super(null, null, false, false);
    this.diagnostics = List.copyOf(diagnostics);
  }

  public InputException(Diagnostic diagnostic) {
    this(List.of(diagnostic));
  }

  /** Reports that a file cannot be read or written; {@code verb} says which. */
  public static InputException ofFile(String file, String verb, IOException cause) {
    String reason =
        switch (cause) {
          case NoSuchFileException _ -> "no such file or directory";
          case AccessDeniedException _ -> "permission denied";
          case FileSystemException other -> other.getReason();
          default -> cause.getMessage();
        };
    return new InputException(
        Diagnostic.error(Span.ofFile(file), "file", "cannot " + verb + " it: " + reason));
  }

  public List<Diagnostic> diagnostics() {
    return diagnostics;
  }

  @Override
  public String getMessage() {
    return diagnostics.stream().map(Diagnostic::render).collect(Collectors.joining());
  }
}
