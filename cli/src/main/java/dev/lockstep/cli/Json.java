package dev.lockstep.cli;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.Span;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;

/** A JSON object whose values are strings, numbers, booleans, null, lists and other objects. */
public final class Json {
  private final Map<String, @Nullable Object> members = new LinkedHashMap<>();

  public Json with(String name, @Nullable Object value) {
    members.put(name, value);
    return this;
  }

  /** Adds the member {@code diagnostics}. */
  public Json with(List<Diagnostic> diagnostics) {
    return with("diagnostics", diagnostics.stream().map(Json::of).toList());
  }

  public static Json of(Span span) {
    return new Json()
        .with("file", span.file())
        .with("line", span.line())
        .with("column", span.start() + 1);
  }

  private static Json of(Diagnostic diagnostic) {
    return of(diagnostic.span())
        .with("severity", diagnostic.severity().name().toLowerCase(Locale.ROOT))
        .with("rule", diagnostic.rule())
        .with("message", diagnostic.message())
        .with(
            "notes",
            diagnostic.notes().stream()
                .map(note -> of(note.span()).with("message", note.message()))
                .toList())
        .with("fix", diagnostic.fix());
  }

  /** Writes the object as one line. */
  public void print(PrintWriter out) {
    StringWriter text = new StringWriter();
    try (JsonGenerator generator =
        new JsonFactory().createGenerator(ObjectWriteContext.empty(), text)) {
      write(generator, this);
    }
    out.append(text.getBuffer()).append('\n');
  }

  private static void write(JsonGenerator out, @Nullable Object value) {
    switch (value) {
      case null -> out.writeNull();
      case Boolean truth -> out.writeBoolean(truth);
      case Double number -> out.writeNumber(number);
      case Number whole -> out.writeNumber(whole.toString());
      case List<?> items -> {
        out.writeStartArray();
        items.forEach(item -> write(out, item));
        out.writeEndArray();
      }
      case Json object -> {
        out.writeStartObject();
        object.members.forEach((name, member) -> write(out.writeName(name), member));
        out.writeEndObject();
      }
      default -> out.writeString(value.toString());
    }
  }
}
