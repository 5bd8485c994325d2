package dev.lockstep.bench;

import dev.lockstep.mncore2.isa.Memory;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Times the launcher from start to exit, beside an empty Java program, and finds its peak memory.
 */
public final class WholeProcess {
  private static final List<Template> LONG_PROGRAM =
      Stream.of(
              "iadd $peid $lrDATAv $lnDATAv",
              "fvfma $lmDATAv $aluf $lrDATAv $lsDATAv",
              "l1bmd $mauf $lbL1; imm i\"L2\" $t")
          .map(Template::new)
          .toList();

  private WholeProcess() {}

  /** The empty program. */
  public static void main(String[] args) {}

  static void measure() {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    List<String> empty = List.of(java, "-cp", "bench/target/classes", WholeProcess.class.getName());
    System.out.printf(
        "| Run | Time (ms) | Times an empty program | Peak memory (MB) |%n|---|--:|--:|--:|%n");
    for (Problem problem : Problem.all()) {
      report(
          "judge " + problem.name(),
          21,
          empty,
          "judge",
          problem.testcase().toString(),
          problem.solution().toString());
    }
    report("run, all PE memory dense", 5, empty, "run", Processes.write("dense.vsm", dense()));
    String distinct = Processes.write("distinct.vsm", ToolRates.distinctLines(100_000));
    for (String command : List.of("assemble3", "check")) {
      report(command + ", 100,000 distinct lines", 5, empty, command, distinct);
    }
    report(
        "run saxpy.cl",
        11,
        empty,
        "run examples/kernels/saxpy.cl --global 8 --arg a=2 --arg x=examples/kernels/ramp.csv --arg y=zeros:8 --save y=bench/target/y.npy"
            .split(" "));
    report(
        "run mandelbrot.cl, 2048 x 2048",
        3,
        empty,
        "run examples/kernels/mandelbrot.cl --global 2048,2048 --arg window=-2,-1,3,2 --arg steps=zeros:2048x2048 --save steps=bench/target/steps.npy"
            .split(" "));
    for (int lines : new int[] {250_000, 500_000, 1_000_000}) {
      String text =
          IntStream.range(0, lines)
              .mapToObj(line -> LONG_PROGRAM.get(line % LONG_PROGRAM.size()).line(line))
              .collect(Collectors.joining());
      report("run, %,d lines".formatted(lines), 3, empty, "run", Processes.write("long.vsm", text));
    }
  }

  /** Gives every word of LM0, LM1 and both register files its own value in each PE, four times. */
  private static String dense() {
    StringBuilder text =
        new StringBuilder("imm i\"6\" $t\nipassa $l2bid $nowrite\nilsl $aluf $t $nowrite\n")
            .append(
                "ior $l1bid $aluf $nowrite\nilsl $aluf $t $nowrite\niadd $peid $aluf $nowrite\n");
    for (int pass = 0; pass < 4; pass++) {
      for (Memory memory : List.of(Memory.LM0, Memory.LM1, Memory.GRF0, Memory.GRF1)) {
        for (int address = 0; address < memory.size(); address += 8) {
          text.append("iinc $aluf $l").append(memory.letters()).append(address).append("v\n");
        }
      }
    }
    return text.toString();
  }

  private static void report(String name, int runs, List<String> empty, String... arguments) {
    List<String> command = Stream.concat(Stream.of("./lockstep"), Stream.of(arguments)).toList();
    double[] ours = new double[runs];
    double[] baseline = new double[runs];
    for (int run = 0; run < runs; run++) {
      baseline[run] = Processes.seconds(empty);
      ours[run] = Processes.seconds(command);
    }
    double median = Stopwatch.median(ours);
    System.out.printf(
        "| %s | %,.0f | %.1f | %.0f |%n",
        name,
        median * 1e3,
        median / Stopwatch.median(baseline),
        Processes.cost(command, 1).megabytes());
  }
}
