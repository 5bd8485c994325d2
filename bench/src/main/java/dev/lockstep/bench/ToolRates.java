package dev.lockstep.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lockstep.core.Source;
import dev.lockstep.mncore2.MnCore2;
import dev.lockstep.mncore2.asm.Disassembler;
import dev.lockstep.mncore2.isa.InstructionMode;
import dev.lockstep.mncore2.isa.Program;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/** Times the assembler, the disassembler and the checker on one warm core, and {@code --watch}. */
final class ToolRates {
  private static final int LINES = 100_000;
  private static final int SAVES = 21;
  private static final Path WORK = Path.of("bench/target/watch");

  private ToolRates() {}

  /** Makes a program with no two lines alike and one to three instructions on each. */
  static String distinctLines(int count) {
    Random random = new Random(1);
    Set<String> lines = new LinkedHashSet<>();
    while (lines.size() < count) {
      String form =
          switch (lines.size() % 3) {
            case 0 -> "iadd $lm%2$dv $lr%1$dv $ln%3$dv";
            case 1 -> "fvfma $lm%2$dv $aluf $lr%1$dv $ls%4$dv; ixor $lr%1$dv $t $omr1";
            default ->
                "fvadd $mauf $lr%1$dv $ln%3$dv/$imr1; imm i\"%2$d\" $ls%4$dv; l1bmd $mauf $lb%5$d";
          };
      lines.add(
          form.formatted(
              2 * random.nextInt(256),
              2 * random.nextInt(2048),
              2 * random.nextInt(2048),
              2 * random.nextInt(256),
              64 * random.nextInt(128)));
    }
    return String.join("\n", lines);
  }

  static void measure() {
    String text = distinctLines(LINES);
    Program program = MnCore2.assemble(text);
    Map<String, Runnable> tasks = new LinkedHashMap<>();
    tasks.put("assemble", () -> MnCore2.assemble(text));
    for (InstructionMode mode : InstructionMode.values()) {
      tasks.put(
          "assemble and write, " + mode.spelling(), () -> write(MnCore2.assemble(text), mode));
    }
    tasks.put("disassemble", () -> Disassembler.disassemble(program));
    tasks.put("assemble and check", () -> MnCore2.check(Source.of("generated", text)));
    double[] seconds = Stopwatch.medians(4, tasks.values().toArray(Runnable[]::new));
    System.out.printf("| Task | Lines a second |%n|---|--:|%n");
    int index = 0;
    for (String name : tasks.keySet()) {
      System.out.printf("| %s | %,.0f |%n", name, LINES / seconds[index++]);
    }
    System.out.printf("%n| Watching | Median (ms) | Worst (ms) |%n|---|--:|--:|%n");
    for (Problem problem : Problem.all()) {
      try {
        double[] delays = watch(problem);
        System.out.printf(
            "| %s | %.0f | %.0f |%n",
            problem.name(), Stopwatch.median(delays), Arrays.stream(delays).max().orElseThrow());
      } catch (IOException | InterruptedException e) {
        throw new IllegalStateException(e);
      }
    }
  }

  private static void write(Program program, InstructionMode mode) {
    try (Writer out =
        new BufferedWriter(new OutputStreamWriter(OutputStream.nullOutputStream(), UTF_8))) {
      program.writeAsm(mode, out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the milliseconds from each save, the first included, to its verdict. */
  private static double[] watch(Problem problem) throws IOException, InterruptedException {
    String text = Files.readString(problem.solution());
    Path solution = Files.writeString(Files.createDirectories(WORK).resolve("solution.vsm"), text);
    Process process =
        new ProcessBuilder(
                "./lockstep",
                "judge",
                "--watch",
                problem.testcase().toString(),
                solution.toString())
            .start();
    try (BufferedReader verdicts = process.inputReader(UTF_8)) {
      verdicts.readLine();
      double[] delays = new double[SAVES];
      for (int save = 0; save < SAVES; save++) {
        Thread.sleep(100 + save);
        long start = System.nanoTime();
        Files.writeString(solution, text + "\n# " + save);
        if (!String.valueOf(verdicts.readLine()).startsWith("ACCEPTED")) {
          throw new IllegalStateException(problem.name() + " is not accepted");
        }
        delays[save] = (System.nanoTime() - start) * 1e-6;
      }
      return delays;
    } finally {
      process.destroy();
    }
  }
}
