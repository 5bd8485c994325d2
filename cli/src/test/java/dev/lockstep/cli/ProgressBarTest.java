package dev.lockstep.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;

class ProgressBarTest {
  private static String shown(boolean onTerminal) {
    StringWriter err = new StringWriter();
    try (ProgressBar bar = new ProgressBar(new PrintWriter(err), onTerminal)) {
      bar.show(0.25);
      bar.show(0.251);
    }
    return err.toString();
  }

  @Test
  void drawsEachPercentOnceAndErasesItself() {
    assertThat(shown(true))
        .containsOnlyOnce("[" + "#".repeat(10) + ".".repeat(30) + "]  25%")
        .endsWith("\r\033[K");
  }

  @Test
  void writesNothingToAFile() {
    assertThat(shown(false)).isEmpty();
  }
}
