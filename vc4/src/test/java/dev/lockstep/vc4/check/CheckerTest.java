package dev.lockstep.vc4.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.Diagnostic.Severity;
import dev.lockstep.core.Span;
import dev.lockstep.vc4.asm.Assembly;
import dev.lockstep.vc4.asm.Qasm;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckerTest {
  private static final String END = "nop | nop | thrend | nop | nop";

  private static String findings(String program) {
    List<Diagnostic> found = Qasm.assemble(program.replace("END", END)).check().diagnostics();
    return found.isEmpty() ? "none" : Qasm.summary(found);
  }

  /** Each rule has a program that breaks it, and beside it one that only just keeps it. */
  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          mov ra1, r0 | mov r1, ra1                       => 2 read-after-write
          nop; mov rb1, r0 | add r1, r0, rb1              => 2 read-after-write
          mov ra1, r0 | mov r1, rb1 | mov r1, ra1         => none
          mov rb1, r0 | add r1, r0, 1                     => none
          mov r0, 1 | mov r1, r0 << 1                     => 2 rotate-after-write
          mov r5rep, 1 | mov r1, r0 << r5                 => 2 rotate-after-write
          mov r5rep, 1 | mov r1, r0 << 1                  => none
          mov.ifz r0, r2 | mov r1, r0 << 1                => none
          mov.ifz r0, r2 | mov r1, r0 << r5               => 2 rotate-after-write
          mov.ifz unif_addr, r0                           => 1 conditional-io
          fmul r2 >> 8, r4, ra0                           => 1 rotation
          fmul r2 >> 1, r4, ra0                           => none
          mov recip, r0 | nop | mov r0, r4                => 3 sfu-busy
          mov exp, r0 | mov log, r0                       => 2 sfu-busy
          mov t0s, r0 | mov exp, r0 | ldtmu0              => 3 sfu-busy
          mov recip, r0 | nop | nop | mov r0, r4          => none
          mov unif_addr, r0 | nop | mov r0, unif          => 3 uniform-pointer
          mov unif_addr, r0 | nop | nop | mov r0, unif    => none
          nop | nop | mov tlbz, r0 | nop | mov r0, ms_mask => 5 multisample-mask
          nop | nop | mov tlbz, r0 | mov r0, rev_flag     => none
          nop | sbwait                                    => 2 early-scoreboard
          nop | nop | sbwait                              => none
          mov tmurs, 1 | nop | mov t1s, r0                => 3 tmu-noswap
          mov tmurs, 1 | nop | nop | mov t1s, r0          => none
          mov t0s, r0 | mov tmurs, 1                      => 2 late-noswap
          mov t0s, r0 | mov t0s, r0; ldtmu0               => 2 peripherals
          mov recip, mutex                                => 1 peripherals
          add r0, r1, r2; fmul r0, r1, r2                 => 1 double-write
          mov.ifz r0, r1; mov.ifn r0, r2                  => 1 double-write
          mov.ifz r0, r1; mov.ifnz r0, r2                 => none
          mov.ifz t0s, r0                                 => 1 conditional-queue
          mov.ifz vw_addr, r0                             => 1 conditional-io
          mov.ifz irq, r0                                 => none
          mov vpm.8asf, r0                                => 1 partial-io
          mov vpm.8888sf, r0                              => none
          mov vpm, r0; mov vw_setup, r1                   => 1 vpm-conflict
          mov vpm, r0; mov r1, vpm                        => none
          .code | .long 0x10020827199e7000                => 2 reserved
          mov t0s, r0 | ldtmu1                            => 2 tmu-queue
          .rep i, 6 | mov t0s, r0 | .endr                 => 2 tmu-queue
          .rep i, 4 | mov t0s, r0; | mov t1s, r0 | .endr | ldtmu0 | mov t0s, r0 => none
          """)
  void inStraightCode(String program, String expected) {
    assertThat(findings(program + " | END")).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          mov r0, unif; thrend | nop | nop                => 1 end-io
          thrend | nop | mov vw_addr, r0                  => 3 end-io
          thrend | read vw_wait | nop                     => 2 end-dma-wait
          thrend | mov r0, rb14 | nop                     => 2 end-register-14
          mov ra1, r0; thrend | nop | nop                 => 1 end-write
          thrend | nop | mov tlbz, r0                     => 3 end-depth
          mov r0, unif | thrend | mov ra1, r0 | mov irq, 1 => none
          thrend | nop                                    => 1 delay-slots
          nop                                             => 0 no-end
          brr.allz -, r:a | nop | nop | nop | END | :a | nop => 11 runs-off
          brr.allz -, 4 | nop | nop | nop | END           => 1 branch-target
          brr.allz -, r:a | nop | nop | nop | END | :a | .long 0 => 1 branch-target
          """)
  void atTheEnd(String program, String expected) {
    assertThat(findings(program)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          :a | mov r0, ra1 | brr.allz -, r:a | nop | nop | mov ra1, r0 | END => 2 read-after-write
          brr.allz -, r:a | nop | nop | mov ra1, r0 | mov r0, ra1 | :a | END => 5 read-after-write
          brr -, r:a | nop | nop | mov ra1, r0 | mov r0, ra1 | :a | END      => none
          brr -, r:a | nop | mov recip, r0 | nop | nop | :a | mov r0, r4 | END => 7 sfu-busy
          brr ra2, r:a | mov r0, ra2 | nop | nop | :a | END                  => 2 read-after-write
          brr.allz -, r:a | nop | brr.anyc -, r:a | nop | nop | nop | :a | END => 3 branch-distance
          brr -, r:a | nop | nop | nop | .long -1 | :a | END                 => none
          END | ::second | mov ra1, r0 | mov r0, ra1 | END                   => 8 read-after-write
          """)
  void acrossBranches(String program, String expected) {
    assertThat(findings(program)).isEqualTo(expected);
  }

  @Test
  void aBranchInTheLastDelaySlotTakesItsOwnSlotsFromTheFirstTarget() {
    String program =
        "brr -, r:a | nop | nop | brr -, r:b | :b | mov r0, ra1 | END | :a | nop | nop | mov ra1, r0";
    assertThat(findings(program)).isEqualTo("6 read-after-write");
  }

  @Test
  void aSubroutineReturnsToItsOwnCallersOnly() {
    String program =
        """
        .macro call, routine
          brr ra0, routine
          nop | nop | nop
        .endm
        call r:writes_ra1
        mov r0, ra3
        call r:writes_ra3
        mov r0, ra3
        END
        :writes_ra1
        bra -, ra0 | nop | nop | mov ra1, r0
        :writes_ra3
        mov r1, ra0 | mov ra2, r1 | nop
        bra -, ra2 | nop | nop | mov ra3, r0
        """;
    Findings report = Qasm.assemble(program.replace("END", END)).check();
    assertThat(Qasm.summary(report.diagnostics())).isEqualTo("10 read-after-write");
    assertThat(report.diagnostics().getFirst().notes())
        .extracting(note -> note.span().text())
        .containsExactly("mov ra3, r0", "bra -, ra2");
    assertThat(report.unfollowed()).isEmpty();
  }

  @Test
  void theCasesOfAJumpTableAreFollowedAndItsBranchIsListed() {
    String program =
        """
        shl ra0, unif, 5 | nop
        brr -, ra0 | nop | nop | mov recip, r0
        brr -, r:done | nop | nop | nop
        brr -, r:done | mov r0, r4 | nop | nop
        :done | mov r0, r4 | END
        """;
    Findings report = Qasm.assemble(program.replace("END", END)).check();
    assertThat(Qasm.summary(report.diagnostics())).isEqualTo("12 sfu-busy");
    assertThat(report.unfollowed()).extracting(Span::line).containsExactly(3);
  }

  @Test
  void aFindingNamesTheMacrosOfBothWords() {
    String program =
        ".macro put | mov ra1, r0 | .endm | .macro get | mov r0, ra1 | .endm | put | get | " + END;
    assertThat(Qasm.assemble(program).check().diagnostics().getFirst().render())
        .contains(
            "t.qasm:5:1: error: ",
            "t.qasm:2:1: note: this runs just before it",
            "t.qasm:8:1: note: in macro `get`",
            "t.qasm:7:1: note: the earlier word is in macro `put`",
            "fix: put 1 more instruction between them");
  }

  @Test
  void bareWordsThatNoPathReachesMayBeData() {
    String hazard = " | mov ra1, r0 | mov r0, ra1 | ";
    Assembly source = Qasm.assemble("nop" + hazard + END + hazard + END);
    assertThat(source.check().count(Severity.ERROR)).isEqualTo(2);
    assertThat(Assembly.of(source.program()).check().diagnostics())
        .extracting(Diagnostic::severity)
        .containsExactly(Severity.ERROR, Severity.WARNING);
  }

  @Test
  void manyWarningsDoNotHideAnError() {
    String program = ".rep i, 500 | mov.ifz vw_addr, r0 | .endr | mov.ifz vpm, r0 | " + END;
    assertThat(findings(program)).endsWith("4 conditional-queue");
  }
}
