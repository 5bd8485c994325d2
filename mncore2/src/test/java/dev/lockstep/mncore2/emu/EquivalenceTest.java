package dev.lockstep.mncore2.emu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockstep.mncore2.Programs;
import dev.lockstep.mncore2.RandomPrograms;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Results must not depend on the sharing of rows, on threads, or on which loops are hot. */
class EquivalenceTest {
  @Test
  void randomProgramsGiveTheSameBitsInEveryMode() {
    for (int seed = 0; seed < 40; seed++) {
      String program = RandomPrograms.withData(new Random(seed));
      long[] shared =
          Programs.longWords(Programs.dump(program, new Emulator.Options(1, true, false)));
      for (int threads = 1; threads <= 3; threads += 2) {
        long[] dense =
            Programs.longWords(Programs.dump(program, new Emulator.Options(threads, false, false)));
        assertThat(Arrays.mismatch(dense, shared)).as("seed %d", seed).isEqualTo(-1);
      }
    }
  }

  @Test
  void dirtyMemoryIsRandomButRepeatable() {
    String program = "d get $lm0n0c0b0m0 2|d get $lb0n1c0b1 2|d get $lc0n2c1 2";
    Emulator.Options dirty = new Emulator.Options(1, true, true);
    assertThat(Programs.longWords(Programs.dump(program, dirty)))
        .doesNotHaveDuplicates()
        .isEqualTo(Programs.longWords(Programs.dump(program, dirty)));
  }

  @Test
  void theEarliestFailureIsReportedWhicheverThreadMeetsIt() {
    String program =
        "d set $lr0n3c1b0m0p0 1 s3f800000_0|d set $lr2n0c0b0m0p0 1 s3f800000_0|"
            + "iinc $ls0v $nowrite|".repeat(600)
            + "gmmul $lx $lr0 $ln0|gmmul $lx $lr2 $ln0";
    assertThatThrownBy(() -> Programs.dump(program, new Emulator.Options(2, false, false)))
        .hasMessageStartingWith("test:603:");
  }
}
