package dev.lockstep.vc4.emu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.core.Machine.Space;
import dev.lockstep.core.Traceable.Cell;
import dev.lockstep.core.Traceable.Write;
import dev.lockstep.vc4.VideoCore4;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TraceTest {
  private static final String PROGRAM =
      """
      shl r0, elem_num, 2
      add t0s, r0, unif
      nop; ldtmu0
      sub.setf -, elem_num, 8
      mov r1, r4
      add.ifn r1, r1, r1
      nop
      nop; mov r2, r1 >> 3
      mov vw_setup, vpm_setup(0, 1, v32(0, 2))
      mov vpm, r2
      mov vr_setup, vpm_setup(1, 1, v32(0, 2))
      mov r5rep, r2
      mov recip, r0
      nop
      nop
      mov ra1, vpm
      mov vw_setup, vdw_setup_0(1, 16, dma_v32(0, 2))
      mov vw_addr, unif
      mov -, vw_wait
      nop; thrend
      nop
      nop
      """;
  private static final int INPUT = 0x1000;
  private static final int OUTPUT = 0x1040;

  private static VideoCore4 launched() {
    VideoCore4 machine = new VideoCore4();
    machine.memory().map(INPUT, 128);
    machine.memory().write(INPUT, IntStream.range(100, 116).toArray());
    return machine.launch(machine.load(VideoCore4.assemble(PROGRAM)), new int[] {INPUT, OUTPUT});
  }

  @Test
  void aStoredWordLeadsBackToTheWordThatWasLookedUp() {
    Cell cell = new Cell("MEMORY", 0, OUTPUT / 4 + 5);
    List<String> actions = new ArrayList<>();
    for (int step = 21; step >= 0; step--) {
      VideoCore4 machine = launched();
      machine.run(step);
      Write write = machine.trace(cell).orElse(null);
      if (write != null) {
        actions.add(write.span().line() + " " + write.action());
        cell = write.operands().getFirst().cell();
      }
    }
    assertThat(actions)
        .containsExactly(
            "18 DMA store",
            "10 ADD mov",
            "8 MUL mov",
            "6 ADD add",
            "5 ADD mov",
            "3 ldtmu0",
            "2 TMU0 lookup");
    assertThat(cell).isEqualTo(new Cell("MEMORY", 0, INPUT / 4 + 2));
  }

  @Test
  void everyChangeIsTracedAndForksLeaveTheirOriginAlone() {
    VideoCore4 machine = launched();
    int changes = 0;
    while (machine.next().isPresent()) {
      VideoCore4 before = machine.fork();
      machine.step();
      for (Cell cell : cells(machine)) {
        long now = read(machine, cell);
        // A place in a TMU's queue that is given back reads as zero, without a write.
        if (now != read(before, cell) && !(now == 0 && cell.space().equals("TMU"))) {
          VideoCore4 again = before.fork();
          assertThat(again.trace(cell)).as("%s at %s", cell, before.next()).isPresent();
          assertThat(read(again, cell)).isEqualTo(now);
          changes++;
        }
      }
    }
    assertThat(changes).isGreaterThan(150);
  }

  private static List<Cell> cells(VideoCore4 machine) {
    List<Cell> cells = new ArrayList<>();
    for (Space space : machine.spaces()) {
      boolean isMemory = space.name().equals("MEMORY");
      (isMemory ? IntStream.range(INPUT / 4, INPUT / 4 + 32) : IntStream.range(0, space.size()))
          .forEach(address -> cells.add(new Cell(space.name(), 0, address)));
    }
    return cells;
  }

  private static long read(VideoCore4 machine, Cell cell) {
    return machine.read(cell.space(), cell.unit(), cell.address());
  }
}
