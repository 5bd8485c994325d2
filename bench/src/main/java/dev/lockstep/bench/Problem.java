package dev.lockstep.bench;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A testcase and a solution that it accepts. */
record Problem(String name, Path testcase, Path solution) {
  private static final Path EXAMPLES = Path.of("examples/mncore2");
  private static final Path SHARED = Path.of("../shared");

  /** Returns our example and, where the shared folder is present, two contest problems. */
  static List<Problem> all() {
    Path sample = SHARED.resolve("samples/hsv2rgb");
    return Stream.of(
            new Problem(
                "saxpy",
                EXAMPLES.resolve("saxpy/testcase.vsm"),
                EXAMPLES.resolve("saxpy/solution.vsm")),
            new Problem(
                "HSV to RGB", sample.resolve("testcase.vsm"), sample.resolve("solution.vsm")),
            new Problem(
                "problem 23",
                SHARED.resolve("data/mncore2-challenge/23-fizzbuzz-pe.vsm"),
                EXAMPLES.resolve("fizzbuzz-pe.vsm")))
        .filter(problem -> Files.exists(problem.testcase()))
        .toList();
  }
}
