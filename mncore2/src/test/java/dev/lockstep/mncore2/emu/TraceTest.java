package dev.lockstep.mncore2.emu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.core.InputException;
import dev.lockstep.core.Traceable.Cell;
import dev.lockstep.core.Traceable.Operand;
import dev.lockstep.core.Traceable.Write;
import dev.lockstep.mncore2.MnCore2;
import dev.lockstep.mncore2.Programs;
import dev.lockstep.mncore2.RandomPrograms;
import dev.lockstep.mncore2.isa.DebugRange;
import dev.lockstep.mncore2.isa.Level;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.mncore2.isa.Program;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Holds forks and the explanations of writes to what the emulator does with random programs. */
class TraceTest {
  private static final int SEEDS = Integer.getInteger("lockstep.traces", 6);
  private static final Emulator.Options DIRTY = new Emulator.Options(1, true, true);
  private static final Set<State> SETTABLE =
      EnumSet.of(
          State.GRF0,
          State.GRF1,
          State.LM0,
          State.LM1,
          State.T,
          State.L1BM,
          State.L2BM,
          State.DRAM);

  /** Returns the low addresses of every space, in the units above one PE. */
  private static List<Cell> cellsAround(int pe) {
    List<Cell> cells = new ArrayList<>();
    for (State state : State.values()) {
      int unit = pe * state.level().units() / Level.PE.units();
      for (int address = 0; address < Math.min(state.size(), 80); address++) {
        cells.add(new Cell(state.name(), unit, address));
      }
    }
    return cells;
  }

  private static long read(MnCore2 chip, Cell cell) {
    return chip.read(cell.space(), cell.unit(), cell.address());
  }

  private static long read(Emulator chip, Cell cell) {
    return chip.read(State.valueOf(cell.space()), cell.unit(), cell.address());
  }

  private static void run(Emulator chip, Program.Entry entry) {
    chip.run(new Program(List.of(entry)), _ -> {});
  }

  @Test
  void aForkAndItsOriginGoOnAsIfAlone() {
    for (int seed = 0; seed < SEEDS; seed++) {
      Random random = new Random(seed);
      Program program = Programs.assemble(RandomPrograms.withData(random));
      MnCore2 alone = new MnCore2().load(program);
      alone.run();
      List<MnCore2> chips = new ArrayList<>(List.of(new MnCore2().load(program)));
      while (chips.getLast().run(40) > 0) {
        chips.add(random.nextInt(2) + chips.size() - 1, chips.getLast().fork());
      }
      Collections.shuffle(chips, random);
      List<Cell> cells = cellsAround(random.nextInt(Level.PE.units()));
      for (MnCore2 chip : chips) {
        chip.run();
        assertThat(cells.stream().filter(cell -> read(chip, cell) != read(alone, cell))).isEmpty();
        chip.discard();
      }
    }
  }

  /** A chip that has only the operands in common with the first must compute the same value. */
  @Test
  void everyChangeIsExplainedByOperandsThatSuffice() {
    int replayed = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
      Random random = new Random(seed);
      Emulator chip = new Emulator(DIRTY);
      for (Program.Entry entry : Programs.assemble(RandomPrograms.lines(random, 60)).entries()) {
        Emulator before = chip.fork();
        run(chip, entry);
        for (Cell cell : cellsAround(random.nextInt(Level.PE.units()))) {
          if (read(chip, cell) != read(before, cell)) {
            Optional<Write> write = before.explain(entry, cell);
            assertThat(write).as("%s in `%s`", cell, entry.span().text()).isPresent();
            replayed +=
                random.nextInt(4) == 0
                    ? replay(before, entry, cell, write.get(), read(chip, cell))
                    : 0;
          }
        }
      }
    }
    assertThat(replayed).isGreaterThan(100 * SEEDS);
  }

  private static int replay(
      Emulator before, Program.Entry entry, Cell cell, Write write, long value) {
    Emulator other = new Emulator(new Emulator.Options(1, true, false));
    for (Operand operand : write.operands()) {
      if (!SETTABLE.contains(State.valueOf(operand.cell().space()))) {
        return 0;
      }
      copy(before, other, operand);
    }
    try {
      run(other, entry);
    } catch (InputException undefinedForwarding) {
      return 0;
    }
    assertThat(read(other, cell)).as("%s by %s", cell, write).isEqualTo(value);
    return 1;
  }

  private static void copy(Emulator from, Emulator to, Operand operand) {
    Cell cell = operand.cell();
    State state = State.valueOf(cell.space());
    int[] selectors = new int[Level.ALL.size()];
    for (int level = state.level().ordinal(), rest = cell.unit(); level >= 0; level--) {
      selectors[level] = rest % Level.ALL.get(level).count();
      rest /= Level.ALL.get(level).count();
    }
    if (state == State.T) {
      long[] all =
          IntStream.range(0, 8).mapToLong(i -> from.read(Memory.T, cell.unit(), 2 * i)).toArray();
      to.write(new DebugRange(Memory.T, 4, 0, 4, selectors), all);
    } else if (state.level() != Level.PE
        || (operand.type() != null && operand.type().bits() == 64)) {
      to.write(
          new DebugRange(state.memory(), 2, cell.address(), 1, selectors),
          from.read(state.memory(), cell.unit(), cell.address()));
    } else {
      to.write(
          new DebugRange(state.memory(), 1, cell.address(), 1, selectors), read(from, cell) << 32);
    }
  }

  @Test
  void aValueLeadsBackThroughForwardingAndTheMatrixRegister() {
    Program program =
        Programs.assemble(
            "d set $lr2p2 1 l7|dmwrite $lr0v $lx0|dmread $lx2 $nowrite|lpassa $mreadf $ls0v");
    Cell cell = new Cell("GRF1", 1, 1);
    MnCore2 whole = new MnCore2().load(program);
    whole.run();
    assertThat(read(whole, cell)).isEqualTo(7);
    List<String> path = new ArrayList<>();
    for (int step = 3; step > 0; step--) {
      MnCore2 chip = new MnCore2().load(program);
      chip.run(step);
      cell = chip.trace(cell).orElseThrow().operands().getFirst().cell();
      path.add(cell.space() + " " + cell.address() + " of PE " + cell.unit());
    }
    assertThat(path).containsExactly("FORWARD 49 of PE 1", "MATRIX 9 of PE 2", "GRF0 2 of PE 2");
  }
}
