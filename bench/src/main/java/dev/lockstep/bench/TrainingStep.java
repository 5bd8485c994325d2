package dev.lockstep.bench;

import dev.lockstep.mncore2.emu.Emulator;
import dev.lockstep.mncore2.isa.Precision;
import dev.lockstep.mncore2.isa.Program;
import java.util.stream.Stream;

/**
 * A program with the same count of each opcode, and the same transfer sizes, as the MNIST training
 * step on which other emulators' speeds are published. Where that one works on single words or idle
 * lanes, this one works on long words of dense data.
 */
final class TrainingStep {
  static final int WORDS = 3558;

  /** The original loads, computes and stores about this many times, and so does this. */
  private static final int ROUNDS = 32;

  private static final int VENDOR_WORDS_PER_SECOND = 158;
  private static final int BEST_OPEN_WORDS_PER_SECOND = 691;

  /** A count and a line, in the order of a round. The nops keep the phases apart. */
  private static final String MIX =
      """
      4 mvp/n16384i01 $d0 $lc0@.0
      34 mvp/n256i01 $dL2 $lcL2@.1
      16 mvp/n2048i01 $dL2@1 $pL2@0
      28 mvp/n64i01 $dL2@2 $pL2@0
      4 mvb/n8192i01 $p0@0 $lc0
      5 mvb/n256i01 $pL2@0 $lcL2
      8 mvb/n64i01 $pL2@0 $lcL2
      4 mvb2/n512i01 $dL2 $lcL2
      3 mvb2/n64i01 $dL2 $lcL2
      272 l2bmd $lcL2 $lbL1
      67 l2bmb $lcL2 $lbL1
      96 nop
      13 gmread $ly0 $lsDATAv
      32 l1bmd $lbL1 $lnDATAv
      116 l1bmm $llbL1 $llnWIDEv
      24 l1bmp $lbL1 $lnDATAv
      81 gbfn $lmDATAv $nowrite
      27 gbfn $lmDATAv $nowrite; gmread $ly0 $lsDATAv
      96 gmwrite $lrBLOCKv $lyROW
      32 gmmul $ly $lrBLOCKv $lnDATAv
      16 gmfma $ly $lrBLOCKv $lmDATAv $lnDATAv
      16 dmwrite $lmDATAv $lx0
      16 dmread $lx0 $lsDATAv
      274 fvmul $lmDATAv $lrDATAv $lnDATAv
      164 fvfma -$lmDATAv $lrDATAv $lmDATAv $lsDATAv
      162 fvadd $lmDATAv $lrDATAv $lnDATAv
      76 fvpassa $lmDATAv $lsDATAv
      256 ixor $lmDATAv $lrDATAv $omr1
      256 fpassa $lrDATAv $lnDATAv/$imr1
      96 fmax $lmDATAv $lrDATAv $lsDATAv
      96 msr $lmDATAv $lsDATAv
      64 frsqrt $lmDATAv $nowrite
      33 zero $lnDATAv
      28 imm f"0.5" $t
      18 ipassa $lmDATAv $nowrite
      9 iadd $lmDATAv $lrDATAv $lsDATAv
      8 frelu $lmDATAv $lrDATAv $lnDATAv
      4 ffloor $lmDATAv $lsDATAv
      4 fftoi $lmDATAv $lsDATAv
      4 ilsl $lmDATAv $lrDATAv $lsDATAv
      1 lpassa $subpeid $lsDATAv
      12 l1bmd $lmDATAv $lbL1
      92 l1bmm@0 $llmWIDEv $llbL1
      16 l1bmrffadd $lmDATAv $lbL1
      395 nop
      106 l2bmd $lbL1 $lcL2
      38 l2bm@0 $lbL1 $lcL2
      10 l2bmrffadd $lbL1 $lcL2
      96 nop
      22 mvp/n256i01 $lcL2@.0 $d65536
      3 mvp/n512i01 $lcL2@.0 $d65536
      8 mvp/n2048i01 $lcL2@1.0 $d65536@1
      14 mvp/n64i01 $lcL2@2.0 $d65536@2
      4 mvp/n2048i01 $pL2@0 $d65536@3
      4 mvp/n64i01 $pL2@0 $d65536@3
      6 mvrffadd/n64i01 $lcL2 $d65536
      1 mvrffadd/n8192i01 $lc0 $p16384@0
      """;

  private TrainingStep() {}

  static Program program() {
    StringBuilder text = new StringBuilder();
    for (int round = 0; round < ROUNDS; round++) {
      for (String row : MIX.lines().toList()) {
        int count = Integer.parseInt(row.substring(0, row.indexOf(' ')));
        Template template = new Template(row.substring(row.indexOf(' ') + 1));
        for (int turn = count * round / ROUNDS; turn < count * (round + 1) / ROUNDS; turn++) {
          text.append(template.line(turn)).append(row.contains("i01") ? "nop; wait i01\n" : "");
        }
      }
    }
    return DenseChip.assemble(text);
  }

  static void measure() {
    Program program = program();
    int words = program.peWords() + program.mvWords();
    Emulator oneCore = DenseChip.of(Precision.PSEUDO_SINGLE, 1);
    Emulator twoCores = DenseChip.of(Precision.PSEUDO_SINGLE, 2);
    Emulator neighbour = DenseChip.of(Precision.PSEUDO_SINGLE, 1);
    double[] seconds =
        Stopwatch.medians(
            5,
            () -> oneCore.run(program, _ -> {}),
            () -> twoCores.run(program, _ -> {}),
            () ->
                Stream.of(oneCore, neighbour)
                    .parallel()
                    .forEach(chip -> chip.run(program, _ -> {})));
    double rate = words / seconds[0];
    System.out.printf("%,d words%n", words);
    System.out.printf(
        "one core:  %,.0f words/s; %.0f times the vendor's published rate, %.0f times the best open emulator's%n",
        rate, rate / VENDOR_WORDS_PER_SECOND, rate / BEST_OPEN_WORDS_PER_SECOND);
    System.out.printf(
        "two cores: %,.0f words/s; %.2f times one core%n",
        words / seconds[1], seconds[0] / seconds[1]);
    System.out.printf(
        "two separate runs at once, the most that this machine allows: %.2f times%n",
        2 * seconds[0] / seconds[2]);
  }
}
