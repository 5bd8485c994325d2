package dev.lockstep.targets.mncore2.opt;

import dev.lockstep.core.Diagnostics;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Source;
import dev.lockstep.mncore2.asm.Assembler;
import dev.lockstep.mncore2.check.HazardChecker;
import dev.lockstep.mncore2.isa.Input;
import dev.lockstep.mncore2.isa.PeFields;
import dev.lockstep.mncore2.isa.PeWord;
import dev.lockstep.mncore2.isa.Program;
import dev.lockstep.mncore2.isa.Step;
import dev.lockstep.mncore2.isa.Unit;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Random programs as people write them: several expressions a line, forwarding, and few nops. */
final class RandomLines {
  /** IN is any input, OUT any destination, and # a small number. */
  private static final List<String> EXPRESSIONS =
      """
      iadd IN IN OUT
      iadd IN IN OUT OUT
      ulsub IN IN OUT $omr1
      sbsl IN IN $omr2/$imr1
      lxor $peid IN OUT
      lpassa IN OUT
      lpassa IN OUT
      lpassa $mreadf OUT
      ipassa/$imr2 IN OUT
      hmax INr IN OUT
      imm i"#" OUT
      immu i"#" $t
      iand $mabid $lr0 $t
      lpassa IN $lmt0v
      lpassa $mt8v OUT
      lpassa $lm0vj1 OUT
      fvfma IN -IN IN OUT $omr2
      fvadd IN IN OUT
      fvmul IN IN OUT
      fvpassa IN OUT
      fvpassa $mauf OUT
      dvpassa $mauf OUT
      dvadd INe IN OUT
      hvfma IN INr IN OUT
      dmwrite IN $ly0
      hmwrite IN $llx2
      dmread $ly0 OUT
      fmread $lx2 OUT
      l1bmd IN $lbi
      l1bmd $lbi OUT
      l1bmd $lbi OUT
      l1bmd+1 IN $lbi
      l1bmd+1 $lbi OUT
      l1bmd IN $lb0
      l1bmrffadd IN $llb16
      l1bmm $llbi $llr0v
      l1bmd $lb0 OUT
      l1bmp $lb# OUT
      l2bmd $lb0 $lc0
      l2bmb $lc0 $lb16
      l2bmi@# $lb0 $lb32
      noforward
      """
          .lines()
          .toList();

  private static final String[] ALONE = {
    "nop", "nop/2", "mvrffadd/n256 $lc0 $d0", "mvb4/n128 $d0 $lc0", "maskrn 2", "mask 0", "mask 0"
  };
  private static final String[] INPUTS = {
    "$lr0v", "$lr0v", "$ls8v", "$ls8v", "$lr16v", "$lls0v", "$lr8", "$llm0v", "$lm16v", "$ln0v",
    "$n3v", "$t", "$aluf", "$aluf", "$mauf", "$mauf", "$lbf"
  };
  private static final String[] OUTPUTS = {
    "$lr0v",
    "$lr0v",
    "$ls8v",
    "$ls8v",
    "$lr16v",
    "$lls0v",
    "$lr8/1000",
    "$lr0v/$imr1",
    "$t",
    "$t/$imr2",
    "$s9v/0110",
    "$llr0v/$llimr2",
    "$lls0v/0100p",
    "$llm0v",
    "$lm16v",
    "$ln0v",
    "$ln8v/$imr1",
    "$n3v",
    "$nowrite",
    "$nowrite"
  };

  private RandomLines() {}

  private static String pick(Random random, String[] choices) {
    return choices[random.nextInt(choices.length)];
  }

  /**
   * Returns lines that the assembler takes but for hazards, and that forward only what there is.
   */
  static String program(Random random, int count) {
    List<String> lines =
        new ArrayList<>(List.of("isub $lm0v $ln0v $omr1", "ssub $lm8v $ln8v $omr2"));
    while (lines.size() < count) {
      lines.add(random.nextInt(8) == 0 ? pick(random, ALONE) : step(random));
      if (!isSound(String.join("\n", lines))) {
        lines.removeLast();
      }
    }
    return String.join("\n", lines) + "\n";
  }

  private static String step(Random random) {
    StringJoiner line = new StringJoiner("; ");
    for (int i = random.nextInt(4); i >= 0; i--) {
      line.add(EXPRESSIONS.get(random.nextInt(EXPRESSIONS.size())));
    }
    return Pattern.compile("IN|OUT")
        .matcher(line.toString().replace("#", Integer.toString(random.nextInt(8))))
        .replaceAll(
            slot ->
                Matcher.quoteReplacement(
                    pick(random, slot.group().equals("IN") ? INPUTS : OUTPUTS)));
  }

  private static boolean isSound(String text) {
    Step before = null;
    try {
      for (Program.Entry entry : withoutHazards(text).entries()) {
        if (entry.statement() instanceof PeWord word && !word.isNop()) {
          Step step = word.decode();
          if (before != null && forwardsNothing(before, word)) {
            return false;
          }
          before = step.flow() == Step.Flow.NORMAL ? step : before;
        }
      }
      return true;
    } catch (InputException _) {
      return false;
    }
  }

  private static boolean forwardsNothing(Step before, PeWord word) {
    Step step = word.decode();
    Predicate<Input> reads =
        input ->
            step.aluReads(input)
                || step.mauReads(input)
                || step.matrixWriteReads(input)
                || (step.sends(input) && word.get(PeFields.L1_MODE) != 0);
    boolean received =
        before.l1() != null && (before.l1().send() == null || before.storesFrom(Unit.L1BM));
    return (reads.test(Input.ALU_FORWARD) && before.alu() == null)
        || (reads.test(Input.MAU_FORWARD) && before.mau() == null)
        || (reads.test(Input.L1BM_FORWARD) && !received);
  }

  static Program withoutHazards(String text) {
    return Assembler.assemble(
        Source.of("random.vsm", text),
        Assembler.Comments.KEEP,
        new Diagnostics(Set.of(HazardChecker.RULE)));
  }
}
