package dev.lockstep.studio.debug;

import dev.lockstep.core.Scalar;
import dev.lockstep.core.Traceable;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How a kind of machine is shown.
 *
 * @param stride how many of its steps take a few milliseconds at most
 * @param formats the first is the usual one
 * @param actor says who runs the next step, if there is a choice
 */
public record Display(
    String name,
    int stride,
    List<Sheet> sheets,
    List<Format> formats,
    Function<Traceable, Optional<Actor>> actor) {
  /** One of the units that take turns. */
  public record Actor(int unit, String name) {}

  Sheet sheet(String space) {
    return sheets.stream().filter(sheet -> sheet.space().equals(space)).findFirst().orElseThrow();
  }

  Format format(String name) {
    return formats.stream().filter(format -> format.name().equals(name)).findFirst().orElseThrow();
  }

  /** Returns the machine's form of a type, or failing that another format. */
  public Format format(@Nullable Scalar type, Format otherwise) {
    return formats.stream()
        .filter(format -> type != null && format.type() == type)
        .findFirst()
        .orElse(otherwise);
  }
}
