package dev.lockstep.imagine.isa;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.Diagnostics;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Source;
import dev.lockstep.core.Span;
import dev.lockstep.core.Spelling;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the lines of a machine description: a setting's name, a number, and maybe a comment. */
final class DescriptionReader {
  private static final String FORMAT = "format";
  private static final String VERSION = "1";
  private static final String RULE = "description";
  private static final Pattern BLANKS = Pattern.compile("\\h+");

  private final Map<Setting, Integer> values = new EnumMap<>(Setting.class);
  private final Map<Setting, Span> places = new EnumMap<>(Setting.class);
  private boolean hasFormat;

  private DescriptionReader() {}

  static Map<Setting, Integer> read(Source source) {
    DescriptionReader reader = new DescriptionReader();
    Diagnostics mistakes = new Diagnostics();
    for (int line = 1; line <= source.lineCount() && !mistakes.isFull(); line++) {
      String text = BLANKS.matcher(source.line(line).split("#", 2)[0]).replaceAll(" ").strip();
      Diagnostic mistake = text.isEmpty() ? null : reader.line(text, source.at(line));
      if (mistake != null) {
        mistakes.add(mistake);
      }
    }
    if (!reader.hasFormat) {
      mistakes.add(noFormat(Span.ofFile(source.name())));
    }
    mistakes.throwIfAny();
    return reader.values;
  }

  private static Diagnostic noFormat(Span span) {
    return Diagnostic.error(
            span, RULE, "a machine description begins with `format " + VERSION + "`")
        .withFix("`lockstep machine` prints one to start from");
  }

  private @Nullable Diagnostic line(String text, Span span) {
    if (!hasFormat) {
      hasFormat = true;
      if (!text.equals(FORMAT + " " + VERSION)) {
        throw new InputException(noFormat(span));
      }
      return null;
    }
    for (Setting setting : Setting.values()) {
      if ((text + " ").startsWith(setting.key + " ")) {
        return set(setting, text.substring(setting.key.length()).strip(), span);
      }
    }
    String name = text.replaceFirst(" ?[=:]? ?-?[0-9].*", "");
    List<String> keys = Stream.of(Setting.values()).map(Setting::key).toList();
    return Diagnostic.error(span, RULE, "expected a setting and a number, not `" + text + "`")
        .withFix(Spelling.nearest(name, keys).map(key -> "write `" + key + " N`").orElse(null));
  }

  private @Nullable Diagnostic set(Setting setting, String number, Span span) {
    int value = number.matches("[0-9]{1,9}") ? Integer.parseInt(number) : -1;
    if (value < setting.least || value > setting.most) {
      return Diagnostic.error(
          span,
          RULE,
          "`%s` takes a whole number from %s to %s, not `%s`"
              .formatted(setting.key, setting.least, setting.most, number));
    }
    values.put(setting, value);
    Span earlier = places.putIfAbsent(setting, span);
    return earlier == null
        ? null
        : Diagnostic.error(span, RULE, "`" + setting.key + "` is set twice")
            .withNote(earlier, "first here");
  }
}
