package dev.lockstep.cli;

import dev.lockstep.targets.Targets;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The kinds of file, by their extensions, and the names that {@code --target} has for each. */
public enum Target {
  MNCORE2(".vsm .asm", "mncore2"),
  VC4(".qasm .hex .bin", "vc4"),
  IMAGINE(".uc", "imagine"),
  /** OpenCL C, for which {@code --target} picks a device and not a command. */
  KERNEL(".cl", "cpu opencl"),
  /** For the commands that serve every kind. */
  ANY("", "");

  private final String extensions;
  private final String spellings;

  Target(String extensions, String spellings) {
    this.spellings = spellings;
    this.extensions = extensions;
  }

  /** Returns the values of {@code --target} that a file of this kind can go with. */
  List<String> allSpellings() {
    return this == KERNEL ? Targets.spellings() : List.of(spellings());
  }

  /** Returns those that pick this kind for a file whose extension does not tell. */
  public String[] spellings() {
    return spellings.split(" ");
  }

  String extensions() {
    return extensions;
  }

  boolean owns(String file) {
    String name = file.toLowerCase(Locale.ROOT);
    return Stream.of(extensions.split(" ")).anyMatch(name::endsWith);
  }
}
