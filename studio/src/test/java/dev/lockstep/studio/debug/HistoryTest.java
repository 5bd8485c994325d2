package dev.lockstep.studio.debug;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.core.Traceable.Cell;
import dev.lockstep.core.Traceable.Write;
import dev.lockstep.vc4.VideoCore4;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;

class HistoryTest {
  /** Counts in r0, at the steps 1, 7, 13 and so on. */
  private static final String LOOP =
      """
      ldi r1, %d
      :again
      add r0, r0, 1
      sub.setf -, r0, r1
      brr.anynz -, r:again
      nop
      nop
      nop
      %s
      nop; thrend
      nop
      nop
      """;

  private static final int TURN = 6;
  private static final Cell COUNTER = new Cell("R", 0, 0);

  private static History history(int turns, String last, BooleanSupplier stopped) {
    VideoCore4 machine = new VideoCore4();
    return new History(
        machine.launch(machine.load(VideoCore4.assemble(LOOP.formatted(turns, last))), new int[0]),
        1000,
        stopped);
  }

  @Test
  void anyStepOfALongRunCanBeVisitedInAnyOrder() {
    int turns = 500_000;
    History history = history(turns, "nop", () -> false);
    history.explore(History.UNKNOWN, History.FOR_EVER);
    assertThat(history.end()).isEqualTo(1 + TURN * turns + 4);

    Random random = new Random(1);
    long step = 0;
    for (int i = 0; i < 60; i++) {
      step =
          random.nextBoolean()
              ? random.nextInt(TURN * turns)
              : Math.max(0, step - random.nextInt(50));
      assertThat(history.at(step).read("R", 0, 0))
          .as("step %d", step)
          .isEqualTo((step + TURN - 2) / TURN);
    }
  }

  @Test
  void aSearchBackwardsFindsTheLastWriteHoweverFarItIs() {
    History history = history(200_000, "nop", () -> false);
    history.explore(History.UNKNOWN, History.FOR_EVER);
    assertThat(history.last(6001, machine -> machine.trace(COUNTER)).step()).isEqualTo(5995);
    assertThat(history.last(6002, machine -> machine.trace(COUNTER)).step()).isEqualTo(6001);

    History.Search<Write> limit =
        history.last(history.end(), machine -> machine.trace(new Cell("R", 0, 16)));
    assertThat(limit.found().orElseThrow().span().line()).isEqualTo(1);
    assertThat(history.last(history.end(), machine -> machine.trace(new Cell("A", 0, 0))).found())
        .isEmpty();
  }

  @Test
  void theRunEndsJustBeforeAFault() {
    History history = history(700, "mov r2, unif", () -> false);
    assertThat(history.first(0, machine -> machine.trace(new Cell("R", 0, 32))).found()).isEmpty();
    assertThat(history.end()).isEqualTo(1 + TURN * 700);
    assertThat(history.fault().getFirst().message()).contains("reads a uniform");
    assertThat(history.at(history.end()).next().orElseThrow().text()).isEqualTo("mov r2, unif");
  }

  @Test
  void aRunWithoutEndStopsWhenAsked() {
    AtomicInteger asked = new AtomicInteger();
    History history = history(0, "nop", () -> asked.incrementAndGet() > 5);
    history.explore(History.UNKNOWN, History.FOR_EVER);
    assertThat(history.reached()).isEqualTo(5000);
    assertThat(history.end()).isEqualTo(History.UNKNOWN);
  }
}
