package dev.lockstep.cli.showcase;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.lockstep.cli.Run;
import dev.lockstep.measure.showcase.Exhibit;
import dev.lockstep.targets.Targets;
import dev.lockstep.targets.opencl.Installed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ShowcaseCommandTest {
  private static final Path FOLDER = Run.EXAMPLES.resolveSibling("showcase");

  @ParameterizedTest
  @EnumSource(Targets.class)
  void everyKernelIsRight(Targets target) {
    assumeTrue(target != Targets.OPENCL || !Installed.all().isEmpty(), "no OpenCL driver");
    Run run = Run.of("", "showcase", "--target", target.spelling());
    boolean isEmulated = target != Targets.CPU && target != Targets.OPENCL;
    for (Exhibit exhibit : Exhibit.values()) {
      assertThat(run.out())
          .as(run.err())
          .containsPattern(
              "(?m)^%s +%s +right +\\S+ +\\S+%s$"
                  .formatted(
                      exhibit.spelling(), target.spelling(), isEmulated ? " +\\d+ +\\d+" : ""));
    }
    assertThat(run.status()).isZero();
  }

  @Test
  void wrongAndRefusedKernelsAreShownAndFailTheCommand(@TempDir Path copy) throws IOException {
    for (Exhibit exhibit : Exhibit.values()) {
      String file = exhibit.spelling() + ".cl";
      String text = Files.readString(FOLDER.resolve(file));
      Files.writeString(
          copy.resolve(file),
          text.replace("exp2(x[i])", "exp2(x[i]) * 1.000001f")
              .replace("int sector", "double d; int sector"));
    }
    Run run = Run.of("", "showcase", copy, "--target", "vc4", "--json");
    assertThat(run.out())
        .contains(
            "\"exp2\",\"target\":\"vc4\",\"result\":\"wrong\"",
            "\"hsv\",\"target\":\"vc4\",\"result\":\"refused\"");
    assertThat(run.err()).contains("hsv.cl:", "no doubles");
    assertThat(run.status()).isEqualTo(1);
  }
}
