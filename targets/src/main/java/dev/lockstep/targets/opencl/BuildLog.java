package dev.lockstep.targets.opencl;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Source;
import dev.lockstep.core.Span;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns the log of a failed build into errors at the user's lines. */
final class BuildLog {
  /** What the driver is told to call the source, whose own name might need quoting. */
  static final String MAIN_FILE = "<kernel>";

  /** Clang writes {@code FILE:1:2: error: TEXT}, and PoCL {@code error: FILE:1:2: TEXT}. */
  private static final Pattern ERROR =
      Pattern.compile(
          "(?:error: |(?=.*: (?:fatal )?error: ))(?<file>.+?):(?<line>\\d{1,9}):(?<column>\\d{1,9})"
              + "(?: <Spelling=.*?\\d>)?: (?:(?:fatal )?error: )?(?<text>.*)");

  private static final String PREFIX = "the driver rejects this: ";

  private BuildLog() {}

  static InputException errors(String log, Source source) {
    List<Diagnostic> errors = new ArrayList<>();
    for (String line : log.lines().toList()) {
      Matcher error = ERROR.matcher(line);
      if (error.matches()) {
        errors.add(Diagnostic.error(place(error, source), "opencl", PREFIX + error.group("text")));
      }
    }
    if (errors.isEmpty()) {
      Span file = Span.ofFile(source.name());
      Diagnostic whole = Diagnostic.error(file, "opencl", "the driver cannot build this file");
      for (String line : log.lines().toList()) {
        whole = whole.withNote(file, line);
      }
      errors.add(whole);
    }
    return new InputException(errors);
  }

  private static Span place(Matcher error, Source main) {
    String name = error.group("file");
    boolean isHeader = !name.equals(MAIN_FILE) && Files.isRegularFile(Path.of(name));
    Source source = isHeader ? Source.read(Path.of(name)) : main;
    int line = Integer.parseInt(error.group("line"));
    if (!(isHeader || name.equals(MAIN_FILE)) || line < 1 || line > source.lineCount()) {
      return Span.ofFile(main.name());
    }
    int start =
        Math.clamp(Integer.parseInt(error.group("column")) - 1L, 0, source.line(line).length());
    return source.at(line, start, start + 1);
  }
}
