package dev.lockstep.cli.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.cli.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MnCore2KernelCommandsTest {
  private static final Path TESTCASE = Run.EXAMPLES.resolve("saxpy/testcase.vsm");
  private static final Path KERNEL = Run.EXAMPLES.resolve("saxpy/saxpy.cl");

  @TempDir Path folder;

  @Test
  void aCompiledSolutionIsAcceptedAndNamesItsSourceLines() throws IOException {
    Path solution = folder.resolve("solution.vsm");
    Run compiled =
        Run.of(
            "",
            "compile",
            KERNEL,
            "--target",
            "mncore2",
            "--testcase",
            TESTCASE,
            "--arg",
            "a=2.5",
            "-o",
            solution,
            "--json");
    assertThat(compiled.out()).as(compiled.err()).contains("\"lines\":");
    assertThat(Files.readString(solution)).contains("saxpy.cl:");
    assertThat(Run.of("", "judge", TESTCASE, solution, "--dirty").out()).startsWith("ACCEPTED");
    assertThat(Run.of("", "check", solution, "--testcase", TESTCASE, "--strict").status()).isZero();
  }

  @Test
  void aLaunchReportsItsSteps() {
    Run run =
        Run.of(
            "",
            "run",
            Launched.EXAMPLES + "/saxpy.cl",
            "--target",
            "mncore2",
            "--global",
            8,
            "--arg",
            "a=2",
            "--arg",
            "x=" + Launched.EXAMPLES + "/ramp.csv",
            "--arg",
            "y=zeros:8",
            "--save",
            "y=-");
    assertThat(run.out().lines())
        .containsExactly("2.0", "4.0", "6.0", "8.0", "10.0", "12.0", "14.0", "16.0");
    assertThat(run.err()).matches("MN-Core 2: [0-9]+ steps, [0-9]+ cycles, 96 host bytes\n");
  }

  @Test
  void optionsOfTestcasesNeedEachOther() {
    assertThat(Run.of("", "compile", KERNEL, "--testcase", TESTCASE).err())
        .contains("--testcase needs --target mncore2");
    assertThat(Run.of("", "compile", KERNEL, "--target", "mncore2", "--contest").err())
        .contains("--contest needs --testcase");
  }
}
