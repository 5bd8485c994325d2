package dev.lockstep.cli.kernel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.lockstep.cli.Run;
import dev.lockstep.core.RawArray;
import dev.lockstep.core.Scalar;
import dev.lockstep.core.Tensor;
import dev.lockstep.core.TensorFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class KernelCommandsTest {
  private static final String SAXPY = "run %saxpy.cl --global 8 ";

  @TempDir Path folder;

  /** In a command line, @ stands for the test's folder and % for that of the examples. */
  private Run run(String line) {
    return Run.of(
        "",
        Stream.of(line.split(" "))
            .map(word -> word.replace("%", Launched.EXAMPLES + "/").replace("@", folder + "/"))
            .toArray());
  }

  private String output(String line) {
    Run run = run(line);
    assertThat(run.status()).as(run.err()).isZero();
    return run.out().replace('\n', ' ').strip();
  }

  private void write(String name, String text) throws IOException {
    Files.writeString(folder.resolve(name), text);
  }

  @ParameterizedTest
  @ValueSource(strings = {"cpu", "opencl"})
  void theExamplesRun(String target) {
    Launched.assumeTarget(target);
    String on = " --target " + target;
    assertThat(output(SAXPY + "--arg a=0.1f --arg x=%ramp.csv --arg y=zeros:8 --save y=-" + on))
        .isEqualTo("0.1 0.2 0.3 0.4 0.5 0.6 0.7 0.8");
    assertThat(
            output(
                "run %group_sums.cl --global 8 --local 4 --arg x=%ramp.csv --arg sums=zeros:2"
                    + " --arg partial=local:16 --save sums=-"
                    + on))
        .isEqualTo("10.0 26.0");
    assertThat(
            output(
                "run %mandelbrot.cl -DMOST_STEPS=9 --global 3,2 --arg window=-1,-1,3,2"
                    + " --arg steps=zeros:2x3 --save steps=-"
                    + on))
        .isEqualTo("3,9,2 9,9,3");
  }

  @ParameterizedTest
  @ValueSource(strings = {"cpu", "opencl"})
  void structsVectorsAndHalvesArrive(String target) throws IOException {
    Launched.assumeTarget(target);
    write("h.csv", "0.5,1.5\n");
    write(
        "k.cl",
        """
        typedef struct { char c; double d; short2 s; } Mixed;
        kernel void k(Mixed m, float3 v, ulong u, global half *h, global double *y) {
          y[0] = m.c; y[1] = m.d; y[2] = m.s.y; y[3] = v.z; y[4] = u >> 60; y[5] = get_global_id(0);
          vstore_half(2 * vload_half(1, h), 0, h);
        }
        """);
    assertThat(
            output(
                "run @k.cl --global 1 --offset 7 --arg m=-1,2.5,3,0x10 --arg v=1,2,3 --arg h=@h.csv"
                    + " --arg u=18446744073709551615 --arg y=zeros:6 --save y=- --save h=@h.npy"
                    + " --target "
                    + target))
        .isEqualTo("-1.0 2.5 16.0 3.0 15.0 7.0");
    Tensor halves = TensorFile.read(folder.resolve("h.npy"));
    assertThat(halves.scalar()).isEqualTo(Scalar.FLOAT16);
    assertThat(halves.toDoubles()).containsExactly(3, 1.5);
  }

  @Test
  void anArrayIsConvertedAndKeepsItsShapeInItsOwnFile() {
    TensorFile.write(
        folder.resolve("y.npy"), Tensor.of(new long[] {1, 2, 3, 4, 5, 6, 7, 8}, 2, 2, 2));
    assertThat(output(SAXPY + "--arg a=-2 --arg x=%ramp.csv --arg y=@y.npy --save y=@y.npy --json"))
        .contains("\"kernel\":\"saxpy\"", "\"work_items\":8", "\"shape\":[2,2,2]");
    Tensor saved = TensorFile.read(folder.resolve("y.npy"));
    assertThat(saved.scalar()).isEqualTo(Scalar.FLOAT32);
    assertThat(saved.shape()).containsExactly(2, 2, 2);
    assertThat(saved.toDoubles()).containsExactly(-1, -2, -3, -4, -5, -6, -7, -8);
  }

  @Test
  void complexNumbersArePairs() throws IOException {
    write("k.cl", "kernel void k(global float2 *z) { z[1] = (float2)(3, 4); }");
    TensorFile.writeNpy(
        folder.resolve("z.npy"),
        new RawArray(Scalar.FLOAT64, true, new int[] {2}, ByteBuffer.allocate(32)));
    assertThat(output("run @k.cl --global 1 --arg z=@z.npy --save z=@z.npy --save z=-"))
        .isEqualTo("0.0,0.0 3.0,4.0");
    assertThat(TensorFile.readNpy(folder.resolve("z.npy")).imaginary(1)).isEqualTo(4);
  }

  @Test
  void printfGoesToStandardOutputOrIntoTheJson() throws IOException {
    write("n.h", "#define N (M + 1)\n");
    Files.createDirectory(folder.resolve("sub"));
    write("sub/k.cl", "#include <n.h>\nkernel void j() {}\nkernel void k() { printf(\"%d\", N); }");
    String line = "run @sub/k.cl --kernel k --global 1 -I@ -D M=41";
    assertThat(output(line)).isEqualTo("42");
    assertThat(output(line + " --json")).startsWith("{").contains("\"printed\":\"42\"");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          int x             | x=2147483648      | 'x' of type 'int' cannot hold 2147483648
          uint x            | x=-1              | cannot hold -1
          int x             | x=1.5             | cannot hold 1.5
          long x            | x=9007199254740993.0 | cannot hold 9007199254740993.0
          float x           | x=1e39            | cannot hold 1e39
          float x           | x=@t.csv          | takes a number, not
          int xs            | sx=1              | has no parameter 'sx'; did you mean 'xs'?
          int x, int y      | x=1               | parameter 'y' of type 'int' has no argument
          int3 x            | x=1,2             | takes 3 numbers with commas between them
          global int *x     | x=4               | takes an array, not `4`
          local int *x      | x=zeros:4         | give --arg x=local:BYTES
          local int *x      | x=local:0         | takes a size of local memory
          global int *x     | x=@t.csv          | cannot hold 70000.5, at row 2, column 3
          global uchar *x   | x=@t.csv          | cannot hold 256.0, at row 2, column 1
          global uint *x    | x=@t.csv          | cannot hold -1.0, at row 2, column 2
          global half *x    | x=@t.csv          | cannot hold 70000.5
          global float3 *x  | x=@t.csv          | is padded to 4 numbers an element
          global float4 *x  | x=@t.csv          | takes 4 numbers an element
          global Mixed *x   | x=@t.csv          | must be its bytes
          global int *x     | x=zeros:99999999999 | at most 1073741824 elements
          int x             | x=1 --save x=-    | cannot be saved
          """)
  void aWrongArgumentIsReportedAtTheKernel(String parameters, String argument, String message)
      throws IOException {
    write("t.csv", "1,2,3\n256,-1,70000.5\n");
    write(
        "k.cl", "typedef struct { int i; float f; } Mixed;\nkernel void k(" + parameters + ") {}");
    Run run = run("run @k.cl --global 1 --arg " + argument);
    assertThat(run.status()).isOne();
    assertThat(run.err()).contains("k.cl:2:", message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --arg a=1                               | --global is needed
          --global 1,024                          | --global takes
          --global 8 --local 3                    | does not divide
          --global 8 --target gpu                 | --target takes cpu or opencl
          --global 8 --device 0                   | --device needs --target opencl
          --global 8 --time-limit soon            | --time-limit takes
          --global 8 --arg a=1 --arg a=2          | given twice
          --global 8 --arg x=@x.csv --save y=@x.csv | an output would replace
          --global 8 --save x=@y.csv --save y=@y.csv | an output would replace
          --global 8 --save y=- --json            | cannot both have standard output
          """)
  void aWrongCommandLineIsBadUsage(String options, String message) {
    Run run = run("run %saxpy.cl " + options);
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains(message);
  }

  @Test
  void aFailedRunLeavesTheOldFile() throws IOException {
    write("y.csv", "1\n2\n");
    Run run = run(SAXPY + "--arg a=1 --arg x=%ramp.csv --arg y=@y.csv --save y=@y.csv");
    assertThat(run.err()).contains("saxpy.cl:4:", "work-item 2 accesses element 2 of 'y'");
    assertThat(folder.resolve("y.csv")).hasContent("1\n2\n");
  }

  @Test
  void compileWritesEveryKernelAndChecksAFileWithNone() throws IOException {
    write("k.cl", "kernel void first() {}\nkernel void second() {}");
    output("compile @k.cl --target cpu -o @k.txt");
    assertThat(folder.resolve("k.txt")).content().contains("first", "second");
    assertThat(output("compile @k.cl --kernel second")).contains("second").doesNotContain("first");
    write("none.cl", "int f(int x) { return x + Y; }");
    assertThat(run("compile @none.cl").err()).contains("none.cl:1:27: error");
    assertThat(output("compile @none.cl -DY --json")).contains("\"kernels\":[]");
  }

  @Test
  void aCrashOfTheDriverIsAnError() throws IOException {
    Launched.assumeTarget("opencl");
    assumeTrue(output("devices").matches("0  [^,]*Portable Computing Language.*"));
    write("k.cl", "kernel void k(global int *y, long far) { y[far] = 1; }");
    Run run = run("run @k.cl --target opencl --global 1 --arg y=zeros:1 --arg far=1e15");
    assertThat(run.status()).isOne();
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).contains("k.cl: error: the driver crashed", "--target cpu");
  }

  @Test
  void aDriversPrintfStaysOutOfTheJson() {
    Launched.assumeTarget("opencl");
    String source = "kernel void k() { printf(\"hello\"); }";
    assertThat(Run.of(source, "run", "-", "--target", "opencl", "--global", 1).out())
        .isEqualTo("hello");
    Run run = Run.of(source, "run", "-", "--target", "opencl", "--global", 1, "--json");
    assertThat(run.out()).startsWith("{\"kernel\":\"k\"");
    assertThat(run.err()).contains("hello");
  }

  @Test
  void devicesListsTheDrivers() {
    Launched.assumeTarget("opencl");
    assertThat(output("devices")).startsWith("0  ").contains("compute units");
    assertThat(output("devices --json")).startsWith("{\"devices\":[{\"number\":0,");
  }
}
