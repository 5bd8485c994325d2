package dev.lockstep.targets.mncore2.opt;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.lockstep.compiler.schedule.Budget;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Source;
import dev.lockstep.mncore2.judge.Judge;
import dev.lockstep.mncore2.judge.Testcase;
import dev.lockstep.mncore2.judge.Verdict;
import dev.lockstep.targets.mncore2.pack.Runs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ShortenerTest {
  private static final Budget SMALL = Budget.effort(1, 0);
  private static final Path SAMPLE =
      Path.of(System.getProperty("lockstep.root")).resolveSibling("shared/samples/hsv2rgb");

  private static final String ALL_MEMORY =
      "d get $lr0n1c0b2m3p1 256|d get $ls0n1c0b2m3p2 256|d get $lltn1c0b2m3 4|d get $omr1n0c0b0m1 15"
          + "|d get $lm0n0c1b0m5p1 300|d get $ln0n3c0b7m15p3 300|d get $lb0n1c0b3 300"
          + "|d get $lc0n2c1 300|d get $d0n1 64"
          + "|hmread $llx0 $llr0v|hmread $llx8 $llr16v|dmread $ly0 $lr32v|d get $lr0n0c0b0m0 20";

  /** A testcase's outputs, of which the expected values do not matter here. */
  private static final List<String> OUTPUTS =
      Stream.of(0, 2, 4, 6, 8, 10, 12, 14)
          .flatMap(
              address ->
                  Stream.of("$ln" + address + "n0c0b1m2p3", "$lm" + (address + 16) + "n1c1b0m0p0"))
          .map(operand -> "d getd " + operand + " 1")
          .toList();

  private static Testcase testcase() {
    StringBuilder text = new StringBuilder(Testcase.SOLUTION_MARKER + "\n");
    for (int i = 0; i < OUTPUTS.size(); i++) {
      text.append(OUTPUTS.get(i)).append(" # expect=[0] / ULong @[").append(i).append("]\n");
    }
    return Testcase.parse(Source.of("testcase.vsm", text.toString()));
  }

  private static Shortened shorten(String text) {
    return Shortener.shorten(Source.of("p.vsm", text), null, false, SMALL);
  }

  private static String withAllNops(String text) {
    return text.replace("\n", "\nnop/3\n");
  }

  @Test
  void randomProgramsKeepTheirMeaningAndLegalOnesNeverGrow() {
    int first = Integer.getInteger("lockstep.opt.first", 0);
    int count = Integer.getInteger("lockstep.opt.programs", 24);
    int moved = 0;
    for (int seed = first; seed < first + count; seed++) {
      String text = RandomLines.program(new Random(seed), 4 + seed % 25);
      boolean outputsOnly = seed % 2 == 0;
      String gets = "nop/3|mask 0|" + (outputsOnly ? String.join("|", OUTPUTS) : ALL_MEMORY);
      Budget budget = SMALL.withSeed(seed).part(0.1);
      Shortened result =
          Shortener.shorten(
              Source.of("p.vsm", text), outputsOnly ? testcase() : null, false, budget);
      String shown = "seed " + seed + ":\n" + text + "\n" + result.text();
      assertThat(Runs.dump(result.text(), gets).equals(Runs.dump(withAllNops(text), gets)))
          .as(shown)
          .isTrue();
      Shortened again =
          Shortener.shorten(Source.of("q.vsm", result.text() + "nop/0"), null, false, Budget.QUICK);
      assertThat(again.wasLegal()).as(shown).isTrue();
      assertThat(again.after()).as(shown).isLessThanOrEqualTo(result.after());
      moved += result.text().contains("p.vsm:") ? 1 : 0;
    }
    assertThat(moved).isGreaterThan(count / 2);
  }

  @Test
  void theSampleGetsShorterAndIsStillAccepted() {
    assumeTrue(Files.isDirectory(SAMPLE));
    Testcase testcase = Testcase.parse(Source.read(SAMPLE.resolve("testcase.vsm")));
    Shortened result =
        Shortener.shorten(
            Source.read(SAMPLE.resolve("solution.vsm")), testcase, true, Budget.DEFAULT);
    Verdict verdict = Judge.standard().judge(testcase, Source.of("short.vsm", result.text()));
    assertThat(verdict.accepted()).isTrue();
    assertThat(result.before()).isEqualTo(29);
    assertThat(verdict.score()).isEqualTo(result.after()).isLessThanOrEqualTo(25);
  }

  @Test
  void missingNopsAreReplacedByForwardingAndCommentsFollowTheirInstructions() {
    Shortened result =
        shorten(
            "# 二乗\r\nfvmul $lm0v $lm0v $lr0v # square\r\n\r\n\tffloor $lr0v $ln0v ! round\r\nnop/5");
    assertThat(result.text())
        .isEqualTo(
            "# 二乗\nfvmul $lm0v $lm0v $lr0v # square p.vsm:2\nffloor $mauf $ln0v      # round p.vsm:4\n");
    assertThat(result.wasLegal()).isFalse();
  }

  @Test
  void aProgramThatCannotBeShortenedComesBackAsItWas() {
    String text = "iinc   $lm0v $ln0v # one\n\niinc $lm8v $ln8v\n";
    assertThat(shorten(text).text()).isEqualTo(text);
    assertThat(shorten("nop/4 # idle\n").text()).isEqualTo("# idle\nnop\n");
  }

  @Test
  void dumpsInTheMiddleSeeWhatTheySaw() {
    String text =
        """
        d set $lm0 1 0000000100000002
        iinc $lm0 $lr0v
        fvmul $lm0 $lm0 $ls0v
        d get $lr0n0c0b0m0p0 1
        iinc $lr0v $lr0v
        fvmul $lm0 $lm0 $ls8v
        d get $lr0n0c0b0m0p0 1
        """;
    Shortened result = shorten(text);
    assertThat(result.after()).isEqualTo(3);
    assertThat(Runs.dump(result.text(), "")).hasSize(2).isEqualTo(Runs.dump(withAllNops(text), ""));
  }

  @Test
  void waitsGoOnlyInTheContestAndNeverThoseForTheHost() {
    String text = "mvb/n64i01 $d0 $lc0\nnop; wait i01\nl2bmb $lc0 $lb0\n";
    assertThat(shorten(text).text()).contains("l2bmb $lc0 $lb0; wait i01");
    assertThat(Shortener.shorten(Source.of("p.vsm", text), null, true, SMALL).text())
        .doesNotContain("i01");
    assertThat(shorten(text).races()).isFalse();
    assertThat(shorten("mvb/n64 $d0 $lc0\nnop/900\nl2bmb $lc0 $lb0\n").races()).isTrue();
    String fromHost = "nop; wait i10\nmvb/n64 $p0@0 $lc0\nnop\nl2bmb $lc0 $lb0\n";
    assertThat(Shortener.shorten(Source.of("p.vsm", fromHost), null, true, SMALL).text())
        .startsWith("nop; wait i10");
  }

  @Test
  void programsWithTheDarKeepTheirNopsAndSayWhy() {
    String text = "l2bmdars $lc0@.0 $dar0\nnop\nl2bmdarw\niinc $lm0v $lr0v\niinc $lr0v $ln0v\n";
    Shortened result = shorten(text);
    assertThat(result.text()).isEqualTo(text.replace("iinc $lr0v", "nop\niinc $lr0v"));
    assertThat(result.obstacle()).contains("DAR");
  }

  @Test
  void aSendThatIsReadTwiceStaysAsItIs() {
    String text = "l1bmd $lm0v $lbi\nnoforward; l1bmd $lbi $lr0v\nl1bmd $lbi $ln0v\n";
    assertThat(shorten(text).text()).isEqualTo(text);
    assertThat(shorten(text).obstacle()).contains("$lbi");
  }

  @Test
  void otherMistakesAreReportedAtTheirLine() {
    assertThatThrownBy(() -> shorten("nop\nl1bmd $lbi $lr0v"))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("p.vsm:2");
  }
}
