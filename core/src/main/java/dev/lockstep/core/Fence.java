package dev.lockstep.core;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps some work from reading outside one folder, whatever files the text that it is given asks to
 * include. Whatever opens a file that a text names asks here first.
 */
public final class Fence {
  private static final InheritableThreadLocal<@Nullable Path> FOLDER =
      new InheritableThreadLocal<>();

  private Fence() {}

  /** Does some work, with the threads that it starts, inside a folder given by its real path. */
  public static <T> T around(Path folder, Supplier<T> work) {
    Path outer = FOLDER.get();
    FOLDER.set(folder);
    try {
      return work.get();
    } finally {
      FOLDER.set(outer);
    }
  }

  /** Tells whether a file exists and may be read. */
  public static boolean hasFile(Path file) {
    Path folder = FOLDER.get();
    return (folder == null || encloses(folder, file)) && Files.isRegularFile(file);
  }

  /** Returns a path that may be read. */
  public static Path check(Path file) throws AccessDeniedException {
    Path folder = FOLDER.get();
    if (folder != null && !encloses(folder, file)) {
      throw new AccessDeniedException(file.toString());
    }
    return file;
  }

  /** Tells whether a path, which need not exist, is in a folder and no link leads it out. */
  public static boolean encloses(Path folder, Path file) {
    Path existing = file.toAbsolutePath();
    if (!existing.normalize().startsWith(folder)) {
      return false;
    }
    while (existing != null && !Files.exists(existing, LinkOption.NOFOLLOW_LINKS)) {
      existing = existing.getParent();
    }
    try {
      return existing != null && existing.toRealPath().startsWith(folder);
    } catch (IOException _) {
      return false;
    }
  }
}
