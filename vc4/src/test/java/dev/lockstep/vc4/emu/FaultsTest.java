package dev.lockstep.vc4.emu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockstep.core.InputException;
import dev.lockstep.core.RunLimit;
import dev.lockstep.vc4.VideoCore4;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FaultsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '=',
      textBlock =
          """
          nop|sacq -, 4                     = 2 = waits to acquire semaphore 4, which is 0
          .rep i, 16|srel -, 4|.endr        = 2 = waits to release semaphore 4, which is 15
          read mutex|read mutex             = 2 = waits for the mutex, which it holds itself
          nop|ldtmu1                        = 2 = waits for a result of TMU1, but has requested none
          mov r0, 4096|.rep i, 9|mov t0s, r0|.endr = 3 = waits for room in TMU0
          nop|mov r0, vpm                   = 2 = waits to read the VPM
          .rep i, 2|mov vr_setup, vpm_setup(2, 1, h32(0))|.endr|.rep i, 3|read vpm|.endr = 5 = setup was dropped
          shl r0, elem_num, 11|mov r1, 4096|add t0s, r0, r1 = 3 = reads lane 1 through TMU0 at 0x1800, outside
          nop|mov r0, unif                  = 2 = reads a uniform at
          mov vw_setup, vdw_setup_0(1, 16, dma_h32(0, 0))|mov vw_addr, 8 = 2 = stores by DMA at 0x8, outside
          mov vr_setup, vdr_setup_0(3, 16, 1, 0)|mov vr_addr, 8 = 2 = loads by DMA at 0x8, outside
          mov vw_setup, vdw_setup_0(2, 16, dma_h32(63, 0))|mov vw_addr, 8 = 2 = runs past the VPM's 64 rows
          nop|mov vw_addr, 8                = 2 = starts DMA before any DMA setup
          nop|mov vpm, 8                    = 2 = before any write setup
          bra -, 0x800|nop|nop|nop          = 4 = goes on to 0x800, outside loaded memory
          :a|brr -, r:a|brr -, r:a          = 3 = branches too soon
          nop|mov tlbz, r0                  = 2 = serves only graphics
          nop|bkpt                          = 2 = reaches a breakpoint
          :a|brr -, r:a|nop|nop|nop         = 3 = still running at the limit of 1001 instructions
          """)
  void aFaultNamesItsLineHoweverTheCodeRuns(String program, int line, String message) {
    for (long translateAfter : new long[] {0, Long.MAX_VALUE}) {
      VideoCore4 machine =
          Launch.on(
              new VideoCore4(new Emulator.Options(new RunLimit(1001), translateAfter)), program);
      assertThatThrownBy(machine::run)
          .hasMessageContainingAll("<text>:" + line + ":", "QPU 0", message);
      assertThatThrownBy(machine::step).hasMessageContaining(message);
    }
  }

  @Test
  void aDeadlockSaysWhatEachQpuWaitsFor() {
    String program = "read mutex|mov.setf -, qpu_num|brr.anynz -, r:end|nop|nop|nop|sacq -, 2|:end";
    assertThatThrownBy(() -> Launch.run(program, new int[3][0]))
        .isInstanceOfSatisfying(
            InputException.class,
            failure ->
                assertThat(failure.diagnostics())
                    .extracting(one -> one.span().line() + " " + one.message())
                    .containsExactly(
                        "7 deadlock: QPU 0 waits to acquire semaphore 2, which is 0",
                        "1 deadlock: QPU 1 waits for the mutex, which QPU 0 holds",
                        "1 deadlock: QPU 2 waits for the mutex, which QPU 0 holds"));
  }
}
