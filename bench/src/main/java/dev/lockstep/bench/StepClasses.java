package dev.lockstep.bench;

import static java.util.Objects.requireNonNull;

import dev.lockstep.mncore2.arith.Datapath;
import dev.lockstep.mncore2.arith.FloatFormat;
import dev.lockstep.mncore2.emu.Emulator;
import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.Precision;
import dev.lockstep.mncore2.isa.Program;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Times each class of step on one core, beside a plain copy with the same memory traffic. */
final class StepClasses {
  private static final int STEPS = 32;
  private static final int KIB = 1024;
  private static final int SINGLES_PER_STEP = Chip.L2BS * Chip.PES_PER_L2B * Chip.CYCLES * 2;

  /** The data's type, the KiB read plus those written on the whole chip, and the line. */
  private static final String CLASSES =
      """
      f 256 lpassa $lmDATAv $lnDATAv
      f 384 iadd $lmDATAv $lrDATAv $lnDATAv
      f 384 ladd $lmDATAv $lrDATAv $lnDATAv
      f 384 sadd $lmDATAv $lrDATAv $lnDATAv
      f 384 ilsl $lmDATAv $lrDATAv $lnDATAv
      f 392 ixor $lmDATAv $lrDATAv $lnDATAv $omr1
      f 392 lpassa $lmDATAv $lnDATAv/$imr1
      f 384 fmax $lmDATAv $lrDATAv $lnDATAv
      f 256 fftoi $lmDATAv $lnDATAv
      f 256 msr $lmDATAv $lnDATAv
      f 320 lpassa $lmt0v $lnDATAv
      d 256 dbfn $lmDATAv $lnDATAv
      g 256 gbfn $lmDATAv $lnDATAv
      h 512 hbfe/9 $llmWIDEv $llnWIDEv
      f 384 fvadd $lmDATAv $lrDATAv $lnDATAv
      f 384 fvmul $lmDATAv $lrDATAv $lnDATAv
      f 512 fvfma $lmDATAv $lrDATAv $lsDATAv $lnDATAv
      d 384 dvadd $lmDATAv $lrDATAv $lnDATAv
      d 512 dvfmau $lmDATAv $lrDATAv $lsDATAv $lnDATAv
      h 640 hvfma $lmDATAv $lrDATAv $lsDATAve $llnWIDEv
      h 512 hvfmar $lmDATAv $lrDATAv $lsDATAve $lnDATAv
      g 256 gmwrite $lrBLOCKv $lxROW
      g 256 gmread $lyROW $lnDATAv
      h 512 hmread $llyROW $llnWIDEv
      d 512 dmfmau $ly $lrBLOCKv $lmDATAv $lnDATAv
      f 512 fmfma $ly $lrBLOCKv $lmDATAv $lnDATAv
      g 512 gmmul $ly $lrBLOCKv $lnDATAv
      g 640 gmfma $ly $lrBLOCKv $lmDATAv $lnDATAv
      h 1024 hmfma $ly $lrBLOCKv $lmDATAve $llnWIDEv
      f 130 l1bmp $lbL1 $lnDATAv
      f 136 l1bmm $lbL1 $lnDATAv
      f 160 l1bmm4 $lbL1 $lnDATAv
      f 256 l1bmd $lbL1 $lnDATAv
      f 16 l1bmm@3 $lmDATAv $lb4096
      f 64 l1bmm4@3 $lmDATAv $lb4096
      f 256 l1bmd $lmDATAv $lb4096
      f 136 l1bmriiadd $lmDATAv $lb4096
      f 136 l1bmrfmax $lmDATAv $lb4096
      f 136 l1bmrffadd $lmDATAv $lb4096
      d 136 l1bmrdfadd $lmDATAv $lb4096
      h 136 l1bmrhfadd $lmDATAv $lb4096
      f 160 l1bmr4ffadd $lmDATAv $lb4096
      f 36 l2bmb $lcL2 $lb4096
      f 48 l2bmb2 $lcL2 $lb4096
      f 32 l2bmd $lcL2 $lb4096
      f 32 l2bmd $lbL1 $lc16384
      f 8 l2bm@3 $lbL1 $lc16384
      f 36 l2bmrffadd $lbL1 $lc16384
      f 48 l2bmr2ffadd $lbL1 $lc16384
      f 256 mvp/n4096 $dL2 $lc16384@.0
      f 288 mvb/n4096 $pL2@0 $lc16384
      f 320 mvb4/n4096 $dL2 $lc16384
      f 512 mvd/n4096 $lcL2 $p32768@0
      f 288 mvrffadd/n4096 $lcL2 $d65536
      f 384 mvr2iiadd/n4096 $lcL2 $d65536
      """;

