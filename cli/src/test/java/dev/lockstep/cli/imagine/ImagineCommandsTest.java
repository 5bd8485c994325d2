package dev.lockstep.cli.imagine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.cli.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands for listings, as a user types them. */
class ImagineCommandsTest {
  private static final Path SCALE = Run.EXAMPLES.resolveSibling("imagine/scale.uc");

  @TempDir Path folder;

  @Test
  void runBindsStreamsAndReportsOccupancy() throws IOException {
    Path x = Files.writeString(folder.resolve("x.csv"), "1,2,3,4\n5,6,7,8\n");
    Run run = Run.of("", "run", SCALE, "--arg", "x=" + x, "--arg", "factor=2.5", "--save", "y=-");
    assertThat(run.out().lines().mapToDouble(Double::parseDouble))
        .containsExactly(2.5, 5.0, 7.5, 10.0, 12.5, 15.0, 17.5, 20.0);
    assertThat(run.err())
        .contains("cycles: 6")
        .containsPattern("U3 \\(multiplier\\) +1 operations +16.7%");
    assertThat(Run.of("", "run", SCALE, "--json").out()).contains("nothing is bound to factor, x");
    assertThat(Run.of("", "run", SCALE, "--save", "y=" + SCALE).status()).isEqualTo(2);
  }

  @Test
  void asmKeepsEveryByteAndDisasmShowsUnits() throws IOException {
    Path windows =
        Files.writeString(folder.resolve("a.uc"), Files.readString(SCALE).replace("\n", "\r\n  "));
    assertThat(Run.of("", "asm", windows, "-o", folder.resolve("b.uc")).status()).isZero();
    assertThat(folder.resolve("b.uc")).hasSameBinaryContentAs(windows);
    assertThat(Run.of("", "disasm", windows).out())
        .containsPattern("0 +\\| FMUL @1 > y \\| x +\\| y @5");
  }

  @Test
  void aCompiledListingPassesTheCheckOfItsMachine() throws IOException {
    Path machine =
        Files.writeString(folder.resolve("my.machine"), "format 1\nadders 2\nlatency float 7\n");
    Path listing = folder.resolve("fft.uc");
    Path source = SCALE.resolveSibling("fft.cl");
    Run compiled =
        Run.of(
            "",
            "compile",
            source,
            "--target",
            "imagine",
            "--machine",
            machine,
            "--global",
            64,
            "--arg",
            "span=2",
            "-o",
            listing);
    assertThat(compiled.status()).isZero();
    assertThat(Run.of("", "check", listing, "--machine", machine, "--strict").status()).isZero();
    assertThat(Run.of("", "check", listing).status()).isEqualTo(1);
    assertThat(Run.of("", "machine", "--operations", "--machine", machine).out())
        .containsPattern("FADD +adder +7");
  }

  @Test
  void checkFollowsTheDescription() throws IOException {
    Path machine = folder.resolve("slow.machine");
    Files.writeString(
        machine, Run.of("", "machine").out().replace("latency multiply 4", "latency multiply 3"));
    assertThat(Run.of("", "check", SCALE, "--strict").status()).isZero();
    Run run = Run.of("", "check", SCALE, "--machine", machine);
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.err()).contains("scale.uc:17:1: error: this result arrives in stage 3, not 4");
  }
}
