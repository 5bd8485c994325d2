package dev.lockstep.vc4.emu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.vc4.VideoCore4;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Single behaviours, with the values that Broadcom's guide, its errata or hardware records give.
 */
class InstructionsTest {
  /** The flags are Z, N and C. */
  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          fadd,    3f800000, 90000000, 3f7fffff, 001
          fadd,    3f800000, 00000001, 3f800000, 001
          fadd,    00000000, 7fffffff, 7f800000, 001
          fadd,    00000000, ffffffff, ff800000, 010
          fadd,    80000000, 80000000, 00000000, 100
          fsub,    3f800000, 3f800000, 00000000, 100
          fmul,    70000000, f0000000, ff800000, 010
          fmul,    00000000, ffffffff, 00000000, 100
          fmin,    3f800000, bf800000, bf800000, 011
          fmaxabs, bf800000, 00000001, 3f800000, 001
          add,     ffffffff, 00000001, 00000000, 101
          sub,     00000000, 00000001, ffffffff, 011
          asr,     7fffffff, 7fffffff, 00000000, 101
          shl,     80000001, 00000021, 00000002, 001
          ror,     00000001, 00000001, 80000000, 010
          max,     00000001, ffffffff, 00000001, 001
          mul24,   ffffffff, ffffffff, fe000001, 011
          v8adds,  80ff0102, 8001fe03, ffffff05, 010
          v8subs,  01ff0203, 02010302, 00fe0001, 000
          v8muld,  ff808000, 7f80ff55, 7f408000, 000
          """)
  void anOperationGivesItsResultAndFlags(String op, String x, String y, String result, String znc) {
    VideoCore4 machine =
        Launch.run("ldi r0, 0x%s|ldi r1, 0x%s|%s.setf r2, r0, r1".formatted(x, y, op));
    assertThat(Launch.vector(machine, "R", 2)).isEqualTo(Launch.lanes(result));
    long[] flags = {
      machine.read("FLAGS", 0, 0), machine.read("FLAGS", 0, 16), machine.read("FLAGS", 0, 32)
    };
    assertThat("" + flags[0] + flags[1] + flags[2]).isEqualTo(znc);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '=',
      textBlock =
          """
          ldi r1, 0x7fffffff|itof r0, r1                                      = 4effffff
          ldi r1, -2.75|ftoi r0, r1                                           = fffffffe
          ldi r1, 0x70000000|ftoi r0, r1                                      = 0
          ldi r1, 0x8000|clz r0, r1                                           = 10
          ldi r0, [0,1,-2,-1,0,1,-2,-1,0,1,-2,-1,0,1,-2,-1]                   = 0 1 fffffffe ffffffff
          mov r1, elem_num|nop|mov r0, r1 >> 1                                = f 0 1 2 3 4 5 6 7 8 9 a b c d e
          mov ra1, elem_num|nop|mov r0, ra1 >> 1                              = 3 0 1 2 7 4 5 6 b 8 9 a f c d e
          mov r1, elem_num|mov r5rep, 14|nop|mov r0, r1 >> r5                 = 2 3 4 5 6 7 8 9 a b c d e f 0 1
          mov r5quad, elem_num|mov r0, r5                                     = 0 0 0 0 4 4 4 4 8 8 8 8 c c c c
          add r5rep, elem_num, 7|mov r0, r5                                   = 7
          read elem_num|mov r0, ra39                                          = c d e f
          nop; v8adds r1, elem_num, 1|nop; mnop r0                            = d e f 10
          mov ra1, 1|mov rb1, 2|nop|mov ra1, rb1; mov rb1, ra1|nop|sub r0, ra1, rb1 = 1
          and.setf -, elem_num, 1|mov r1, 5|mov.ifz r0, r1; mov.ifnz r0, 6    = 5 6
          and.setf -, elem_num, 1|and.ifz.setf -, elem_num, 2|mov.ifz r0, 1   = 1 0 0 0
          ldi ra1, 0x8001c000|nop|add r0, ra1.16b, 0                          = ffff8001
          ldi ra1, 0x8001c000|nop|fmax r0, ra1.16a, ra1.16a                   = c0000000
          ldi ra1, 0x80000000|nop|fmax r0, ra1.8d, ra1.8d                     = 3f008080
          ldi ra1, 0x12345678|mov r1, 300|add ra1.8bs, r1, 0|nop|mov r0, ra1  = 1234ff78
          ldi ra1, 0x12345678|mov r1, 1.0|fadd ra1.16b, r1, r1|nop|mov r0, ra1 = 40005678
          ldi r1, 0x7fffffff|add ra1.32s, r1, 1|nop|mov r0, ra1               = 7fffffff
          mov r1, 0.5|nop; fmul r0.8888sf, r1, r1                             = 40404040
          mov r1, 0.5|.long 0x11b049e0209e7009                                = 40404040
          mov recip, 4.0|nop|nop|mov r0, r4                                   = 3e800000
          mov recip, 0|nop|nop|mov r0, r4                                     = 7f800000
          ldi recipsqrt, -16.0|nop|nop|mov r0, r4                             = 3e800000
          ldi exp, 3.0|nop|nop|mov r0, r4                                     = 41000000
          ldi log, -8.0|nop|nop|mov r0, r4                                    = 40400000
          brr -, r:a|add r0, r0, 1|add r0, r0, 1|add r0, r0, 1|mov r0, 0|:a   = 3
          and.setf -, elem_num, 1|mov r0, 9|brr.allz r0, r:a|nop|nop|nop|:a   = 9
          and.setf -, elem_num, 1|brr.anyz -, r:a|nop|nop|nop|mov r0, 1|:a    = 0
          brr r1, r:a|nop|nop|nop|:a|brr r2, r:b|nop|nop|nop|:b|sub r0, r2, r1 = 20
          and r1, elem_num, 8|mov ra2, r1|nop|brr -, ra2|nop|nop|nop|mov r0, 1 = 0
          mov.setf -, 0|nop|brr -, ra1|nop|nop|nop|mov.ifnz r0, 1             = 1
          brr -, r:a|nop|nop|brr -, r:b|mov r0, 15|:a|.rep i, 5|add r0, r0, 1|.endr|:b = 3
          """)
  void aProgramLeavesThisInR0(String program, String expected) {
    assertThat(Launch.vector(Launch.run(program), "R", 0)).isEqualTo(Launch.lanes(expected));
  }

  @Test
  void uniformsAndBothTmusReadMemoryThroughAnyCacheAlias() {
    VideoCore4 machine = new VideoCore4();
    int table = machine.memory().store(Launch.lanes("a b c d")) | 0xc000_0000;
    String program =
        "shl r0, elem_num, 2|mov r1, unif|add t0s, r0, r1|add t1s, r1, 7|add t0s, r1, 8"
            + "|add unif_addr, r1, 12|ldtmu1|mov ra0, r4; ldtmu0|mov ra1, r4; ldtmu0"
            + "|mov ra2, r4|mov ra3, unif|mov interrupt, 0|mov interrupt, 1";
    Launch.on(machine, program, new int[] {table}).run();
    String[] expected = {"b", "a b c d", "c", "d"};
    for (int i = 0; i < expected.length; i++) {
      assertThat(Launch.vector(machine, "A", i)).isEqualTo(Launch.lanes(expected[i]));
    }
    assertThat(machine.emulator().interrupts()).isOne();
  }

  /** The long wait inside the lock makes the QPU lose its turn there. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '=',
      textBlock =
          """
          nop                             = read mutex = mov mutex, 0
          mov.setf -, qpu_num|brr.anynz -, r:go|nop|nop|nop|srel -, 3|:go = sacq -, 3 = srel -, 3
          """)
  void twelveQpusCountUnderALock(String start, String lock, String unlock) {
    String program =
        (start + "|mov r2, 3|:again|" + lock + "|mov vr_setup, vpm_setup(1, 1, h32(0))|mov r0, vpm")
            + "|mov r1, 1000|:wait|sub.setf r1, r1, 1|brr.anynz -, r:wait|nop|nop|nop"
            + ("|mov vw_setup, vpm_setup(0, 1, h32(0))|add vpm, r0, 1|" + unlock)
            + "|sub.setf r2, r2, 1|brr.anynz -, r:again|nop|nop|nop";
    assertThat(Launch.run(program, new int[12][0]).read("VPM", 0, 0)).isEqualTo(36);
  }

  @Test
  void aLaunchSeesCodeThatWasChangedSinceTheLast() {
    VideoCore4 machine = Launch.on(new VideoCore4(), "ldi r0, 100");
    int entry = machine.emulator().address(0).orElseThrow();
    machine.run();
    machine.memory().write(entry, 200);
    machine.launch(entry, new int[0]).run();
    assertThat(machine.read("R", 0, 0)).isEqualTo(200);
  }
}
