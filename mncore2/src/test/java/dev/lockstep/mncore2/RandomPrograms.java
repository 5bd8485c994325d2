package dev.lockstep.mncore2;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.core.InputException;
import dev.lockstep.mncore2.arith.FloatFormat;
import java.util.List;
import java.util.Random;
import java.util.function.LongUnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Generates programs that use every unit, in the notation of {@link Programs}. */
public final class RandomPrograms {
  /** In these, IN is any input, OUT any destination and # a small number. */
  private static final List<String> LINES =
      """
      iadd IN IN OUT
      ulsub IN IN OUT $omr1
      sbsl IN IN OUT $omr2/$imr1
      fmax IN IN OUT $omr1
      lxor $peid IN OUT
      iadd $l1bid IN OUT
      iadd $l2bid IN OUT
      msr IN OUT
      hbfe/7 IN OUT
      lpassa/$imr1 IN $llr16v
      imm i"#" $t
      iand $mabid $lr0 $t
      lpassa IN $lmt0v
      lpassa $mt8v OUT
      fvfma IN -IN IN OUT $omr2
      fvadd IN IN OUT
      dvfmau IN IN IN OUT
      hvfmar IN IN IN OUT
      gbfn IN $nowrite|gmwrite $aluf $lx4|gbfn IN $nowrite|gmfma $lx $aluf IN OUT
      dmwrite IN $ly0|hmread $lly2 OUT
      l1bmd+# IN $lbi|nop|l1bmd+# $lbi OUT
      l1bmd IN $lb0
      l1bmm4@# IN $llb32
      l1bmrffadd IN $lb16
      l1bmr4hmax IN $lb0
      l1bmd $lb0 OUT
      l1bmm $lb8 OUT
      l1bmp $lb# OUT
      l2bmd $lb0 $lc0
      l2bmrffadd $lb0 $lc64
      l2bmb $lc0 $lb16
      l2bmd@#/1 $lc0 $lb8
      l2bmi@# $lb0 $lb32
      mvrffadd/n256 $lc0 $d0
      mvb4/n128 $d0 $lc64
      """
          .lines()
          .toList();

  private static final String[] INPUTS = {"$lr0v", "$ls8v", "$llm0v", "$n3v", "$t"};
  private static final String[] OUTPUTS = {
    "$lr0v", "$lls0v", "$lr8/$imr1", "$t/$imr2", "$s9v/0110", "$llr0v/$llimr2", "$llm0v", "$n3v"
  };
  private static final String[] SELECTORS = {
    "", "", "p1", "m3", "m2p0", "n0b5", "n1c1", "n3c0b7m15p3"
  };
  private static final String DUMP =
      "d get $llr0 6|d get $lls0n3 4|d get $llm0n1 4|d get $ln2n0 3|d get $llt 1|d get $lb0 64|d get $d0 64";

  private RandomPrograms() {}

  private static String pick(Random random, String[] choices) {
    return choices[random.nextInt(choices.length)];
  }

  /** Returns a program that sets corner values, computes, and dumps what it may have changed. */
  public static String withData(Random random) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < 16; i++) {
      LongUnaryOperator data =
          _ ->
              (CornerFloats.any(random, FloatFormat.SINGLE) << 32)
                  | (CornerFloats.any(random, FloatFormat.SINGLE) & 0xffffffffL);
      String selector = SELECTORS[random.nextInt(i < 15 ? 6 : SELECTORS.length)];
      text.append(
          "d set $l%c0%s 8 %s|"
              .formatted("rsmn".charAt(i % 4), i < 4 ? "" : selector, Programs.payload(8, data)));
    }
    return text + lines(random, 80) + DUMP;
  }

  /** Returns legal lines, with enough nops after each for any hazard. */
  public static String lines(Random random, int count) {
    StringBuilder text = new StringBuilder();
    for (int lines = 0; lines < count; ) {
      String line =
          LINES.get(random.nextInt(LINES.size())).replace("#", Integer.toString(random.nextInt(8)));
      line =
          Pattern.compile("IN|OUT")
              .matcher(line)
              .replaceAll(
                  slot ->
                      Matcher.quoteReplacement(
                          pick(random, slot.group().equals("IN") ? INPUTS : OUTPUTS)));
      try {
        Programs.assemble(line);
        text.append(line).append("|nop/3|");
        lines++;
      } catch (InputException clash) {
        assertThat(clash.diagnostics().getFirst().rule()).isIn("co-issue", "hazard");
      }
    }
    return text.toString();
  }
}
