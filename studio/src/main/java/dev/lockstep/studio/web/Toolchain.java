package dev.lockstep.studio.web;

import dev.lockstep.core.InputException;
import dev.lockstep.core.Source;
import dev.lockstep.studio.debug.Build;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;

/** Builds programs under options of the command line, whose meaning the studio leaves to it. */
public interface Toolchain {
  /**
   * A text to build.
   *
   * @param finder gives the path of a file that an option names
   */
  record Job(Source source, List<String> options, UnaryOperator<Path> finder) {}

  /**
   * Builds a program.
   *
   * @throws InputException if the text or the options are wrong
   */
  Build build(Job job);

  /** Returns an MN-Core 2 program as {@code opt} writes it. */
  String optimize(Job job);
}
