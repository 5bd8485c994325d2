package dev.lockstep.cli.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.cli.kernel.Launched;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Fuzzes each reader with Jazzer, for some seeded runs or for {@code -Dfuzz.seconds}. The property
 * {@code fuzz.readers} is a pattern for their names. What is found stays in target/fuzz.
 */
class FuzzTest {
  private static final Integer SECONDS = Integer.getInteger("fuzz.seconds");
  private static final int RUNS = 300;

  /** An input that takes longer counts as a hang. Coverage makes code several times slower. */
  private static final int HANG_SECONDS = 60;

  static Stream<Reader> readers() {
    return Stream.of(Reader.values())
        .filter(reader -> reader.name().matches(System.getProperty("fuzz.readers", ".*")));
  }

  @ParameterizedTest
  @MethodSource("readers")
  void noInputCrashesOrHangs(Reader reader, @TempDir Path scratch)
      throws IOException, InterruptedException {
    Path found = Files.createDirectories(Path.of("target/fuzz", reader.name()).toAbsolutePath());
    Path corpus = Files.createDirectories((SECONDS == null ? scratch : found).resolve("corpus"));
    reader.writeSeeds(corpus, scratch);
    Path log = found.resolve("log");
    Process process =
        Launched.builder(
                "-Xmx1g",
                "-XX:+UseSerialGC",
                SECONDS == null ? "-XX:TieredStopAtLevel=1" : "-XX:+TieredCompilation",
                "-Dlockstep.root=" + Reader.ROOT,
                "com.code_intelligence.jazzer.Jazzer",
                "--target_class=" + Fuzzed.class.getName(),
                "--target_args=" + reader + " " + scratch,
                "--instrumentation_includes=dev.lockstep.**",
                "--custom_hook_includes=dev.lockstep.**",
                "--reproducer_path=" + found,
                "-artifact_prefix=" + found + "/",
                "-timeout=" + HANG_SECONDS,
                "-max_len=8192",
                SECONDS == null ? "-runs=" + RUNS : "-max_total_time=" + SECONDS,
                "-seed=" + (SECONDS == null ? 1 : 0),
                corpus)
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    int status = process.waitFor();
    String said = new String(Files.readAllBytes(log), UTF_8);
    assertThat(status).as(said.substring(Math.max(0, said.length() - 4000))).isZero();
    // Inputs that never reached the reader would all have the same coverage.
    assertThat(said).containsPattern("DONE +cov: [0-9]+ ft: [0-9]+ corp: (?!1/)");
  }
}
