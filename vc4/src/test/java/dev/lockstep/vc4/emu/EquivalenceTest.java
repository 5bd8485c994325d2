package dev.lockstep.vc4.emu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.core.InputException;
import dev.lockstep.core.RunLimit;
import dev.lockstep.core.Span;
import dev.lockstep.vc4.VideoCore4;
import dev.lockstep.vc4.isa.AddOp;
import dev.lockstep.vc4.isa.Field;
import dev.lockstep.vc4.isa.Program;
import dev.lockstep.vc4.isa.Unit;
import dev.lockstep.vc4.timing.Costs;
import dev.lockstep.vc4.timing.Timing;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Random programs give the same state however they are run. */
class EquivalenceTest {
  private static final int PROGRAMS = Integer.getInteger("lockstep.cases", 120);
  private static final int DATA = 0x10_0000;

  /** Few registers, so that the two units often meet in one. */
  private static final int[] TARGETS = {0, 1, 2, 32, 33, 34, 35, 37, 39};

  private static final long[] SEED =
      words(
          "ldi r0, 0x9e3779|add r1, elem_num, 3|mul24 r0, r0, r1|ror r1, r0, r1|itof r2, r0"
              + "|itof r3, r1|mov ra0, r2; mov rb0, r1|xor ra1, r0, r3; mov rb1, r3");

  private static final long[] SETUP =
      words("ldi ra9, " + DATA + "|mov vw_setup, vpm_setup(0, 5, h32(0))|mov rb9, 60|mov ra8, 3");

  private static final long[] REPEAT = words("sub.setf ra8, ra8, 1|brr.anynz -, 0|nop|nop|nop");
  private static final long[] END = words(Launch.END);

  /** Pieces that stall, branch, or reach beyond the QPU. */
  private static final List<long[]> PIECES =
      Stream.of(
              "and r3, r1, rb9|add t0s, r3, ra9|ldtmu0",
              "add t1s, ra9, 4|mov r1, unif|ldtmu1",
              "mov vpm, r0|mov.ifz vpm, r2",
              "mov vr_setup, vpm_setup(2, 3, v16l(0, 2, 1))|mov r0, vpm|add r2, r2, vpm",
              "mov vw_setup, vdw_setup_0(3, 5, dma_v32(0, 0))|mov vw_addr, ra9|read vw_wait",
              "mov vr_setup, vdr_setup_0(1, 7, 2, vdr_h32(1, 2, 3))|mov vr_addr, ra9",
              "read mutex|mov recip, r2|mov mutex, 0",
              "srel -, 1|sacq -, 1",
              "ldi.setf r1, [0,1,2,3,3,2,1,0,0,0,1,1,2,2,3,3]",
              "brr.anyn r3, r:a|nop; mnop r1|add r0, r0, ra39|add r2, r2, rb39|not r0, r0|:a")
          .map(EquivalenceTest::words)
          .toList();

  private static long[] words(String text) {
    return VideoCore4.assemble(text.replace('|', '\n')).words();
  }

  private static long aluWord(Random random) {
    boolean small = random.nextBoolean();
    long word = Field.SIGNAL.with(random.nextLong() & 0x000f_ffff_ffff_ffffL, small ? 13 : 1);
    word = Field.ADD_OP.with(word, AddOp.ALL.get(random.nextInt(AddOp.ALL.size())).code());
    word = random.nextInt(5) == 0 ? Field.ADD_OP.with(word, 0) : word;
    word = Field.READ_A.with(word, random.nextInt(5) == 0 ? 38 : random.nextInt(3));
    word = Field.READ_B.with(word, random.nextInt(small ? 64 : 3));
    for (Unit unit : Unit.ALL) {
      word = unit.write().with(word, TARGETS[random.nextInt(TARGETS.length)]);
      word = random.nextBoolean() ? unit.condition().with(word, 1) : word;
    }
    return Field.MUL_OP.isSet(word) ? word : Field.MUL_CONDITION.with(word, 0);
  }

  private static Program program(long[]... parts) {
    long[] words = Stream.of(parts).flatMapToLong(LongStream::of).toArray();
    List<Span> spans =
        IntStream.range(0, words.length).mapToObj(i -> new Span("words", i + 1, "", 0, 0)).toList();
    return new Program(words, spans, Map.of());
  }

