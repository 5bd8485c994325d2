package dev.lockstep.cli.studio;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.core.Source;
import dev.lockstep.core.Traceable;
import dev.lockstep.studio.debug.Build;
import dev.lockstep.studio.web.Toolchain;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The code that the page shows beside a kernel must be the code that the machine steps through. */
class KernelBuildTest {
  private static final String KERNEL =
      """
      kernel void twice(float a, global const float *x, global float *y) {
        size_t i = get_global_id(0);
        y[i] = a * x[i] + 1.5f;
      }
      """;

  @ParameterizedTest
  @ValueSource(strings = {"mncore2", "vc4", "imagine"})
  void everyStepIsALineOfTheListing(String target) {
    List<String> options =
        List.of(
            ("--target " + target + " --global 16 --arg a=2 --arg x=zeros:16 --arg y=zeros:16")
                .split(" "));
    Build build =
        new CommandLineToolchain(Map.of())
            .build(new Toolchain.Job(Source.of("twice.cl", KERNEL), options, file -> file));

    assertThat(build.listing().text()).contains("twice.cl:3");
    Traceable machine = build.debuggee().machine().fork();
    assertThat(machine.next()).isPresent();
    do {
      machine
          .next()
          .ifPresent(line -> assertThat(line.text()).isEqualTo(build.listing().line(line.line())));
    } while (machine.step());
    assertThat(build.schedule().get().columns())
        .allMatch(
            column -> column.span().text().equals(build.listing().line(column.span().line())));
    assertThat(build.debuggee().output().get())
        .startsWith("y:")
        .anyMatch(row -> row.contains("1.5"));
  }
}
