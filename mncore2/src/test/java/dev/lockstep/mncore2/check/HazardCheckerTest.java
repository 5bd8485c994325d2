package dev.lockstep.mncore2.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockstep.mncore2.Programs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HazardCheckerTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '=',
      textBlock =
          """
          zero $lm0                 = lpassa $lm100 $nowrite    = 2
          zero $lmb                 = lpassa $lm100 $nowrite    = 2
          zero $lm0|mvnop           = lpassa $lm0 $nowrite      = 2
          zero $lr0v                = lpassa $lr0v $nowrite     = 1
          zero $lr0                 = lpassa $r1 $nowrite       = 2
          zero $lr0/1000            = lpassa $lr0 $nowrite      = 1
          zero $lr0v                = lpassa $lr8v $nowrite     = 0
          zero $lr0v                = lpassa $lr[8,8,8,0] $t    = 0
          zero $lr0v                = lpassa $lr[4,4,4,0] $t    = 2
          zero $t                   = zero $lmt0                = 1
          l1bmd $lr0 $lb0           = l1bmp $lb1000 $t          = 2
          l1bmm@0 $lr0 $lb0         = l2bm@0 $lb0 $lc0          = 3
          l1bmd $lr0 $lb0           = l2bmd $lb256 $lc0         = 0
          l2bmb $lc0 $lb0           = l1bmm $lb0 $t             = 1
          l2bmb $lc0 $lb0           = l2bm@0 $lb512 $lc0        = 2
          l2bmi@0 $lb0 $lb64        = l1bmp $lb64 $t            = 2
          l2bmi@0 $lb0 $lb64        = l2bm@1 $lb512 $lc0        = 3
          l2bmi@0 $lb0 $lb64        = l2bm@0 $lb512 $lc0        = 0
          l2bm@0 $lb0 $lc0          = l2bmb $lc512 $lb512       = 3
          l2bmd $lb0 $lc256         = mvp/n512 $lc0@.0 $d0      = 1
          l2bmd $lb0 $lc0           = mvp/n256 $lc0@.0 $d0      = 0
          """)
  void theNopsThatItAsksForAreJustEnough(String write, String read, int nops) {
    assertThat(Programs.assemble(write + "|nop/" + nops + "|" + read).entries()).isNotEmpty();
    if (nops > 0) {
      assertThatThrownBy(() -> Programs.assemble(write + "|nop/" + (nops - 1) + "|" + read))
          .hasMessageContainingAll("[hazard]", "insert 1 nop");
    }
  }

  @Test
  void showsBothLinesTheResourceAndTheCure() {
    assertThatThrownBy(() -> Programs.assemble("zero $lr4|iinc $lr4 $t"))
        .hasMessage(
            """
            test:2:1: error: GRF0 address 4 is read 6 cycles too soon after a write [hazard]
              2 | iinc $lr4 $t
                | ^^^^^^^^^^^^
            test:1:1: note: written here, and the value takes 7 cycles
              1 | zero $lr4
                | ^^^^^^^^^
              fix: insert 2 nops before line 2
            """);
  }

  @Test
  void letsAnEarlyReadPassOnlyIfItsCyclesAreNeverStored() {
    String early = "zero $lr0v|iinc $lr[4,4,4,0] $nowrite|nop|iinc $aluf $nowrite|iinc $aluf $ls0/";
    assertThat(Programs.assemble(early + "0001").peWords()).isEqualTo(5);
    assertThatThrownBy(() -> Programs.assemble(early + "0011"))
        .hasMessageStartingWith("test:2:1: error: GRF0");
  }

  @Test
  void anMvRightAfterItsDataNeedsANopOnceTheProgramIsLonger() {
    String tail = "zero $t|".repeat(6) + "l2bmd $lb0 $lc0|mvp/n256 $lc0@.0 $d0";
    assertThatThrownBy(() -> Programs.assemble(tail)).hasMessageContaining("L2BM address 0");
    assertThat(Programs.assemble("mvp/n64 $d0@0 $p0@0|" + tail).mvWords()).isEqualTo(2);
  }
}