  /** Gives GRF1 data, the mask flags that are on in half the lanes, and T scattered indices. */
  private static final String PREPARATION =
      "frelu $lm0v $lm0v $omr1\nimm i\"62\" $nowrite\niand $lm8v $aluf $t\n"
          + IntStream.range(0, DenseChip.DATA_WORDS / 8)
              .mapToObj(new Template("msl $lmDATAv $lsDATAv")::line)
              .collect(Collectors.joining());

  private StepClasses() {}

  static void measure() {
    Map<Character, Emulator> chips = new HashMap<>();
    for (Precision precision : Precision.ALL) {
      chips.put(precision.floatLetter(), DenseChip.of(precision, 1));
    }
    String only = System.getProperty("only", "");
    System.out.printf("| Step | Time (us) | Copy (us) | Ratio |%n|---|--:|--:|--:|%n");
    for (String row : CLASSES.lines().filter(Pattern.compile(only).asPredicate()).toList()) {
      String[] parts = row.split(" ", 3);
      Runnable steps = steps(requireNonNull(chips.get(row.charAt(0))), parts[2]);
      double[] seconds = Stopwatch.medians(0.6, steps, copies(Integer.parseInt(parts[1]) * KIB));
      System.out.printf(
          "| `%s` | %.1f | %.1f | %.1f |%n",
          new Template(parts[2]).line(0).strip(),
          micros(seconds[0]),
          micros(seconds[1]),
          seconds[0] / seconds[1]);
    }
    Runnable fma =
        steps(requireNonNull(chips.get('f')), "fvfma $lmDATAv $lrDATAv $lsDATAv $lnDATAv");
    double[] seconds = Stopwatch.medians(1, fma, scalarFmas());
    System.out.printf(
        "%nfvfma takes %.1f us, and a scalar loop over the lane method %.1f us: %.2f of it%n",
        micros(seconds[0]), micros(seconds[1]), seconds[0] / seconds[1]);
  }

  private static double micros(double seconds) {
    return seconds / STEPS * 1e6;
  }

  private static Runnable steps(Emulator chip, String line) {
    chip.run(DenseChip.assemble(PREPARATION), _ -> {});
    Program program =
        DenseChip.assemble(
            IntStream.range(0, STEPS)
                .mapToObj(new Template(line)::line)
                .collect(Collectors.joining()));
    return () -> chip.run(program, _ -> {});
  }

  /** Each copy reads half the traffic and writes the other half, over 16 places as the steps do. */
  private static Runnable copies(int traffic) {
    int bytes = traffic / 2;
    int places = DenseChip.DATA_WORDS / 8;
    byte[] from = new byte[places * bytes];
    byte[] to = new byte[places * bytes];
    return () -> {
      for (int step = 0; step < STEPS; step++) {
        System.arraycopy(from, step % places * bytes, to, step % places * bytes, bytes);
      }
    };
  }

  private static Runnable scalarFmas() {
    Random random = new Random(2);
    int[][] rows = new int[4][];
    Arrays.setAll(
        rows,
        _ ->
            Arrays.stream(DenseChip.normal(random, FloatFormat.SINGLE, SINGLES_PER_STEP))
                .mapToInt(x -> (int) x)
                .toArray());
    return () -> {
      for (int step = 0; step < STEPS; step++) {
        scalarFma(rows[0], rows[1], rows[2], rows[3]);
      }
    };
  }

  private static void scalarFma(int[] a, int[] b, int[] c, int[] z) {
    for (int i = 0; i < z.length; i++) {
      z[i] = (int) Datapath.VECTOR_SINGLE.fma(a[i], b[i], c[i], FloatFormat.SINGLE);
    }
  }
}
