package dev.lockstep.targets.mncore2.pack;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockstep.compiler.schedule.Budget;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Source;
import dev.lockstep.mncore2.check.Checker;
import dev.lockstep.mncore2.check.Subject;
import dev.lockstep.mncore2.isa.Memory;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PackerTest {
  private static final Budget SMALL = Budget.effort(1, 0);
  private static final String RESULTS =
      "d get $lm0n0c0b1m2 64|d get $ln0n0c1b0m5 80|d get $ln0n3c0b7m15p3 80|d get $lb0n1c0b3 400"
          + "|d get $lc0n2c1 400|d get $d0n1 200";

  private static Code code(String lines) {
    Code code = new Code();
    lines.lines().forEach(line -> code.add(line.split(" = ", -1)));
    return code;
  }

  private static Packed pack(Code code) {
    return Packer.pack(code, true, SMALL);
  }

  private static List<String> races(Packed packed) {
    return Checker.check(Subject.alone(packed.program())).diagnostics().stream()
        .filter(warning -> warning.rule().contains("wait"))
        .map(Diagnostic::render)
        .toList();
  }

  @Test
  void randomCodeMeansWhatItsPlainFormDoes() {
    int first = Integer.getInteger("lockstep.pack.first", 0);
    for (int seed = first; seed < first + Integer.getInteger("lockstep.pack.codes", 20); seed++) {
      Random random = new Random(seed);
      RandomCode sample = new RandomCode(random, seed % 20 == 19 ? 200 : 2 + 2 * (seed % 20));
      Budget budget = seed % 3 == 0 ? Budget.QUICK : SMALL.withSeed(seed).part(0.1);
      Packed packed = Packer.pack(sample.code, false, budget);
      String shown = "seed " + seed + ":\n" + sample.written + "\n" + packed.text();
      assertThat(races(packed)).as(shown).isEmpty();
      assertThat(
              Runs.dump(packed.text(), RESULTS).equals(Runs.dump(sample.plain.toString(), RESULTS)))
          .as(shown)
          .isTrue();
    }
  }

  @Test
  void aChainIsForwardedAndStoresNothing() {
    Packed packed = pack(code("fvmul $lm0v $lm0v %a\nffloor %a %b\nfvadd %b -$lm0v $ln0v"));
    assertThat(packed.text())
        .isEqualTo("fvmul $lm0v $lm0v $nowrite\nffloor $mauf $nowrite\nfvadd $aluf -$lm0v $ln0v\n");
  }

  @Test
  void groupsArePipelinedThroughBothUnits() {
    Code code = new Code();
    for (int address = 0; address < 64; address += 8) {
      code.add("fvmul $lm" + address + "v $lm" + address + "v %square");
      code.add("fftoi %square $ln" + address + "v");
    }
    assertThat(pack(code).lines()).isEqualTo(9);
  }

  @Test
  void twoInputsInOneMemoryGoThroughTheTurnaround() {
    Code code = new Code();
    for (int address = 0; address < 32; address += 8) {
      code.add("iadd $lm" + address + "v $lm" + (address + 64) + "v %sum");
      for (int i = 0; i < 3; i++) {
        code.add("iinc %sum %sum");
      }
      code.add("iinc %sum $ln" + address + "v");
    }
    Packed packed = pack(code);
    assertThat(packed.text()).contains("$lbi");
    assertThat(packed.lines()).isEqualTo(21);
  }

  @Test
  void whatOnlyAnUnchosenAlternativeNeedsIsLeftOut() {
    Packed packed =
        pack(code("imm i\"1\" %one\nzero %unused\nilsl $lm0v %one $ln0v = iadd $lm0v $lm0v $ln0v"));
    assertThat(packed.text()).isEqualTo("iadd $lm0v $lm0v $ln0v\n");
  }

  @Test
  void valuesBeyondTheRegistersGoToLocalMemoryOrAreRefusedAtTheirLine() {
    Source kernel = Source.of("k.cl", "one\ntwo");
    Code code = new Code().at(kernel.at(2));
    StringBuilder plain = new StringBuilder();
    code.add("lpassa $lm0v %v0");
    for (int i = 1; i < 200; i++) {
      code.add("iadd %v" + (i - 1) + " $lm8v %v" + i);
    }
    code.add("lpassa $lm16v %sum");
    plain.append("lpassa $lm0v $lr0v\nlpassa $lm16v $ls0v\nnop\n");
    plain.repeat("iadd $lr0v $lm8v $lr0v\nnop\n", 199);
    for (int i = 199; i >= 0; i--) {
      code.add("isub %v" + i + " %sum " + (i == 0 ? "$ln0v" : "%sum"));
      plain.append("isub $lr0v $ls0v $ls0v\nisub $lr0v $lm8v $lr0v\nnop\n");
    }
    assertThatThrownBy(() -> Packer.pack(code, true, Budget.QUICK))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("k.cl:2")
        .hasMessageContaining("too-large");
    Packed packed = Packer.pack(code.scratch(Memory.LM1, 2048, 4096), true, Budget.QUICK);
    assertThat(packed.text()).contains("# k.cl:2");
    assertThat(Runs.dump(packed.text(), RESULTS))
        .isEqualTo(Runs.dump(plain + "lpassa $ls0v $ln0v", RESULTS));
  }

  @Test
  void storesToAMemoryThatIsReadComeTogether() {
    Code code = new Code();
    for (int address = 0; address < 64; address += 8) {
      code.add("iinc $lm" + address + "v $lm" + (address + 64) + "v");
    }
    assertThat(Packer.pack(code, true, Budget.QUICK).lines()).isLessThanOrEqualTo(16);
  }

  @Test
  void equalWorkIsDoneOnceAndEqualCyclesAreForwarded() {
    String lines =
        """
        iinc $lm0 %a
        iinc $lm0 %b
        iadd %a:l6 %b:l4 %c
        lpassa %c:l6 $ln0
        """;
    assertThat(pack(code(lines)).text()).isEqualTo("iinc $lm0 $nowrite\niadd $aluf $aluf $ln0\n");
  }

  @Test
  void aWideTransferIsStoredWideThoughHalfOfItIsRead() {
    Code code = code("l1bmm@0 $llm0v $llbi | l1bmm $llbi %w:ll\niinc %w:l[12,8,4,0] $ln0v");
    assertThat(pack(code).text()).containsPattern("l1bmm \\$llbi \\$ll[rs]");
  }

  @Test
  void anIndexIsWrittenWhereTIsKept() {
    Code code = code("iinc $lm0v %i\nlpassa %i $t\nlpassa $lmt8v $ln0v").keep(Memory.T, 0, 16);
    assertThat(pack(code).text()).contains("$t\nnop\nlpassa $lmt8v $ln0v");
  }

  @Test
  void aSendThatIsOnlyTurnedAroundStillComesBeforeTheNextToItsAddress() {
    Code code = code("iinc $lm0v %a\nl1bmd %a $lb0\nl1bmd $lbi $ln0v\nl1bmd $ln8v $lb0");
    String plain = "l1bmd $ln8v $lb0\niinc $lm0v $ln0v";
    assertThat(Runs.dump(pack(code).text(), RESULTS)).isEqualTo(Runs.dump(plain, RESULTS));
  }

  @Test
  void onlyTheContestGoesWithoutWaits() {
    String lines = "mvb/n64 $d0 $lc0\nl2bmb $lc0 $lb0\nl1bmd $lb0 $ln0v";
    assertThat(pack(code(lines)).text()).doesNotContain("wait");
    assertThat(races(pack(code(lines)))).isNotEmpty();
    assertThat(Packer.pack(code(lines), false, SMALL).text())
        .startsWith("mvb/n64i01 $d0 $lc0\nl2bmb $lc0 $lb0; wait i01\n");
  }

  @Test
  void mistakesInTheTextAreNamed() {
    assertThatThrownBy(() -> pack(code("iadd %a %a $ln0v"))).hasMessageContaining("never written");
    assertThatThrownBy(() -> code("iadd $lm0v $ln0v")).isInstanceOf(IllegalArgumentException.class);
    assertThatThrownBy(() -> code("zero %a = zero %b")).hasMessageContaining("destinations");
  }
}
