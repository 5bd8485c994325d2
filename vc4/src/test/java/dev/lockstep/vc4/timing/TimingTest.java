package dev.lockstep.vc4.timing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.vc4.VideoCore4;
import dev.lockstep.vc4.emu.Launch;
import org.junit.jupiter.api.Test;

/** Small programs whose cycles can be worked out by hand from the costs. */
class TimingTest {
  private static final Costs COSTS = Costs.PI_1;

  private static Profile profile(String program, int qpus) {
    VideoCore4 machine = new VideoCore4();
    Timing timing = Timing.of(machine.emulator(), COSTS);
    machine.memory().map(0x10_0000, 1 << 22);
    Launch.on(machine, program, new int[qpus][0]).run();
    assertThat(timing.profile().total().instructions()).isEqualTo(machine.emulator().executed());
    return timing.profile();
  }

  private static String loop(String body, int turns) {
    return "ldi ra1, 0x100000|mov r3, %d|:again|%s|sub.setf r3, r3, 1|brr.anynz -, r:again|nop|nop|nop"
        .formatted(turns, body);
  }

  /** Returns the cycles of a turn once the caches are warm. */
  private static long turn(String body, int qpus) {
    return (profile(loop(body, 200), qpus).cycles() - profile(loop(body, 100), qpus).cycles())
        / 100;
  }

  @Test
  void anInstructionTakesFourCyclesOnAnyNumberOfQpus() {
    assertThat(turn("fadd r0, r0, r1", 1)).isEqualTo(6 * 4);
    assertThat(turn("fadd r0, r0, r1", 12)).isEqualTo(6 * 4);
  }

  @Test
  void aLoopLongerThanTheInstructionCacheWaitsForIt() {
    assertThat(turn(".rep i, 475|nop|.endr", 1)).isEqualTo(480 * 4);
    // It starts within a line, so it touches one more than it fills.
    assertThat(turn(".rep i, 1019|nop|.endr", 1)).isEqualTo(1024 * 4 + 129 * (2 + 8));
  }

  @Test
  void aLookupThatHitsTakesNineInstructionsWhichOtherWorkHides() {
    assertThat(turn("mov t0s, ra1|ldtmu0", 1)).isEqualTo(9 * 4 + 6 * 4);
    assertThat(turn("mov t0s, ra1|.rep i, 8|nop|.endr|ldtmu0", 1)).isEqualTo(9 * 4 + 6 * 4);
  }

  @Test
  void eachFurtherLevelOfMemoryIsSlower() {
    String walk = "ldi r1, %d|mul24 r0, r3, r1|ldi r1, %d|and r0, r0, r1|add t0s, ra1, r0|ldtmu0";
    long inTmu = turn(walk.formatted(64, 0xfff), 1);
    long inL2 = turn(walk.formatted(4096, 0x1fff), 1);
    long inDram = turn(walk.formatted(4096, 0x3fffff), 1);
    assertThat(inL2 - inTmu).isEqualTo(2 + 8);
    assertThat(inDram - inL2).isEqualTo(8 + 16 + 6 + 8 + 22);
  }

  @Test
  void allQpusShareOneEngineForStores() {
    String store = "mov vw_setup, vdw_setup_0(16, 16, dma_h32(0, 0))|mov vw_addr, ra1";
    assertThat(turn(store, 1)).isEqualTo(16 * (9 + 16));
    assertThat(turn(store, 3)).isEqualTo(3 * 16 * (9 + 16));
  }

  @Test
  void theProfileChargesAWaitToItsLine() {
    Profile profile = profile(loop("read mutex|.rep i, 50|nop|.endr|mov mutex, 0", 100), 4);
    Profile.Line worst = profile.lines().getFirst();
    assertThat(worst.span().text()).isEqualTo("read mutex");
    assertThat(worst.tally().instructions()).isEqualTo(400);
    assertThat(worst.tally().stalled(Stall.MUTEX)).isEqualTo(profile.total().stalled(Stall.MUTEX));
    assertThat(profile.cycles() - COSTS.launch()).isBetween(400 * 51 * 4L, 400 * 54 * 4L);
  }
}
