package dev.lockstep.cli.mncore2;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.cli.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VendorToolsTest {
  private static final Path TESTCASE = Run.EXAMPLES.resolve("saxpy/testcase.vsm");
  private static final Path SOLUTION = Run.EXAMPLES.resolve("saxpy/solution.vsm");
  private static final String HAZARD = "zero $lr0\nlpassa $lr0 $ln0";

  @Test
  void theAssemblerWritesAutoStrideWordsAndDropsComments() {
    assertThat(Run.of("nop\nd set $lm0 1 lab # x", "assemble3").out())
        .matches("i [01]{292}\nd set \\$lm0 1 0{14}AB\n");
    assertThat(Run.of("nop", "assemble3", "--instruction-mode", "flat").out())
        .matches("j [01]{426}\n");
    assertThat(Run.of("mvnop", "assemble3", "--print-csv").out())
        .contains("\nm,valid,mmode,", "\nm,=\"0\",=\"000\",");
  }

  @Test
  void hazardsAreErrorsOrWarningsOrUnchecked() {
    assertThat(Run.of(HAZARD, "assemble3").status()).isEqualTo(1);
    Run unchecked = Run.of(HAZARD, "assemble3", "--disable-hazard-checker");
    assertThat(unchecked.err()).isEmpty();
    Run warned = Run.of(HAZARD, "assemble3", "--hazard-check-warning");
    assertThat(warned.out()).hasLineCount(2).isEqualTo(unchecked.out());
    assertThat(warned.err()).contains("2:1: warning: GRF0");
    assertThat(Run.of(warned.out(), "assemble3", "--input-type", "asm").err())
        .contains("2:1: error: GRF0");
    assertThat(Run.of(warned.out(), "run", "-").err()).contains("2:1: warning: GRF0");
    assertThat(Run.of("lpassa $lbf $ln0", "assemble3").status()).isEqualTo(1);
    assertThat(Run.of("lpassa $lbf $ln0", "assemble3", "--ignore-contextual-error").status())
        .isZero();
  }

  @Test
  void theEmulatorDumpsToStandardErrorAndNumbersDram() {
    Run run = Run.of("d get $d1n0 1", "gpfn3_package_main");
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).startsWith("DEBUG-DRAM(n0,1):").contains("v:0x7FFFF)");
    assertThat(Run.of("d get $d1n0 1", "gpfn3_package_main", "--offchip-memory-init", "zero").err())
        .contains("v:0x0)");
  }

  @Test
  void theJudgeScoresForEitherDevice() throws IOException {
    String solution = Files.readString(SOLUTION) + "mvnop\n";
    assertThat(Run.of(solution, "judge.py", TESTCASE, "-").out())
        .isEqualTo("ACCEPTED!! score=5 j=4 m=1 bytes=96\n");
    Path assembler = Run.EXAMPLES.resolve("../../bin/assemble3");
    assertThat(
            Run.of(
                    solution,
                    "judge.py",
                    TESTCASE,
                    "-",
                    "--device",
                    "lime",
                    "--assembler",
                    assembler)
                .out())
        .isEqualTo("ACCEPTED!! score=4 bytes=96\n");
    assertThat(Run.of(solution, "judge.py", TESTCASE, "-", "--emulator", assembler).status())
        .isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "assemble3 --loader",
        "assemble3 --alignment 4",
        "assemble3 --ll-mode hot",
        "assemble3 --enable-mv-checker",
        "gpfn3_package_main -c config.json",
        "gpfn3_package_main --load-memory-file m",
        "judge.py --seccomp a b"
      })
  void aFlagWithNoPublishedFormatIsRefusedByName(String line) {
    String[] words = line.split(" ");
    Run run = Run.of("nop", (Object[]) words);
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).startsWith(words[0] + ": " + words[1] + " ");
  }
}