  @Test
  void plannedWordsDoWhatPlainOnesDo() {
    for (int seed = 0; seed < 4 * PROGRAMS; seed++) {
      Random random = new Random(seed);
      VideoCore4 machine = new VideoCore4();
      long[] body = LongStream.generate(() -> aluWord(random)).limit(25).toArray();
      machine.launch(machine.load(program(SEED, body, END)), new int[0]);
      machine.emulator().run(SEED.length);
      PlainQpu plain = new PlainQpu();
      Arrays.setAll(plain.registers, number -> register(machine, number));
      for (long word : body) {
        plain.run(word);
        machine.step();
        int[][] registers = new int[plain.registers.length][];
        Arrays.setAll(registers, number -> register(machine, number));
        assertThat(Arrays.deepEquals(registers, plain.registers)).as("word %x", word).isTrue();
        for (int i = 0; i < 48; i++) {
          assertThat(machine.read("FLAGS", 0, i) == 1).isEqualTo(plain.flags[i / 16][i % 16]);
        }
      }
    }
  }

  private static int[] register(VideoCore4 machine, int number) {
    return Launch.vector(machine, List.of("A", "B", "R").get(number / 32), number % 32);
  }

  private static Program loop(Random random) {
    LongStream.Builder body = LongStream.builder();
    for (int i = 0; i < 40; i++) {
      long word = aluWord(random);
      if (random.nextInt(4) == 0) {
        boolean colour = random.nextInt(4) == 0;
        word = Field.PACK_MUL.with(Field.UNPACK.with(word, random.nextInt(8)), colour ? 1 : 0);
        word = Field.PACK.with(word, colour ? random.nextInt(3, 8) : random.nextInt(16));
      }
      body.add(word);
      if (random.nextInt(4) == 0) {
        LongStream.of(PIECES.get(random.nextInt(PIECES.size()))).forEach(body);
      }
    }
    long[] words = body.build().toArray();
    long[] repeat = REPEAT.clone();
    repeat[1] = Field.IMMEDIATE.with(repeat[1], -8 * (words.length + repeat.length));
    return program(SEED, SETUP, words, repeat, END);
  }

  private enum Way {
    INTERPRETED,
    TRANSLATED,
    MIXED,
    STEPPED,
    TIMED
  }

  private static long[] state(Program program, int qpus, Way way) {
    long after = way == Way.TRANSLATED ? 0 : way == Way.MIXED ? 2 : Long.MAX_VALUE;
    VideoCore4 machine = new VideoCore4(new Emulator.Options(new RunLimit(100_000), after));
    if (way == Way.TIMED) {
      Timing.of(machine.emulator(), Costs.PI_1);
    }
    machine.memory().map(DATA, 256);
    machine.memory().write(DATA, new Random(1).ints(64).toArray());
    int[] uniforms = new Random(2).ints(200).toArray();
    machine.launch(
        machine.load(program), Stream.generate(() -> uniforms).limit(qpus).toArray(int[][]::new));
    long count = way == Way.STEPPED ? 1 : way == Way.MIXED ? 77 : Long.MAX_VALUE;
    for (long done = count; done == count; ) {
      done = machine.emulator().run(count);
    }
    LongStream.Builder state = LongStream.builder().add(machine.emulator().executed());
    IntStream.of(machine.memory().words(DATA, 64)).forEach(state::add);
    for (var space : machine.spaces().subList(0, State.MEMORY.ordinal())) {
      for (int unit = 0; unit < Math.min(qpus, space.units()); unit++) {
        for (int address = 0; address < space.size(); address++) {
          state.add(machine.read(space.name(), unit, address));
        }
      }
    }
    return state.build().toArray();
  }

  /** Several QPUs race in these programs, and only timing changes who wins. */
  @Test
  void theWayOfRunningMakesNoDifference() {
    for (int seed = 0; seed < PROGRAMS; seed++) {
      Program program = loop(new Random(seed));
      int qpus = seed % 2 == 0 ? 1 : 3;
      long[] expected = state(program, qpus, Way.INTERPRETED);
      assertThat(expected[0]).isGreaterThan(120);
      for (Way way : Way.values()) {
        if (way != Way.TIMED || qpus == 1) {
          assertThat(state(program, qpus, way)).as("seed %d, %s", seed, way).isEqualTo(expected);
        }
      }
    }
  }

  @Test
  void anyWordsRunOrFailWithTheSameMessage() {
    Random random = new Random(3);
    for (int i = 0; i < 4 * PROGRAMS; i++) {
      Program program = program(SEED, SETUP, random.longs(2).toArray(), END);
      assertThat(outcome(program, Way.TRANSLATED)).isEqualTo(outcome(program, Way.TIMED));
    }
  }

  private static String outcome(Program program, Way way) {
    try {
      return Arrays.toString(state(program, 1, way));
    } catch (InputException e) {
      return String.valueOf(e.getMessage());
    }
  }
}
