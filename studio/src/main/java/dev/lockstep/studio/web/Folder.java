package dev.lockstep.studio.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.Fence;
import dev.lockstep.core.InputException;
import dev.lockstep.core.OutputFile;
import dev.lockstep.core.Source;
import dev.lockstep.core.Span;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.FileSystems;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The programs in a folder. Every path from the page goes through here, and none leads out. */
public final class Folder {
  /** The largest file that the page opens. */
  static final int MAX_BYTES = 16 << 20;

  private static final Pattern PROGRAM = Pattern.compile("(?is).*\\.(vsm|qasm|qinc|hex|uc|cl|h)");
  private static final Set<String> SKIPPED = Set.of("target", "node_modules");
  private static final int DEPTH = 5;
  private static final int MOST_VISITED = 20_000;
  private static final String BYTE_ORDER_MARK = "\uFEFF";

  private final Path root;

  /**
   * A file's text as the editor takes it.
   *
   * @param version stands for the bytes on disk
   */
  record Content(String text, String version) {}

  /**
   * Opens a folder.
   *
   * @throws InputException if there is none
   */
  public Folder(Path folder) {
    try {
      root = folder.toRealPath();
    } catch (IOException e) {
      throw InputException.ofFile(folder.toString(), "open", e);
    }
  }

  /** Opens the examples that are packed with the studio. */
  static Folder gallery() {
    URI place =
        URI.create(
            requireNonNull(Folder.class.getResource("gallery/examples/vc4/squares.qasm"))
                .toString());
    try {
      String[] parts = place.getSchemeSpecificPart().split("!", 2);
      Path known =
          parts.length == 1
              ? Path.of(place)
              : FileSystems.newFileSystem(
                      Path.of(URI.create(place.getRawSchemeSpecificPart().split("!", 2)[0])))
                  .getPath(parts[1]);
      return new Folder(known.resolve("../../..").normalize());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static boolean isProgram(String name) {
    return PROGRAM.matcher(name).matches();
  }

  Path root() {
    return root;
  }

  /** Returns the name by which the page knows a file, or any other name as it is. */
  String shorten(String file) {
    String prefix = root + root.getFileSystem().getSeparator();
    return file.startsWith(prefix)
        ? file.substring(prefix.length()).replace(File.separatorChar, '/')
        : file;
  }

  List<String> programs() {
    List<String> found = new ArrayList<>();
    try {
      Files.walkFileTree(
          root,
          Set.of(),
          DEPTH,
          new SimpleFileVisitor<>() {
            private int visited;

            @Override
            public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
              String name = String.valueOf(folder.getFileName());
              boolean skipped =
                  !folder.equals(root) && (name.startsWith(".") || SKIPPED.contains(name));
              return skipped ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
              if (attributes.isRegularFile() && isProgram(file.toString())) {
                found.add(shorten(file.toString()));
              }
              return ++visited < MOST_VISITED
                  ? FileVisitResult.CONTINUE
                  : FileVisitResult.TERMINATE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException unreadable) {
              return FileVisitResult.CONTINUE;
            }
          });
    } catch (IOException e) {
      throw InputException.ofFile(root.toString(), "list", e);
    }
    return found.stream().sorted().toList();
  }

  /** Returns the path of a program, which need not exist. */
  Path program(String name) {
    Path file = root.resolve(name).normalize();
    if (!Fence.encloses(root, file)) {
      throw new Refusal(
          Refusal.FORBIDDEN, name + " is outside the folder that the studio was opened on");
    }
    if (!isProgram(name)) {
      throw new Refusal(
          Refusal.FORBIDDEN, "a program's name ends in .vsm, .qasm, .qinc, .hex, .uc, .cl or .h");
    }
    return file;
  }

  /** Finds a file that an option names: beside a program, from the folder, or by its last part. */
  Path find(Path program, Path named) {
    return Stream.of(
            program.resolveSibling(named.toString()),
            root.resolve(named.toString()),
            program.resolveSibling(String.valueOf(named.getFileName())))
        .map(Path::normalize)
        .filter(file -> Fence.encloses(root, file) && Files.exists(file))
        .findFirst()
        .orElseThrow(
            () ->
                new InputException(
                    Diagnostic.error(
                        Span.ofFile(named.toString()),
                        "file",
                        "there is no such file in the folder that the studio was opened on")));
  }

  Content read(String name) {
    byte[] bytes = bytes(program(name));
    return new Content(Source.of(name, new String(bytes, UTF_8)).text(), version(bytes));
  }

  private static byte[] bytes(Path file) {
    try {
      if (!Files.isRegularFile(file)) {
        throw new Refusal(Refusal.NOT_FOUND, "there is no file " + file.getFileName());
      }
      if (Files.size(file) > MAX_BYTES) {
        throw new Refusal(
            Refusal.TOO_LARGE, "the studio opens files of up to " + (MAX_BYTES >> 20) + " MiB");
      }
      return Files.readAllBytes(file);
    } catch (IOException e) {
      throw InputException.ofFile(file.toString(), "read", e);
    }
  }

  /**
   * Writes a file with the line ends and the byte order mark that it had, and returns its version.
   *
   * @param version the one that was edited, or null to make a new file
   */
  synchronized String save(String name, String text, @Nullable String version) {
    Path file = program(name);
    String content = text;
    if (Files.exists(file)) {
      byte[] bytes = bytes(file);
      if (!version(bytes).equals(version)) {
        throw new Refusal(
            Refusal.CONFLICT,
            name
                + (version == null
                    ? " exists already."
                    : " has changed on disk since it was opened."));
      }
      String old = new String(bytes, UTF_8);
      if (!Arrays.equals(old.getBytes(UTF_8), bytes)) {
        throw new Refusal(
            Refusal.CONFLICT,
            name + " is not UTF-8, and saving would spoil some of its characters.");
      }
      content =
          (old.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : "")
              + (old.contains("\r\n") ? text.replace("\n", "\r\n") : text);
    }
    byte[] written = content.getBytes(UTF_8);
    OutputFile.writeBytes(file, stream -> stream.write(written));
    return version(written);
  }

  private static String version(byte[] bytes) {
    try {
      return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(bytes));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JVM has SHA-256", e);
    }
  }
}
