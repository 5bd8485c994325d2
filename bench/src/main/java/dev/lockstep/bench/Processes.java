package dev.lockstep.bench;

import dev.lockstep.core.OutputFile;
import dev.lockstep.core.Source;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs whole processes, and keeps the files that they work on. */
final class Processes {
  private static final Path WORK = Path.of("bench/target/process");

  /** What a process took, from its start to its exit. */
  record Cost(double seconds, double megabytes) {}

  private Processes() {}

  static double seconds(List<String> command) {
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .redirectError(Path.of(place("errors.txt")).toFile());
    try {
      long start = System.nanoTime();
      if (builder.start().waitFor() != 0) {
        throw new IllegalStateException(
            "failed: " + command + "\n" + Source.read(Path.of(place("errors.txt"))).at(1).text());
      }
      return (System.nanoTime() - start) * 1e-9;
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Returns the median of several runs. It needs GNU time, for the peak of the memory. */
  static Cost cost(List<String> command, int runs) {
    String report = place("peak.txt");
    List<String> watched =
        Stream.concat(Stream.of("/usr/bin/time", "-f", "%M", "-o", report), command.stream())
            .toList();
    double[] seconds = new double[runs];
    double[] megabytes = new double[runs];
    for (int run = 0; run < runs; run++) {
      seconds[run] = seconds(watched);
      megabytes[run] = Long.parseLong(Source.read(Path.of(report)).line(1)) * 1024e-6;
    }
    return new Cost(Stopwatch.median(seconds), Stopwatch.median(megabytes));
  }

  /** Returns the path for a file of this name. */
  static String place(String name) {
    try {
      return Files.createDirectories(WORK).resolve(name).toString();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static String write(String name, String text) {
    OutputFile.write(Path.of(place(name)), out -> out.append(text));
    return place(name);
  }

  /** Joins the lines that are made from the numbers below a count. */
  static String lines(int count, IntFunction<String> line) {
    return IntStream.range(0, count).mapToObj(line).collect(Collectors.joining("\n", "", "\n"));
  }
}
