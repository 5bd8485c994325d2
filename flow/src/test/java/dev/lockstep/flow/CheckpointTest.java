package dev.lockstep.flow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockstep.flow.cases.Case;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckpointTest {
  @TempDir Path folder;

  private byte[] saved(Flow flow) throws IOException {
    Checkpoint.write(folder.resolve("saved"), flow);
    return Files.readAllBytes(folder.resolve("saved"));
  }

  private Flow resumed(byte[] bytes, Tuning tuning) throws IOException {
    return Checkpoint.open(Files.write(folder.resolve("read"), bytes)).resume(Flows.cpu(3), tuning);
  }

  @ParameterizedTest
  @CsvSource({"1, SINGLE, 33", "1, DOUBLE, 0", "7, SINGLE, 20", "7, DOUBLE, 33"})
  void aResumedFlowHasTheSameBits(int depth, Precision precision, int steps) throws IOException {
    Flow whole =
        Flow.start(
            Flows.jumble(new Random(depth), new Size(35, 18, depth), precision), Flows.cpu(1));
    whole.advance(steps);
    Flow resumed = resumed(saved(whole), new Tuning(null, true, Tuning.Padding.ALWAYS, false));
    whole.advance(51);
    resumed.advance(51);
    assertThat(Flows.state(resumed)).isEqualTo(Flows.state(whole));
    assertThat(saved(resumed)).isEqualTo(saved(whole));
  }

  @Test
  void aResumedFlowIsSteadyAtTheSameStep() throws IOException {
    Setup setup = Flows.setUp(Case.CAVITY, new Size(24, 24), 100, Collision.BGK, Precision.SINGLE);
    Flow whole = Flow.start(setup, Flows.cpu(1));
    Run.toSteadyState(whole);
    Flow broken = Flow.start(setup, Flows.cpu(1));
    for (Run run = new Run(broken, whole.steps() - 7, 0); !run.isOver(); ) {
      run.proceed(Long.MAX_VALUE);
    }
    Flow resumed = resumed(saved(broken), Tuning.BEST);
    Run.toSteadyState(resumed);
    assertThat(saved(resumed)).isEqualTo(saved(whole));
  }

  @Test
  void anyDamageIsNoticed() throws IOException {
    Flow flow =
        Flow.start(Flows.jumble(new Random(1), new Size(5, 4), Precision.SINGLE), Flows.cpu(1));
    flow.advance(3);
    byte[] good = saved(flow);
    for (int at = 0; at < good.length; at += at < 40 ? 1 : 13) {
      byte[] changed = good.clone();
      changed[at] ^= 0x10;
      String complaint =
          at < 14 ? "not a checkpoint" : at < 18 ? "its format has version" : "damaged";
      assertThatThrownBy(() -> resumed(changed, Tuning.BEST)).hasMessageContaining(complaint);
      byte[] cut = Arrays.copyOf(good, at);
      assertThatThrownBy(() -> resumed(cut, Tuning.BEST))
          .hasMessageContaining(at < 14 ? "not a checkpoint" : "cut short");
    }
  }

  /** The file is a 6 x 5 cavity at step 11. Every later release must open it. */
  @Test
  void versionOneOpens() {
    Checkpoint checkpoint = Checkpoint.open(Path.of("src/test/resources/version-1.checkpoint"));
    Flow resumed = checkpoint.resume(Flows.cpu(1), Tuning.BEST);
    Flow fresh =
        Flow.start(Case.CAVITY.setUp(Case.CAVITY.usual(new Size(6, 5)), null), Flows.cpu(1));
    fresh.advance(20);
    resumed.advance(9);
    assertThat(Flows.state(resumed)).isEqualTo(Flows.state(fresh));
  }
}
