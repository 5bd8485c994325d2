package dev.lockstep.bench.scoreboard;

import dev.lockstep.compiler.schedule.Budget;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Source;
import dev.lockstep.mncore2.MnCore2;
import dev.lockstep.mncore2.emu.Emulator;
import dev.lockstep.mncore2.judge.Judge;
import dev.lockstep.mncore2.judge.Testcase;
import dev.lockstep.mncore2.judge.Verdict;
import dev.lockstep.targets.Device;
import dev.lockstep.targets.Foreknown;
import dev.lockstep.targets.cpu.CpuDevice;
import dev.lockstep.targets.mncore2.MnCore2Compiler;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Compiles every problem in examples/mncore2/problems, judges the programs, and prints their
 * lengths beside the published ones. Arguments pick sets or problems, as {@code mnist} or {@code
 * challenge:4}; {@code --quick} leaves out the default output, and {@code --show} prints programs.
 */
public final class Scoreboard {
  private static final Path PROBLEMS = Path.of("examples/mncore2/problems");
  private static final Path OFFICIAL = Path.of("../shared/data/mncore2-challenge");
  private static final String ROW = "| %-9s | %-3s | %-28s | %5s | %8s | %6s | %7s | %7s | %s%n";

  private final Device cpu;
  private final List<String> options;
  private final Budget budget =
      Budget.effort(Integer.getInteger("effort", Budget.DEFAULT_EFFORT), 0);
  private final Map<String, int[]> totals = new LinkedHashMap<>();
  private int failures;

  private Scoreboard(Device cpu, List<String> options) {
    this.cpu = cpu;
    this.options = options;
  }

  public static void main(String[] args) {
    Locale.setDefault(Locale.ROOT);
    System.exit(run(List.of(args)) ? 0 : 1);
  }

  /** Prints the whole scoreboard, as a section of the benchmarks. */
  public static void measure() {
    if (!run(List.of())) {
      throw new IllegalStateException("a compiled program is wrong");
    }
  }

  private static boolean run(List<String> arguments) {
    List<String> picked = arguments.stream().filter(word -> !word.startsWith("--")).toList();
    try (Device cpu = new CpuDevice()) {
      Scoreboard board = new Scoreboard(cpu, arguments);
      System.out.printf(
          ROW,
          "Set",
          "#",
          "Problem",
          "Lines",
          "Compiler",
          "Record",
          "Default",
          "Seconds",
          "Accepted on |");
      System.out.println("|---|---|---|--:|--:|--:|--:|--:|---|");
      for (Entry entry : entries()) {
        if (picked.isEmpty()
            || picked.contains(entry.set())
            || picked.contains(entry.set() + ":" + entry.id())) {
          board.score(entry);
        }
      }
      board.totals.forEach(
          (set, sums) ->
              System.out.printf(
                  ROW,
                  set,
                  "",
                  "Total of " + sums[0],
                  sums[1],
                  sums[2],
                  sums[3],
                  sums[4],
                  "",
                  "|"));
      return board.failures == 0;
    }
  }

  private static List<Entry> entries() {
    try (Stream<Path> files = Files.list(PROBLEMS)) {
      return files
          .filter(file -> file.toString().endsWith(".problems"))
          .flatMap(file -> ProblemTable.read(file).stream())
          .sorted(
              Comparator.comparing(Entry::set)
                  .thenComparingInt(entry -> entry.id().length())
                  .thenComparing(Entry::id))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void score(Entry entry) {
    try {
      measure(entry);
    } catch (RuntimeException failure) {
      failures++;
      System.out.printf(ROW, entry.set(), entry.id(), entry.name(), "", "", "", "", "", "FAILED |");
      failure.printStackTrace();
    }
  }

  private void measure(Entry entry) {
    Testcase fresh = entry.fresh(cpu, 1);
    Path path = OFFICIAL.resolve(Objects.requireNonNullElse(entry.official(), "none"));
    Testcase official = Files.exists(path) ? Testcase.parse(Source.read(path)) : null;
    long start = System.nanoTime();
    Source contest = compile(entry, official == null ? fresh : official, true);
    double seconds = (System.nanoTime() - start) / 1e9;
    int lines = judge(fresh, contest, false);
    String accepted = "fresh data";
    if (official != null) {
      judge(official, contest, false);
      accepted = "official, " + accepted;
    }
    int careful = 0;
    if (!options.contains("--quick")) {
      Source solution = compile(entry, fresh, false);
      careful = judge(fresh, solution, true);
      List<Diagnostic> warnings = MnCore2.check(solution, fresh).diagnostics();
      if (!warnings.isEmpty()) {
        throw new InputException(warnings);
      }
      accepted += "; strict, dirty";
    }
    List<Integer> published = entry.published().isEmpty() ? List.of(0, 0) : entry.published();
    int[] row = {1, lines, published.get(0), published.get(1), careful};
    int[] sums = totals.computeIfAbsent(entry.set(), _ -> new int[row.length]);
    Arrays.setAll(sums, i -> sums[i] + row[i]);
    System.out.printf(
        ROW,
        entry.set(),
        entry.id(),
        entry.name(),
        lines,
        blankIfZero(row[2]),
        blankIfZero(row[3]),
        blankIfZero(careful),
        "%.1f".formatted(seconds),
        accepted + " |");
  }

  private static Object blankIfZero(int count) {
    return count == 0 ? "" : count;
  }

  private Source compile(Entry entry, Testcase testcase, boolean contest) {
    Foreknown known = new Foreknown(entry.grid(), Map.of());
    String text =
        MnCore2Compiler.compile(entry.program(), entry.kernel(), testcase, known, contest, budget)
            .text();
    if (options.contains("--show")) {
      System.out.print(text);
    }
    return Source.of(entry.name(), text);
  }

  /** Returns the score of a solution that is accepted. */
  private static int judge(Testcase testcase, Source solution, boolean dirty) {
    Emulator.Options machine =
        new Emulator.Options(Runtime.getRuntime().availableProcessors(), true, dirty);
    Verdict verdict =
        new Judge(machine.withNumberedDram(dirty), false, false).judge(testcase, solution);
    if (!verdict.accepted()) {
      throw new IllegalStateException(
          (dirty ? "default output: " : "")
              + verdict.summary()
              + ", first "
              + verdict.mismatches().getFirst());
    }
    return verdict.score();
  }
}
