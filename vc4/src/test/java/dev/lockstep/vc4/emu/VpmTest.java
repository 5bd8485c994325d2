package dev.lockstep.vc4.emu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.vc4.VideoCore4;
import java.nio.ByteBuffer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VpmTest {
  private static final int BYTES = 4096;

  /**
   * Gives each byte of the first four rows its own number, and each other word its row and column.
   */
  private static final String FILL =
      "mov vw_setup, vpm_setup(0, 1, h32(0))|ldi r0, 0x040404|mul24 r0, r0, elem_num"
          + "|shl r1, elem_num, 26|add r0, r0, r1|ldi r1, 0x03020100|add r0, r0, r1|ldi r1, 0x40404040"
          + "|.rep y, 4|mov vpm, r0|add r0, r0, r1|.endr"
          + "|.rep y, 60|ldi r0, y + 4 << 8|add vpm, r0, elem_num|.endr|";

  /** The places are those of figures 8 and 9 in Broadcom's guide. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '=',
      textBlock =
          """
          h8p(0, 2)      = 0 = 8 = 03020100
          h8l(1, 1)      = 1 = 5 = 00000500
          h16l(2, 0)     = 2 = 7 = 00000007
          h16p(3, 1)     = 3 = 9 = 00030002
          h32(63)        = 63 = 15 = 0000000f
          v8p(0, 0, 1)   = 5 = 0 = 07060504
          v8l(0, 1, 2)   = 9 = 1 = 00090000
          v16l(0, 2, 0)  = 14 = 2 = 0000000e
          v16p(0, 15, 1) = 10 = 15 = 00050004
          v32(16, 1)     = 31 = 1 = 0000000f
          """)
  void aVectorLiesWhereTheGuideDrawsItAndReadsBack(String place, int y, int x, String word) {
    String setup = "vpm_setup(1, 1, " + place + ")";
    VideoCore4 machine =
        Launch.run(
            "mov vw_setup, "
                + setup
                + "|mov vpm, elem_num|mov vr_setup, "
                + setup
                + "|mov r0, vpm");
    assertThat(machine.read("VPM", 0, 16 * y + x)).isEqualTo(Long.parseLong(word, 16));
    assertThat(Launch.vector(machine, "R", 0)).isEqualTo(IntStream.range(0, 16).toArray());
  }

  @Test
  void addressesWrapAndASecondReadSetupWaitsBehindOneVector() {
    VideoCore4 machine =
        Launch.run(
            FILL
                + "mov vr_setup, vpm_setup(1, 1, h32(9))|mov vr_setup, vpm_setup(2, 7, h32(62))"
                + "|mov r0, vpm|mov r1, vpm|mov r2, vpm");
    assertThat(IntStream.range(0, 3).mapToLong(r -> machine.read("R", 0, 16 * r)))
        .containsExactly(0x900L, 0x3e00L, 0x500L);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '=',
      textBlock =
          """
          2, 2, dma_h32(5, 3)     = vdw_setup_1(0)  = 503 504 603 604
          2, 1, dma_h32(5, 3)     = vdw_setup_1(8)  = 503 0 0 603
          4, 1, dma_h32(5, 3)     = vdw_setup_1(0)  = 503 603 703 803
          4, 1, dma_h32(5, 3)     = vdw_setup_1p(0) = 503 603 703 803
          1, 4, dma_h32(5, 14)    = vdw_setup_1(0)  = 50e 50f 600 601
          2, 2, dma_v32(5, 3)     = vdw_setup_1(0)  = 503 603 504 604
          2, 2, dma_v32(5, 3)     = vdw_setup_1p(0) = 503 603 504 604
          2, 3, dma_h16p(0, 1, 1) = vdw_setup_1(0)  = 09080706 47460b0a 4b4a4948 0
          2, 3, dma_h8p(0, 1, 2)  = vdw_setup_1(2)  = 00080706 48474600 0 0
          1, 4, dma_v16p(0, 1, 1) = vdw_setup_1(0)  = 45440706 85844746 0 0
          2, 3, dma_v8p(0, 1, 3)  = vdw_setup_1(1)  = 00454407 0049480b 0 0
          """)
  void aStoreTakesItsRowsFromTheVpm(String block, String stride, String words) {
    VideoCore4 machine = new VideoCore4();
    int address = machine.memory().allocate(BYTES);
    String program =
        FILL
            + "mov vw_setup, "
            + stride
            + "|mov vw_setup, vdw_setup_0("
            + block
            + ")|mov vw_addr, unif";
    Launch.on(machine, program, new int[] {address}).run();
    assertThat(machine.memory().words(address, 16))
        .startsWith(IntStream.of(Launch.lanes(words)).limit(4).toArray());
  }

  /** Each byte of memory holds the low bits of its offset. The mode is added to the setup's top. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '=',
      textBlock =
          """
          1, 2, 2, vdr_h32(3, 4, 5)  = 0 = 7 = 6 = 17161514
          0, 2, 2, vdr_h32(1, 0, 0)  = 0 = 1 = 0 = 27262524
          1, 2, 2, vdr_v32(16, 0, 5) = 0 = 17 = 5 = 17161514
          1, 3, 2, vdr_h32(2, 0, 0)  = 3 = 1 = 1 = 15141312
          1, 3, 2, vdr_h32(4, 0, 2)  = 5 = 1 = 2 = 12111000
          1, 4, 1, vdr_v32(1, 0, 2)  = 2 = 1 = 2 = 07060504
          """)
  void aLoadPutsItsRowsInTheVpm(String block, int mode, int y, int x, String word) {
    VideoCore4 machine = new VideoCore4();
    ByteBuffer ramp = ByteBuffer.allocate(4 * BYTES);
    IntStream.range(0, ramp.limit())
        .forEach(i -> ramp.put(i, (byte) (i < BYTES || i >= 3 * BYTES ? i : 0)));
    int address = machine.memory().allocate(ramp.limit());
    machine.memory().write(address, ramp);
    // This pitch, 12,324 bytes, needs one bit more than the guide gives it.
    String program =
        "mov vr_setup, 0x90003024|mov vr_setup, vdr_setup_0(%s) + (%d << 28)|mov vr_addr, unif"
            .formatted(block, mode);
    Launch.on(machine, program, new int[] {address}).run();
    assertThat(machine.read("VPM", 0, 16 * y + x)).isEqualTo(Long.parseLong(word, 16));
  }
}
