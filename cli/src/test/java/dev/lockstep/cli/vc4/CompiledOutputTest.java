package dev.lockstep.cli.vc4;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.cli.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CompiledOutputTest {
  private static final Path SAXPY = Run.EXAMPLES.resolveSibling("kernels/saxpy.cl");

  @TempDir Path folder;

  private Path compile(String name) {
    Path file = folder.resolve(name);
    Run run = Run.of("", "compile", SAXPY, "--target", "vc4", "--qpus", 2, "-o", file);
    assertThat(run.status()).as(run.err()).isZero();
    return file;
  }

  @Test
  void allFormsHoldTheSameWords() throws IOException {
    Path qasm = compile("k.qasm");
    assertThat(Files.readString(qasm)).contains("# Launch it on 2 QPUs", "# saxpy.cl:");
    assertThat(Run.of("", "check", qasm, "--strict").status()).isZero();
    String hex = Run.of("", "asm", qasm).out();
    assertThat(compile("k.hex")).hasContent(hex);
    assertThat(Files.readString(compile("k.c")))
        .startsWith("// Kernel saxpy")
        .contains("the address of y", "uint32_t k[")
        .containsSubsequence(hex.lines().toList());
  }

  /**
   * This is a host that knows only the manual: each QPU does 64 work-items, and one does 3 more.
   */
  @Test
  void theDocumentedUniformsLaunchIt() throws IOException {
    Path ones = Files.writeString(folder.resolve("ones.csv"), "1\n".repeat(132));
    String rest = ",0,0,1,131,1,1,0,0,0,2.5,0x10000,0x20000";
    Run run =
        Run.of(
            "",
            "run",
            compile("k.hex"),
            "--uniforms",
            0 + rest,
            "--uniforms",
            1 + rest,
            "--load",
            "0x10000:float32=" + ones,
            "--load",
            "0x20000:float32=" + ones,
            "--save",
            "0x20000:528:float32=-");
    assertThat(run.out().strip().split("[\\s,]+", 0))
        .as(run.err())
        .startsWith(Collections.nCopies(131, "3.5").toArray(String[]::new));
    assertThat(run.out().strip()).endsWith(" 1.0");
  }

  @Test
  void aFileHoldsOneKernel() {
    Run run =
        Run.of(
            "kernel void a() {} kernel void b() {}",
            "compile",
            "-",
            "--target",
            "vc4",
            "-o",
            folder.resolve("k.hex"));
    assertThat(run.err()).contains("--kernel");
    assertThat(run.status()).isEqualTo(2);
  }
}
