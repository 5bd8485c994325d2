package dev.lockstep.cli.kernel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.lockstep.cli.Main;
import dev.lockstep.cli.Run;
import dev.lockstep.core.TensorFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What only a process of its own shows: its heap, its end, and a machine without a driver. */
class WholeProcessTest {
  @TempDir Path folder;

  private Run lockstep(Map<String, String> environment, String line) throws Exception {
    Stream<String> words = Stream.of(line.split(" ")).map(word -> word.replace("@", folder + "/"));
    return Launched.java(
        environment,
        Stream.concat(Stream.of("-XX:+UseSerialGC", "-Xmx160m", Main.class.getName()), words)
            .toArray());
  }

  @Test
  void theFlowExampleSettles() throws Exception {
    Run run = Launched.java(Map.of(), Launched.EXAMPLES.resolve("../flow/Stirrer.java"));
    assertThat(run.out())
        .as(run.err())
        .startsWith("steady: true\nforce on the baffle: Vector[x=0.00117");
  }

  @ParameterizedTest
  @ValueSource(strings = {"cpu", "opencl"})
  void theApiExamplePrintsWhatTheManualShows(String target) throws Exception {
    Launched.assumeTarget(target);
    Path example = Launched.EXAMPLES.resolve("Heat.java");
    Run run =
        target.equals("cpu")
            ? Launched.java(Map.of(), example)
            : Launched.java(Map.of(), example, 0);
    assertThat(run.out()).as(run.err()).endsWith("[0.0, 6.0, 15.0, 20.0, 15.0, 6.0, 0.0]\n");
    assertThat(Launched.EXAMPLES.resolve("../../docs/kernels.md")).content().contains(run.out());
  }

  @ParameterizedTest
  @ValueSource(strings = {"cpu", "opencl"})
  void anEndlessKernelIsStoppedAndSavesNothing(String target) throws Exception {
    Launched.assumeTarget(target);
    Files.writeString(
        folder.resolve("k.cl"),
        "kernel void k(volatile global int *y) { while (y[0] == 0) y[1]++; }");
    Run run =
        lockstep(
            Map.of(),
            "run @k.cl --global 1 --arg y=zeros:2 --save y=@y.csv --time-limit 0.5 --target "
                + target);
    assertThat(run.status()).isOne();
    assertThat(run.err()).contains("k.cl:1:13: error: kernel 'k' did not finish in 0.5 s");
    assertThat(folder.resolve("y.csv")).doesNotExist();
  }

  @Test
  void anArrayTakesOnlyItsOwnSizeOfHeap() throws Exception {
    Files.writeString(folder.resolve("k.cl"), "kernel void k(global float *y) { y[19999999]++; }");
    for (String start : new String[] {"zeros:2000x10000", "@y.npy"}) {
      Run run = lockstep(Map.of(), "run @k.cl --global 1 --save y=@y.npy --arg y=" + start);
      assertThat(run.status()).as(run.err()).isZero();
    }
    assertThat(TensorFile.map(folder.resolve("y.npy")).real(19_999_999)).isEqualTo(2);
  }

  /** Starts a run that takes a while to write its array. */
  private ProcessBuilder saving(String file) throws IOException {
    Path kernel = Files.writeString(folder.resolve("k.cl"), "kernel void k(global int *y) {}");
    return Launched.builder(
        Main.class.getName(),
        "run",
        kernel,
        "--global",
        1,
        "--arg",
        "y=zeros:16000000",
        "--save",
        "y=" + file);
  }

  private List<String> files() {
    return List.of(folder.toFile().list());
  }

  @Test
  void anInterruptedSaveLeavesTheOldFileAndNoOther() throws Exception {
    Path old = Files.writeString(folder.resolve("y.csv"), "old");
    Process run = saving(old.toString()).redirectErrorStream(true).start();
    while (run.isAlive() && files().size() == 2) {
      Thread.onSpinWait();
    }
    // A background job ignores Ctrl-C's own signal. The JVM treats this one alike.
    run.toHandle().destroy();
    assertThat(run.inputReader().readAllAsString()).doesNotContain("Exception");
    assertThat(run.waitFor()).isNotZero();
    assertThat(files()).containsExactlyInAnyOrder("k.cl", "y.csv");
    assertThat(old).hasContent("old");
  }

  @Test
  void aSaveThatFindsNoRoomLeavesTheOldFileAndNoOther() throws Exception {
    Path old = Files.writeString(folder.resolve("y.npy"), "old");
    ProcessBuilder builder = saving(old.toString());
    builder.command().addAll(0, List.of("sh", "-c", "ulimit -f 1000; exec \"$@\"", "sh"));
    Process run = builder.start();
    assertThat(run.errorReader().readAllAsString())
        .contains("y.npy: error: cannot write it")
        .doesNotContain("Exception");
    assertThat(run.waitFor()).isOne();
    assertThat(files()).containsExactlyInAnyOrder("k.cl", "y.npy");
    assertThat(old).hasContent("old");
  }

  @Test
  void aFullStandardOutputIsAnErrorAndAClosedPipeIsNone() throws Exception {
    Path full = Path.of("/dev/full");
    assumeTrue(Files.exists(full));
    Process run = saving("-").redirectOutput(full.toFile()).start();
    assertThat(run.errorReader().readAllAsString())
        .isEqualTo("lockstep: cannot write to standard output\n");
    assertThat(run.waitFor()).isOne();
    run = saving("-").start();
    run.getInputStream().close();
    assertThat(run.errorReader().readAllAsString()).isEmpty();
    assertThat(run.waitFor()).isZero();
  }

  @Test
  void anArrayThatDoesNotFitIsNamed() throws Exception {
    Files.writeString(folder.resolve("k.cl"), "kernel void k(global float *y) {}");
    assertThat(lockstep(Map.of(), "run @k.cl --global 1 --arg y=zeros:900000000").err())
        .contains("parameter 'y'", "takes 3434 MiB, which do not fit in memory");
  }

  @Test
  void withoutADriverTheCommandsSayWhatToInstall() throws Exception {
    Map<String, String> none = Map.of("OCL_ICD_VENDORS", folder.toString());
    Run devices = lockstep(none, "devices");
    assertThat(devices.out()).isEmpty();
    assertThat(devices.err()).contains("apt-get install pocl-opencl-icd");
    Files.writeString(folder.resolve("k.cl"), "kernel void k() {}");
    Run run = lockstep(none, "run @k.cl --global 1 --target opencl");
    assertThat(run.status()).isOne();
    assertThat(run.err()).contains("no OpenCL driver is installed", "apt-get install");
  }
}
