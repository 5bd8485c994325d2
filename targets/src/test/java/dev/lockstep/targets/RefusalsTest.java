package dev.lockstep.targets;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockstep.compiler.Program;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RefusalsTest {
  private static final Program HUGE =
      Program.compile(
          "kernel void k(global int *a) { int s = *a; "
              + "s = (s >> 3) ^ (s << 5) ^ (s + 1);".repeat(11_000)
              + " *a = s; }");

  @ParameterizedTest
  @EnumSource(names = {"MNCORE2", "VC4", "IMAGINE"})
  void aHugeKernelIsRefusedBeforeAnyPass(Targets target) {
    try (Device device = target.open(Targets.Settings.usual())) {
      assertThatThrownBy(() -> device.build(HUGE, null))
          .hasMessageContaining("more than 131072 operations");
    }
  }
}
