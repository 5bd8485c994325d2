package dev.lockstep.targets.opencl;

import dev.lockstep.compiler.Program;
import dev.lockstep.core.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes a driver read the headers that our own preprocessor reads. Drivers look in the working
 * folder first, split their options at blanks and disagree on quoting, so each {@code #include} is
 * pointed at a temporary copy with a plain name.
 */
final class Includes implements AutoCloseable {
  private static final Pattern PLAIN_PATH = Pattern.compile("[\\w/\\\\:.+~-]+");
  private static final Pattern INCLUDE = Pattern.compile("\\s*#\\s*include\\s*[\"<]([^\">]+)[\">]");

  private final Program program;

  /** The copy of each header and the link to each folder, by its real path. */
  private final Map<Path, Path> standIns = new HashMap<>();

  private @Nullable Path temporary;

  Includes(Program program) {
    this.program = program;
  }

  /** Returns the {@code -I} options, which a driver needs where a macro names the header. */
  String options() throws IOException {
    StringBuilder options = new StringBuilder();
    for (Path folder : folders(program.source())) {
      Path told = folder.toAbsolutePath();
      if (Files.isDirectory(told) && !PLAIN_PATH.matcher(told.toString()).matches()) {
        Path real = told.toRealPath();
        told = standIns.get(real);
        told = told != null ? told : Files.createSymbolicLink(newStandIn(real), real);
      }
      options.append(Files.isDirectory(told) ? " -I " + told : "");
    }
    return options.toString();
  }

  private List<Path> folders(Source including) {
    List<Path> folders = new ArrayList<>(program.options().includePath());
    folders.addFirst(including.path().resolveSibling(""));
    return folders;
  }

  /** Returns the text of a source, with the same lines, that includes the copies. */
  String redirected(Source source) throws IOException {
    StringBuilder text = new StringBuilder();
    for (int number = 1; number <= source.lineCount(); number++) {
      String line = source.line(number);
      Matcher include = INCLUDE.matcher(line);
      Optional<Path> header =
          (include.lookingAt() ? folders(source).stream() : Stream.<Path>empty())
              .map(folder -> folder.resolve(include.group(1)))
              .filter(Files::isRegularFile)
              .findFirst();
      text.append(
              header.isEmpty()
                  ? line
                  : "#include \"" + copy(header.get()) + "\"" + line.substring(include.end()))
          .append('\n');
    }
    return text.toString();
  }

  private Path copy(Path header) throws IOException {
    Path real = header.toRealPath();
    Path known = standIns.get(real);
    return known != null
        ? known
        : Files.writeString(newStandIn(real), redirected(Source.read(header)));
  }

  private Path newStandIn(Path real) throws IOException {
    temporary = temporary == null ? Files.createTempDirectory("lockstep") : temporary;
    Path standIn = temporary.resolve(standIns.size() + ".h");
    standIns.put(real, standIn);
    return standIn;
  }

  /** Replaces the temporary names in a driver's message by those that they stand for. */
  String withRealNames(String message) {
    String named = message;
    for (Map.Entry<Path, Path> standIn : standIns.entrySet()) {
      named = named.replace(standIn.getValue().toString(), standIn.getKey().toString());
    }
    return named;
  }

  @Override
  public void close() throws IOException {
    for (Path standIn : standIns.values()) {
      Files.deleteIfExists(standIn);
    }
    if (temporary != null) {
      Files.delete(temporary);
    }
  }
}
