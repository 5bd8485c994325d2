package dev.lockstep.targets.language;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.lockstep.compiler.Program;
import dev.lockstep.compiler.run.Grid;
import dev.lockstep.core.Source;
import dev.lockstep.targets.CompiledKernel;
import dev.lockstep.targets.cpu.CpuDevice;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Intel's exp2f, unedited. {@code -Dsvml.step=1} compares it on all floats. */
class SvmlSampleTest {
  private static final Path SAMPLE = Path.of("../../shared/samples/svml-exp2f.cl").toAbsolutePath();
  private static final int STEP = Integer.getInteger("svml.step", 1021);
  private static final int CHUNK = 1 << 22;

  @Test
  void givesTheBitsThatTheDriverGives(@TempDir Path folder) throws IOException {
    assumeTrue(Files.exists(SAMPLE) && Engines.DRIVER.isPresent(), "needs ../shared and a driver");
    Files.writeString(
        folder.resolve("imf.h"), "#define SPIRV_OCL_BUILTIN(name, types, rest) name\n");
    Files.copy(SAMPLE, Files.createDirectory(folder.resolve("sample")).resolve("exp2f.cl"));
    Path main =
        Files.writeString(
            folder.resolve("main.cl"),
            """
        #include "sample/exp2f.cl"
        kernel void apply(global int *out, uint first, uint step) {
          float x = as_float(first + (uint)get_global_id(0) * step);
          out[get_global_id(0)] = as_int(__ocl_svml_exp2f(x));
        }
        """);
    Program program = Program.compile(Source.read(main), Program.Options.NONE);
    CompiledKernel outside = Engines.DRIVER.orElseThrow().build(program, null);
    int[] expected = new int[CHUNK];
    int[] found = new int[CHUNK];
    try (CpuDevice cpu = new CpuDevice()) {
      CompiledKernel ours = cpu.build(program, null);
      for (long first = 0; first < 1L << Integer.SIZE; first += (long) CHUNK * STEP) {
        outside.launch(Grid.of(CHUNK), expected, (int) first, STEP);
        ours.launch(Grid.of(CHUNK), found, (int) first, STEP);
        assertThat(Arrays.mismatch(found, expected))
            .as("the first difference from %x", first)
            .isEqualTo(-1);
      }
      ours.launch(Grid.of(1), found, Float.floatToIntBits(3), STEP);
      assertThat(Float.intBitsToFloat(found[0])).isEqualTo(8);
    }
  }
}
