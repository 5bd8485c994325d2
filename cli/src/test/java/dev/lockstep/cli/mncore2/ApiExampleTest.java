package dev.lockstep.cli.mncore2;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.cli.Run;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Compiles and runs the example as users do, and holds the manual to what it prints. */
class ApiExampleTest {
  @Test
  void theExamplePrintsWhatTheManualShows() throws IOException, InterruptedException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Process process =
        new ProcessBuilder(
                java,
                "-cp",
                System.getProperty("java.class.path"),
                Run.EXAMPLES.resolve("Square.java").toString())
            .start();
    String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor())
        .as(new String(process.getErrorStream().readAllBytes(), UTF_8))
        .isZero();
    assertThat(printed).contains("[1.0, 2.0, 5.0, 10.0, 17.0, 26.0, 37.0, 57.25]", "ACCEPTED");
    assertThat(Run.EXAMPLES.resolve("../../docs/mncore2-api.md")).content().contains(printed);
  }
}
