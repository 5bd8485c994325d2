package dev.lockstep.cli.vc4;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.cli.Run;
import dev.lockstep.core.RawArray;
import dev.lockstep.core.Tensor;
import dev.lockstep.core.TensorFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class Vc4RunnersTest {
  private static final Path EXAMPLES = Run.EXAMPLES.resolveSibling("vc4");
  private static final String END = "nop; thrend\nnop\nnop\n";

  @TempDir Path folder;

  /** Runs a command in which {@code @} stands for the examples' folder and {@code %} for ours. */
  private Run run(String input, String command) {
    return Run.of(
        input,
        Stream.of(command.split(" "))
            .map(word -> word.replace("@", EXAMPLES + "/").replace("%", folder + "/"))
            .toArray());
  }

  @Test
  void theSquaresGoToTextRawBytesAndArrays() throws IOException {
    Run run =
        run(
            "",
            "run @squares.qasm --uniforms 0x1000 --save 4096:256=- --save 0x1005:4=%a.bin --save 0xc0001000:64:int16=%a.npy");
    assertThat(run.err()).isEqualTo("instructions: 14\n");
    assertThat(run.out()).startsWith("0 1 4 9 ").endsWith(" 3969\n").hasLineCount(4);
    assertThat(Files.readAllBytes(folder.resolve("a.bin"))).containsExactly(0, 0, 0, 4);
    assertThat(TensorFile.read(folder.resolve("a.npy")).elements()).startsWith(0, 0, 1, 0, 4);
  }

  @Test
  void saxpyRunsOnTwoQpusWithAProfile() {
    String command =
        "run @saxpy.qasm --timing --load 0x1000:float32=@ramp.csv --load 0x2000:float32=@ramp.csv"
            + " --uniforms 0.5,0x1000,0x2000,2 --uniforms -2.0,0x1080,0x2080,2"
            + " --save 0x2000:256:float32=%y.csv";
    Run run = run("", command);
    assertThat(run.err()).isEmpty();
    assertThat(run.out()).containsPattern("whole program\n.* saxpy.qasm:\\d+  .*ldtmu0");
    assertThat(TensorFile.read(folder.resolve("y.csv")).toDoubles())
        .startsWith(0, 1.5)
        .endsWith(-62, -63);
    assertThat(run("", command + " --json").out())
        .startsWith("{\"instructions\":80,\"by_qpu\":[40,40,0,")
        .contains("\"cycles\":", "\"profile\":[{\"file\":");
  }

  @Test
  void aBrokenRestrictionWarnsAndAFaultKeepsTheOldOutput() throws IOException {
    Path out = Files.writeString(folder.resolve("out"), "old");
    Run run = run("mov ra1, 8\nmov t0s, ra1\n" + END, "run --target vc4 - --save 64:4=%out");
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.err()).contains("[read-after-write]", "<stdin>:2:1: error: QPU 0 reads lane 0");
    assertThat(out).hasContent("old");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --uniforms 1,,2                    | 2 | a uniform takes a whole number
          --uniforms 0x100000000             | 2 | from 0 to 4294967295
          --save 0x1000=%a                   | 2 | expected ADDRESS:BYTES[:TYPE]=FILE
          --save 0:4=%a --save 8:4=%a        | 2 | an output would replace
          --save 0:6=%a.npy                  | 2 | no whole number of elements
          --save 0:4:real=%a.npy             | 2 | none of the types
          --load 0=@ramp.csv                 | 2 | as in ADDRESS:float32=
          --load 0=%missing                  | 1 | cannot read it
          --load 0x3fffffff=@saxpy.qasm      | 1 | run past the 1 GiB of memory
          --load 0:uint8=%big.csv            | 1 | element [0, 1] is 256, which is no uint8
          --load 0:float16=%big.csv          | 1 | element [0, 2] is 70000, which is no float16
          --max-instructions 5               | 1 | still running at the limit of 5 instructions
          """)
  void aMistakeIsNamed(String options, int status, String message) throws IOException {
    Files.writeString(folder.resolve("big.csv"), "255,256,70000");
    Run run = run("", "run @squares.qasm " + options);
    assertThat(run.err()).contains(message);
    assertThat(run.status()).isEqualTo(status);
  }

  @Test
  void fftTakesAShaderOrItsFolder() {
    double[] impulse = new double[256];
    impulse[64] = 1;
    TensorFile.write(folder.resolve("x.npy"), Tensor.of(impulse));
    assertThat(run("", "fft @dft256.qasm %x.npy -o %y.npy").err()).isEmpty();
    assertThat(TensorFile.readNpy(folder.resolve("y.npy")).imaginary(1)).isBetween(-1.001, -0.999);

    run("", "asm @dft256.qasm -o %shader_256.hex");
    assertThat(run("", "fft % %y.npy -o %z.npy --inverse").status()).isZero();
    RawArray back = TensorFile.readNpy(folder.resolve("z.npy"));
    assertThat(back.real(64)).isBetween(255.9, 256.1);
  }

  @Test
  void fftTakesAColumnAndComplexPairsAsCsv() throws IOException {
    Files.writeString(folder.resolve("x.csv"), "0\n".repeat(64) + "1\n" + "0\n".repeat(191));
    assertThat(run("", "fft @dft256.qasm %x.csv -o %y.csv").err()).isEmpty();
    assertThat(TensorFile.read(folder.resolve("y.csv")).toDoubles()[3]).isBetween(-1.001, -0.999);
    List<String> back = run("", "fft @dft256.qasm %y.csv -o - --inverse").out().lines().toList();
    assertThat(back).hasSize(256);
    assertThat(Double.parseDouble(back.get(64).split(",", -1)[0])).isBetween(255.9, 256.1);
  }

  @Test
  void theApiExamplePrintsWhatTheManualShows() throws IOException {
    ProcessBuilder launcher =
        new ProcessBuilder(
            System.getProperty("java.home") + "/bin/java", EXAMPLES + "/Collatz.java");
    launcher.environment().put("CLASSPATH", System.getProperty("java.class.path"));
    List<String> printed =
        launcher.redirectErrorStream(true).start().inputReader().lines().toList();
    assertThat(printed).contains("[0, 1, 7, 2, 5, 8, 16, 3, 19, 6, 14, 9, 9, 17, 17, 4]");
    assertThat(Files.readAllLines(EXAMPLES.resolve("../../docs/vc4.md"))).containsSequence(printed);
  }
}
