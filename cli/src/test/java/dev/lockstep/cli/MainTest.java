package dev.lockstep.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MainTest {
  private static final Path TESTCASE = Run.EXAMPLES.resolve("saxpy/testcase.vsm");
  private static final Path SOLUTION = Run.EXAMPLES.resolve("saxpy/solution.vsm");

  @TempDir Path folder;

  @Test
  void acceptsTheExampleAlsoOnDirtyMemory() {
    Run accepted = new Run(0, "ACCEPTED!! score=4 j=4 m=0 bytes=90\n", "");
    assertThat(Run.of("", "judge", TESTCASE, SOLUTION)).isEqualTo(accepted);
    assertThat(Run.of("", "judge", "--dirty", TESTCASE, SOLUTION, "--threads", 1))
        .isEqualTo(accepted);
  }

  @Test
  void aWrongAnswerPutsTheCountOnStdoutAndTheDetailsOnStderr() {
    Run run = Run.of("zero $ln0v", "judge", TESTCASE, "-");
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.out()).matches("\\d+ value\\(s\\) correct, but \\d+ value\\(s\\) mismatch\n");
    assertThat(run.err())
        .startsWith("RESULT MISMATCH: pos=0 actual=0.0 ")
        .contains("<stdin>:1: zero $ln0v");
  }

  @Test
  void theExamplesPrintWhatTheirCommentsSay() {
    assertThat(Run.of("", "run", Run.EXAMPLES.resolve("sum-of-pe-numbers.vsm")).out())
        .contains("v:0x1FF800001FF800)", "v:0x20040000200400)");
    assertThat(Run.of("", "run", Run.EXAMPLES.resolve("matrix-product.vsm")).out())
        .contains("p0,0):(3)", "p3,6):(28)");
  }

  @Test
  void writesAFileOnlyWhenAllWentWell() throws IOException {
    Path out = Files.writeString(folder.resolve("out"), "old");
    assertThat(Run.of("d get $d0n0 1\nnop; wait i01", "run", "-", "-d", out).status()).isEqualTo(1);
    assertThat(Run.of("", "asm", out, "-o", out).status()).isNotZero();
    assertThat(out).hasContent("old");
    assertThat(Run.of("nop", "asm", "-", "-o", out)).isEqualTo(new Run(0, "", ""));
    assertThat(Files.readString(out)).matches("j [01]{426}\n");
  }

  @Test
  void neverReplacesItsInput() throws IOException {
    Path source = Files.writeString(folder.resolve("a.vsm"), "nop");
    assertThat(Run.of("", "asm", source, "-o", source).status()).isEqualTo(2);
    assertThat(source).hasContent("nop");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "# only a comment",
        "\0\1\2",
        "frob $lm0",
        "zero $lq0",
        "zero $lm4096",
        "nop; wait i07"
      })
  void badInputGetsALocatedMessageAndStatusOne(String solution) {
    Run run = Run.of(solution, "judge", TESTCASE, "-");
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).containsPattern("^<stdin>:1:\\d+: error: ").doesNotContain("Exception");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "frob", "judge one", "run a --frob", "run a --threads 0", "asm a -o"})
  void badUsageGetsStatusTwo(String line) {
    Run run = Run.of("", (Object[]) line.split(" "));
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("usage: lockstep");
  }

  @Test
  void bashCompletesCommandsOptionsAndTargets() throws IOException {
    String script =
        Run.of("", "completions", "bash").out()
            + """
            try() { COMP_WORDS=(lockstep "$@"); COMP_CWORD=$#; _lockstep; echo "${COMPREPLY[*]}"; }
            try ju; try flow cavity --cen; try run a.cl --target v; try run a
            """;
    Process bash = new ProcessBuilder("bash", "-c", script).redirectErrorStream(true).start();
    assertThat(bash.inputReader().readAllLines())
        .containsExactly("judge", "--centrelines", "vc4", "");
    assertThat(Run.of("", "completions", "fish").out())
        .contains("-n '__fish_seen_subcommand_from judge' -l dirty");
  }

  @Test
  void helpListsTheOptionsAndAnExample() {
    assertThat(Run.of("", "judge", "--help").out())
        .contains("--enable-get", "example: lockstep judge");
  }
}
