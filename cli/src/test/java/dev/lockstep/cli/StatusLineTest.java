package dev.lockstep.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.core.Progress;
import java.util.List;
import org.junit.jupiter.api.Test;

class StatusLineTest {
  @Test
  void aBarTellsWhatIsLeft() {
    assertThat(StatusLine.bar("judging", 0.25, 2))
        .isEqualTo("[#####...............]  25%, 6 s left, judging");
  }

  @Test
  void nothingIsShownWhileTheUserIsAwaited() {
    try (Progress outer = Progress.of("working");
        Progress inner = Progress.idle()) {
      outer.at(1, 2);
      assertThat(StatusLine.of(List.of(outer, inner), 0)).isEmpty();
    }
  }

  @Test
  void theOutermostStageThatKnowsItsPartHasTheBar() {
    try (Progress outer = Progress.of("working");
        Progress middle = Progress.of("judging");
        Progress inner = Progress.of("assembling")) {
      List<Progress> stages = List.of(outer, middle, inner);
      assertThat(StatusLine.of(stages, 0)).matches("assembling, \\d+ s");
      inner.at(9, 10);
      middle.at(1, 2);
      assertThat(StatusLine.of(stages, 0)).contains(" 50%").endsWith("judging");
      assertThat(StatusLine.of(stages, Double.MAX_VALUE)).isEmpty();
    }
  }
}
