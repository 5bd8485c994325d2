package dev.lockstep.cli.flow;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.lockstep.cli.Main;
import dev.lockstep.cli.Run;
import dev.lockstep.cli.kernel.Launched;
import dev.lockstep.core.Png;
import dev.lockstep.core.Tensor;
import dev.lockstep.core.TensorFile;
import dev.lockstep.flow.Checkpoint;
import java.awt.Color;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FlowCommandTest {
  @TempDir Path folder;

  /** Runs a command line in which {@code @} stands for the folder. */
  private Run flow(String words) {
    return Run.of(
        "",
        Stream.of(("flow " + words).split(" "))
            .map(word -> word.replace("@", folder + "/"))
            .toArray());
  }

  @Test
  void theFilesAgreeWithEachOther() throws IOException {
    Run run =
        flow(
            "cavity --size 9,7 --re 40 --json --centrelines @c.csv --velocity @u.npy --pressure @p.npy --vtk @f.vtk --image @f.png");
    assertThat(run.out()).contains("\"steady\":true", "\"mlups\":", "\"size\":[9,7]");
    Tensor velocity = TensorFile.read(folder.resolve("u.npy"));
    assertThat(velocity.shape()).containsExactly(7, 9, 2);
    assertThat(TensorFile.read(folder.resolve("p.npy")).shape()).containsExactly(7, 9);
    double[] middle = Arrays.copyOfRange(velocity.toDoubles(), 62, 64);
    List<String> lines = Files.readAllLines(folder.resolve("c.csv"));
    assertThat(lines).hasSize(12).startsWith("position,u,v", "0.0,0.0,0.0").endsWith("1.0,1.0,0.0");
    assertThat(Stream.of(lines.get(6).split(",")).map(Float::valueOf))
        .containsExactly(0.5f, (float) middle[0], (float) middle[1]);
    byte[] vtk = Files.readAllBytes(folder.resolve("f.vtk"));
    String text = new String(vtk, ISO_8859_1);
    assertThat(text).contains("DIMENSIONS 9 7 1\n", "POINT_DATA 63\n", "SCALARS pressure float");
    int data = text.indexOf("velocity float\n") + "velocity float\n".length();
    assertThat(ByteBuffer.wrap(vtk).getFloat(data + 31 * 12)).isEqualTo((float) middle[0]);
    BufferedImage image = ImageIO.read(folder.resolve("f.png").toFile());
    // The lid is at the top, where the picture is bright.
    assertThat(new Color(image.getRGB(400, 17)).getRed()).isGreaterThan(200);
  }

  @Test
  void aChannelReportsItsForces() throws IOException {
    Png.write(folder.resolve("m.png"), 80, 20, pen -> pen.fillRect(20, 8, 4, 4));
    Run run = flow("channel --mask @m.png --re 5 --steps 96 --forces - --vtk @f.vti");
    assertThat(run.err()).contains("channel of 80 x 20 at Re 5", "drag coefficient");
    assertThat(run.out().lines()).hasSize(5).element(1).asString().startsWith("24,0.1,");
    assertThat(Files.size(folder.resolve("f.vti"))).isGreaterThan(80 * 20 * 5 * 4);
  }

  @ParameterizedTest
  @ValueSource(strings = {"opencl", "vc4", "mncore2", "imagine"})
  void otherTargetsAgree(String target) {
    Launched.assumeTarget(target);
    assertThat(flow("channel --size 16,8 --re 5 --steps 12 --velocity @cpu.npy").status()).isZero();
    assertThat(
            flow("channel --size 16,8 --re 5 --steps 12 --velocity @other.npy --target " + target)
                .err())
        .isEmpty();
    assertThat(TensorFile.read(folder.resolve("other.npy")).toDoubles())
        .containsExactly(TensorFile.read(folder.resolve("cpu.npy")).toDoubles(), within(1e-5));
  }

  @Test
  void aResumedRunNeedsNoOptionsAndRefusesOthers() {
    flow(
        "channel --size 40,10,3 --re 20 --precision double --collision trt --steps 90 --checkpoint @whole");
    flow(
        "channel --size 40,10,3 --re 20 --precision double --collision trt --steps 31 --checkpoint @part");
    assertThat(flow("channel --resume @part --re 21").err())
        .contains("Reynolds number is 20.0, not 21.0");
    assertThat(flow("cavity --resume @part").err()).contains("flow is channel, not cavity");
    assertThat(flow("channel --resume @part --steps 10").err())
        .contains("at step 31 already", "give 41");
    assertThat(flow("channel --resume @part --vtk @part").err()).contains("would replace");
    assertThat(flow("channel --resume @part --re 20 --steps 90 --checkpoint @part").status())
        .isZero();
    assertThat(folder.resolve("part")).hasSameBinaryContentAs(folder.resolve("whole"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          pipe --size 8 | 2 | cavity and channel
          cavity | 2 | --size is needed
          cavity --size 1,024 | 2 | --size takes N[,N[,N]]
          cavity --size 8 --re -4 | 2 | --re takes a number above 0
          cavity --size 8 --precision half | 2 | single or double
          cavity --size 8 --mask @m.png | 2 | --mask is for the channel
          cavity --size 8 --image - | 2 | --image needs a file
          cavity --size 8 --centrelines - --json | 2 | standard output
          cavity --size 8 --vtk @a --image @a | 2 | would replace
          cavity --size 8 --forces @f.csv | 2 | needs a channel with obstacles
          cavity --size 8 --vtk @none/a.vtk | 1 | no such file or directory
          cavity --size 32 --re 1e6 | 1 | cannot be stable
          cavity --size 900000 | 1 | use at most
          cavity --size 99999999999 | 1 | cells along an axis
          cavity --size 64 --re 6000 --image @f.png --checkpoint @c | 1 | diverged at step
          channel --mask @none.png | 1 | no such file
          """)
  void mistakesAreExplainedAndLeaveNoFile(String words, int status, String message) {
    Run run = flow(words);
    assertThat(run.err()).contains(message);
    assertThat(run.status()).isEqualTo(status);
    assertThat(folder).isEmptyDirectory();
  }

  private long files() throws IOException {
    try (Stream<Path> all = Files.list(folder)) {
      return all.count();
    }
  }

  @Test
  void aRunKilledWhileItWritesLeavesTheEarlierCheckpointWhole()
      throws IOException, InterruptedException {
    Path file = folder.resolve("state");
    // A second file shows that a write was under way, which few kills miss.
    for (int attempt = 0; attempt < 10 && files() < 2; attempt++) {
      Process process =
          Launched.builder(
                  Main.class.getName(),
                  "flow",
                  "cavity",
                  "--size",
                  700,
                  "--checkpoint",
                  file,
                  "--checkpoint-every",
                  1e-9)
              .start();
      while (process.isAlive() && !(Files.exists(file) && files() == 2)) {
        Thread.sleep(1);
      }
      process.destroyForcibly().waitFor();
    }
    assertThat(files()).isEqualTo(2);
    long steps = Checkpoint.open(file).steps();
    assertThat(flow("cavity --resume @state --steps " + (steps + 1)).out())
        .contains("stopped at step " + (steps + 1));
  }
}
