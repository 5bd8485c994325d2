package dev.lockstep.vc4.asm;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.Fence;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Resources;
import dev.lockstep.core.Source;
import dev.lockstep.core.Span;
import java.io.File;
import java.util.ArrayList;
import java.util.List;

/**
 * Finds included files.
 *
 * @param prefixes directories, or as in vc4asm any text to put before a file's name
 */
public record Includes(List<String> prefixes) {
  private static final String STANDARD_NAME = "vc4.qinc";

  /** Lockstep's own {@code vc4.qinc}. */
  public static final Source STANDARD =
      Source.of("<" + STANDARD_NAME + ">", Resources.text(Includes.class, STANDARD_NAME));

  /** Reads a file that is named on the command line, searching the prefixes first. */
  public Source find(String name) {
    return find(name, true, Span.ofFile(name));
  }

  /** Reads a file from beside the one that includes it, or through the prefixes. */
  Source find(String name, boolean prefixesFirst, Span use) {
    List<File> places = new ArrayList<>();
    for (String prefix : prefixes) {
      places.add(new File(prefix.concat(name)));
      places.add(new File(prefix, name));
    }
    File given = new File(name);
    boolean relative = use.line() > 0 && !given.isAbsolute();
    File beside = relative ? new File(new File(use.file()).getParentFile(), name) : given;
    places.add(prefixesFirst ? places.size() : 0, beside);
    places.add(given);
    for (File place : places) {
      if (place.isFile() && Fence.hasFile(place.toPath())) {
        return Source.read(place.toPath());
      }
    }
    if (given.getName().equals(STANDARD_NAME)) {
      return STANDARD;
    }
    throw new InputException(
        Diagnostic.error(use, "file", "cannot find `" + name + "`")
            .withFix("name its directory with -I"));
  }
}
