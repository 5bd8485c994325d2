package dev.lockstep.bench;

import dev.lockstep.vc4.VideoCore4;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Times the VideoCore IV assembler, warm and as a whole process. The variable {@code VC4ASM} can
 * name the real vc4asm to time beside it, and {@code QASM} more sources, with colons between them.
 */
final class QpuAssembly {
  private static final int RUNS = 11;

  private static final String MACROS =
      """
      .macro butterfly, i
        fadd r0, ra0 + i % 16, r1; fmul r2, rb0 + i % 16, r3
        mov vw_setup, vpm_setup(1, 1, v32(16 * (i & 3), i & 15))
        fsub.ifnz ra16 + i % 16, r0, r2; mov r1, r2 << 1 + i % 8
        brr.anynz -, r:1f
      :1
      .endm
      .rep i, 5000
        butterfly i
      .endr
      """;

  private QpuAssembly() {}

  static void measure() {
    List<String> sources =
        new ArrayList<>(List.of(System.getenv().getOrDefault("QASM", "").split(":")));
    sources.remove("");
    sources.add(Processes.write("macros.qasm", MACROS));
    sources.add(
        Processes.write(
            "lines.qasm",
            IntStream.range(0, 200_000)
                .mapToObj(i -> "add ra%d, r1, %d; fmul r1, r2, r3\n".formatted(i % 32, i % 15))
                .collect(Collectors.joining())));
    System.out.println(
        "| Source | Words | Warm (ms) | Process (ms) | vc4asm (ms) | Warm / vc4asm | Process / vc4asm |");
    System.out.println("|---|--:|--:|--:|--:|--:|--:|");
    sources.forEach(QpuAssembly::report);
  }

  private static void report(String source) {
    Path file = Path.of(source);
    String output = Processes.place("words.bin");
    String peer = System.getenv("VC4ASM");
    double[] ours = new double[RUNS];
    double[] theirs = new double[RUNS];
    for (int run = 0; run < RUNS; run++) {
      ours[run] = Processes.seconds(List.of("./lockstep", "asm", source, "-o", output));
      theirs[run] =
          peer == null
              ? Double.NaN
              : Processes.seconds(List.of(peer, "-o", output, "-i", "vc4.qinc", source));
    }
    double warm = 1e3 * Stopwatch.medians(2, () -> VideoCore4.read(file))[0];
    double process = 1e3 * Stopwatch.median(ours);
    double other = 1e3 * Stopwatch.median(theirs);
    System.out.printf(
        "| %s | %,d | %.2f | %.0f | %.1f | %.2f | %.1f |%n",
        file.getFileName(),
        VideoCore4.read(file).words().length,
        warm,
        process,
        other,
        warm / other,
        process / other);
  }
}
