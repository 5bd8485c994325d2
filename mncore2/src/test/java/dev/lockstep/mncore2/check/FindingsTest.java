package dev.lockstep.mncore2.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.Source;
import dev.lockstep.mncore2.MnCore2;
import dev.lockstep.mncore2.Programs;
import dev.lockstep.mncore2.RandomPrograms;
import dev.lockstep.mncore2.emu.Emulator;
import dev.lockstep.mncore2.isa.InstructionMode;
import dev.lockstep.mncore2.judge.Testcase;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FindingsTest {
  /** Right on the hardware too: it takes DRAM down to the PEs, adds, and brings the sums back. */
  private static final String RIGHT =
      """
      mvb/n64i01 $d0 $lc0
      nop; wait i01
      l2bmb $lc0 $lb0
      imm i"1" $t
      nop
      l1bmm $lb0 $lr0v
      iadd $lbf $t $nowrite
      l1bmm@0 $aluf $lb0
      iadd $lr0v $t $ln0v
      nop/2
      l2bm@0 $lb0 $lc64
      nop
      mvp/n64i02 $lc64@.0 $d64
      nop; wait i02
      """;

  private static final Testcase TESTCASE =
      Testcase.parse(
          Programs.source(
              "r 0 000000000 010 "
                  + Programs.payload(16, i -> i)
                  + "|"
                  + Testcase.SOLUTION_MARKER
                  + "|d getd $d64n0 1 # expect=[1] / Long @[0]|d getd $ln0n0c0b0m0p0 1 # expect=[1] / Long @[1]"));

  private static Findings check(String text) {
    return MnCore2.check(Programs.source(text), null);
  }

  private static String summary(Findings findings) {
    return findings.diagnostics().stream()
        .map(
            warning ->
                (warning.span().text().contains("expect=") ? "output" : warning.span().line())
                    + " "
                    + warning.rule())
        .collect(Collectors.joining(", "));
  }

  @Test
  void aRightProgramGetsNoWarning() {
    assertThat(check(RIGHT).diagnostics()).isEmpty();
    assertThat(MnCore2.check(Programs.source(RIGHT), TESTCASE).diagnostics()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '=',
      textBlock =
          """
          iadd $lr0v $t $ln0v = iadd $lr8v $t $ln0v             = 6 never-used, 9 never-written
          imm i"1" $t         = imm i"1" $t $ls0                = 4 never-used
          imm i"1" $t         = imm i"1" $t; fvpassa $ls0 $nowrite = 4 never-used
          $t $ln0v            = $t $ln0v/$imr1                  = 9 never-written, output never-written
          $t $ln0v            = $t $ln0v/0111                   = 6 never-used, 9 never-used, output never-written
          mvb/n64i01 $d0      = mvb/n64i01 $d64                 = 1 never-written
          nop; wait i01       = nop                             = 3 read-before-wait
          nop; wait i02       = nop                             = output read-before-wait
          nop; wait i02       = l2bm@0 $lb0 $lc64|nop; wait i02 = 14 never-used, 14 write-before-wait
          nop; wait i02       = nop; wait i03                   = 14 wait, output read-before-wait
          """)
  void eachPlantedFaultIsFound(String right, String wrong, String warnings) {
    Source solution = Source.of("solution", RIGHT.replace(right, wrong).replace('|', '\n'));
    assertThat(summary(MnCore2.check(solution, TESTCASE))).isEqualTo(warnings);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '=',
      textBlock =
          """
          zero $ln0|zero $ln0                                         = 1 never-used
          zero $ln0|zero $ln0/1000|zero $lr0 $omr1|zero $ln2/$imr1    = 1 never-used, 3 never-used
          zero $ln0 $omr1|zero $ln0/$imr1                             =
          zero $omr1|zero $lr0/$imr1|nop/2|lpassa $lr0 $ln0           = 4 never-written
          zero $omr1|zero $lr0/$imr1|zero $lr0/$imr1|nop/2|lpassa $lr0 $ln0 =
          zero $r1|nop/2|ipassa $lr0 $n0                              = 1 never-used, 3 never-written
          zero $r1|nop/2|llsl $peid $lr0 $ln0                         =
          ixor $lr0 $lr0 $ln0                                         =
          zero $lm64 $t|nop/2|lpassa $lmt0 $ln0                       =
          zero $t|nop/2|lpassa $lmt0 $ln0                             = 3 never-written
          zero $nowrite|dmwrite $aluf $lx0|dmmulu $lx $aluf $ln0|zero $nowrite|fmmul $lx $aluf $ln8 = 5 never-written
          zero $nowrite|l1bmd $aluf $lbi|nop|l1bmd $lbi $ln0          =
          zero $nowrite|iinc $aluf $ln8; noforward|lpassa $aluf $ln0  =
          mvp/n64 $p0@0 $lc0@0.0|mvp/n64 $p0@0 $lc0@0.1               =
          mvp/n64 $p0@0 $d0@0|mvp/n64 $d0@0 $p64@0                    = 2 read-before-wait
          mvp/n64 $p0@0 $d0@0|mvp/n64i01 $p0@1 $d0@1|nop; wait i01|mvp/n64 $d0@0 $p0@0 =
          mvp/n64i01 $p0@0 $d0@0|mvp/n64i02 $p0@0 $d0@1|nop; wait i02|mvp/n64 $d0@1 $p0@0 = 4 write-before-wait
          mvp/n64i01 $p0@0 $d0@0|mvp/n64i01 $p0@1 $d0@1|nop; wait i01 = 3 wait
          """)
  void warningsFollowWordsMasksUnitsAndTags(String text, String warnings) {
    assertThat(summary(check(text))).isEqualTo(warnings == null ? "" : warnings);
  }

  @Test
  void wordsFromAFileAreCheckedForHazardsToo() {
    String words =
        Stream.of("zero $lr0", "lpassa $lr0 $ln0")
            .map(line -> Programs.words(Programs.assemble(line), InstructionMode.FLAT))
            .collect(Collectors.joining());
    assertThatThrownBy(() -> MnCore2.check(Source.of("a.asm", words), null))
        .hasMessageContainingAll("a.asm:2:1", "[hazard]");
  }

  @Test
  void eachNopHasAReasonOrCanGo() {
    assertThat(check(RIGHT + "zero $lm0|nop/5|lpassa $lm8 $ln8|nop").nops())
        .map(nop -> nop.span().line() + " " + nop.spare() + "/" + nop.count() + " " + nop.reason())
        .containsExactly(
            "2 0/1 it carries `wait i01`",
            "5 1/1 null",
            "10 0/2 L1BM address 12 is written on line 8 and read on line 11, which must be 11 cycles later",
            "12 0/1 L2BM address 64 is written on line 11 and read on line 13, which must be 8 cycles later",
            "14 0/1 it carries `wait i02`",
            "16 3/5 LM0 is written on line 15 and read on line 17, which must be 12 cycles later",
            "18 1/1 null");
  }

  @Test
  void theBoundCountsTheBusiestUnitOrPortAndTheMvs() {
    Findings findings = check(RIGHT);
    assertThat(findings.occupancy())
        .contains(new Occupancy("ALU", 3, 3), new Occupancy("L1BM transfer", 2, 2));
    assertThat(findings.lowerBound()).isEqualTo(3 + 2);
    assertThat(check("lpassa $lm0 $lr0|fvpassa $lm0 $ls0").lowerBound()).isEqualTo(1);
    assertThat(check("lpassa $lm0 $lr0|fvpassa $lm8 $ls0").bottleneck())
        .isEqualTo(new Occupancy("LM0", 2, 2));
  }

  @Test
  void withoutItsSpareNopsAProgramIsLegalAndHasNoMore() {
    for (int seed = 0; seed < 30; seed++) {
      String[] lines = RandomPrograms.lines(new Random(seed), 60).split("\\|");
      for (NopAdvice nops : check(String.join("|", lines)).nops()) {
        lines[nops.span().line() - 1] = "nop/" + (nops.count() - nops.spare());
      }
      Findings packed = check(String.join("|", lines));
      assertThat(packed.nops()).isNotEmpty().allMatch(nops -> nops.spare() == 0);
      assertThat(packed.lowerBound()).isLessThanOrEqualTo(packed.steps() + packed.moves());
    }
  }

  /**
   * The emulator is the oracle: what is unused can go, and with no warning old contents do not
   * matter.
   */
  @Test
  void warningsAgreeWithRuns() {
    int removed = 0;
    int clean = 0;
    for (int seed = 0; seed < 600; seed++) {
      String text =
          "ipassa $peid $llr0v $t $lln0v $omr1|iinc $aluf $lls8v $llm0v $omr2|nop/3|"
              + RandomPrograms.lines(new Random(seed), 10)
              + "d get $lr0n1c1b2m3 4|d get $lls0n0c0b0m0 2|d get $llm0n2c0b1m9 4|d get $ln2n0c0b0m0 2";
      List<Diagnostic> warnings = check(text).diagnostics();
      long[] expected = dump(text, false);
      // An address from T may be any, so such an access gets the benefit of the doubt.
      if (!text.contains("mt")
          && warnings.stream().noneMatch(warning -> warning.rule().equals(Checker.UNWRITTEN))) {
        assertThat(dump(text, true)).as("seed %d", seed).isEqualTo(expected);
        clean++;
      }
      String[] lines = text.split("\\|");
      for (Diagnostic warning : warnings) {
        int line = warning.span().line() - 1;
        if (warning.message().startsWith("the value written to GRF")
            && line > 1
            && !lines[line].contains("$omr")) {
          lines[line] = lines[line].replaceFirst("\\S+$", "\\$nowrite");
          removed++;
        }
      }
      assertThat(dump(String.join("|", lines), false)).as("seed %d", seed).isEqualTo(expected);
    }
    assertThat(List.of(removed, clean)).allMatch(count -> count > 10);
  }

  private static long[] dump(String text, boolean dirty) {
    return Programs.longWords(Programs.dump(text, new Emulator.Options(1, true, dirty)));
  }
}
