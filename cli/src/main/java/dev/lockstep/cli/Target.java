package dev.lockstep.cli;

import java.util.Locale;
import java.util.stream.Stream;

/** The machines, and the extensions of their files. */
public enum Target {
  MNCORE2(".vsm .asm"),
  VC4(".qasm .hex .bin");

  private final String extensions;

  Target(String extensions) {
    this.extensions = extensions;
  }

  String spelling() {
    return name().toLowerCase(Locale.ROOT);
  }

  String extensions() {
    return extensions;
  }

  boolean owns(String file) {
    String name = file.toLowerCase(Locale.ROOT);
    return Stream.of(extensions.split(" ")).anyMatch(name::endsWith);
  }
}
