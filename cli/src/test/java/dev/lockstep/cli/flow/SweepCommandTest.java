package dev.lockstep.cli.flow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.cli.Run;
import dev.lockstep.cli.kernel.Launched;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SweepCommandTest {
  private static final String OTHER =
      "gpu = [((64, (32, 1), 'single', True, True), [800, 831]), ((64, (32";

  @TempDir Path folder;

  private Run sweep(String words) {
    return Run.of(
        OTHER,
        Stream.of(("sweep " + words).split(" "))
            .map(word -> word.replace("@", folder + "/"))
            .toArray());
  }

  @Test
  void aFlowsRecordsReadBackAndArePlottedBesideAnother() throws IOException {
    Run run =
        sweep(
            "cavity --size 32,900000 --precision single --cse on --padding on --samples 3 --csv @r.csv --records @r.py --plot @r.png --compare -");
    assertThat(run.err()).contains("breaks off after 1 whole records");
    assertThat(run.out())
        .contains(
            "size=900000 group=1x1 precision=single cse=on padding=on: 900000 x 900000 needs",
            "whose memory moves",
            "best of 1 on gpu");
    assertThat(Files.readAllLines(folder.resolve("r.csv"))).hasSize(3);
    assertThat(folder.resolve("r.png")).isNotEmptyFile();
    assertThat(sweep("@r.py --json").out())
        .containsPattern(
            "\"best\":\\[\\{\"setting\":\\{\"size\":32,\"group\":\\[1,1],\"precision\":\"single\",\"cse\":true,\"padding\":true},\"samples\":\\[[^,]+,[^,]+,[^,]+]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"cpu", "opencl"})
  void aKernelIsBuiltForEveryValue(String target) throws IOException {
    Launched.assumeTarget(target);
    Files.writeString(
        folder.resolve("k.cl"),
        """
        #if EACH == 3
        #error no threes
        #endif
        kernel void k(global float *a) { for (int i = 0; i < EACH; i++) a[get_global_id(0) * EACH + i] += SUM; }
        """);
    Run run =
        sweep(
            "@k.cl -DEACH=3,4 -DSUM=min(1,2) --global 4096/EACH --arg a=zeros:4096 --samples 1 --records - --plot @k.png --target "
                + target);
    assertThat(run.err())
        .containsPattern("EACH=3 SUM=min\\(1,2\\): .*no threes")
        .contains("us a launch");
    assertThat(run.out())
        .matches("\\w+ = \\[\\(\\('4096/EACH', 4, 'min\\(1,2\\)'\\), \\[[-0-9.E]+]\\)]\n");
    assertThat(folder.resolve("k.png")).isNotEmptyFile();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          cavity --group 64 | 2 | --group needs --target opencl
          cavity -DN=1 | 2 | -D is for sweeps of kernels
          cavity --cse yes | 2 | on or off
          cavity --samples 0 | 2 | from 1 to 1000
          cavity --target vc4 | 1 | a sweep times cpu or opencl
          @k.cl --size 8 | 2 | --size is for sweeps of flows
          @k.cl | 2 | --global is needed
          @k.cl --global 8/N | 1 | `N` in the size `8/N`
          @k.cl --global 8 | 1 | has no argument
          @k.cl --global 8 --csv @k.cl | 2 | would replace
          @none.txt | 1 | no such file
          """)
  void mistakesAreExplained(String words, int status, String message) throws IOException {
    Files.writeString(folder.resolve("k.cl"), "kernel void k(global int *a) { a[0] = 1; }");
    Run run = sweep(words);
    assertThat(run.err()).contains(message);
    assertThat(run.status()).isEqualTo(status);
  }
}
