package dev.lockstep.targets.opencl;

import dev.lockstep.compiler.Program;
import dev.lockstep.core.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Makes a driver find the headers that our own preprocessor finds. Drivers split their options at
 * blanks and disagree on quoting, so a folder with an unusual name goes by a temporary link.
 */
final class Includes implements AutoCloseable {
  private static final Pattern PLAIN_PATH = Pattern.compile("[\\w/\\\\:.+~-]+");
  private static final Pattern INCLUDE =
      Pattern.compile("^\\s*#\\s*include\\s*[\"<]([^\">]+)[\">]");

  private final Source source;

  /** The folders as the driver is told them, in the order of the search. */
  private final List<Path> searched = new ArrayList<>();

  private final Map<Path, Path> folderOfLink = new LinkedHashMap<>();
  private @Nullable Path temporary;

  Includes(Program program) throws IOException {
    source = program.source();
    add(Path.of(source.name()).resolveSibling(""));
    for (Path folder : program.options().includePath()) {
      add(folder);
    }
  }

  private void add(Path given) throws IOException {
    Path folder = given.toAbsolutePath();
    if (PLAIN_PATH.matcher(folder.toString()).matches()) {
      searched.add(folder);
      return;
    }
    temporary = temporary == null ? Files.createTempDirectory("lockstep") : temporary;
    Path link = Files.createSymbolicLink(temporary.resolve("i" + searched.size()), folder);
    folderOfLink.put(link, folder);
    searched.add(link);
  }

  String options() {
    StringBuilder options = new StringBuilder();
    searched.forEach(folder -> options.append(" -I ").append(folder));
    return options.toString();
  }

  /** Returns the source with its headers' full paths: drivers look in the working folder first. */
  String source() {
    StringBuilder text = new StringBuilder();
    for (int number = 1; number <= source.lineCount(); number++) {
      text.append(
              INCLUDE
                  .matcher(source.line(number))
                  .replaceFirst(
                      include ->
                          Matcher.quoteReplacement(
                              searched.stream()
                                  .map(folder -> folder.resolve(include.group(1)))
                                  .filter(Files::isRegularFile)
                                  .findFirst()
                                  .map(file -> "#include \"" + file + "\"")
                                  .orElse(include.group()))))
          .append('\n');
    }
    return text.toString();
  }

  /** Replaces the links in a driver's message by the folders that they stand for. */
  String withRealNames(String message) {
    String named = message;
    for (Map.Entry<Path, Path> link : folderOfLink.entrySet()) {
      named = named.replace(link.getKey() + "/", link.getValue() + "/");
    }
    return named;
  }

  @Override
  public void close() throws IOException {
    for (Path link : folderOfLink.keySet()) {
      Files.delete(link);
    }
    if (temporary != null) {
      Files.delete(temporary);
    }
  }
}
