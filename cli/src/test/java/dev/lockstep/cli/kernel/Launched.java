package dev.lockstep.cli.kernel;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.lockstep.cli.Run;
import dev.lockstep.targets.opencl.Installed;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Runs a JVM of its own, with the launcher's options. */
public final class Launched {
  static final Path EXAMPLES = Run.EXAMPLES.resolveSibling("kernels");

  private Launched() {}

  /** Skips a test of target opencl without a driver, except where CI has installed one. */
  public static void assumeTarget(String target) {
    assumeTrue(
        !target.equals("opencl")
            || System.getenv("LOCKSTEP_REQUIRE_OPENCL") != null
            || !Installed.all().isEmpty());
  }

  public static ProcessBuilder builder(Object... arguments) {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "--add-exports=java.base/jdk.internal.module=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path")));
    Stream.of(arguments).map(Object::toString).forEach(command::add);
    return new ProcessBuilder(command);
  }

  static Run java(Map<String, String> environment, Object... arguments)
      throws IOException, InterruptedException {
    ProcessBuilder builder = builder(arguments);
    builder.environment().putAll(environment);
    Process process = builder.start();
    String out = new String(process.getInputStream().readAllBytes(), UTF_8);
    String err = new String(process.getErrorStream().readAllBytes(), UTF_8);
    return new Run(process.waitFor(), out, err);
  }
}
