package dev.lockstep.vc4.asm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.core.InputException;
import dev.lockstep.vc4.VideoCore4;
import dev.lockstep.vc4.isa.Chip;
import dev.lockstep.vc4.isa.Program;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The encoder swaps units, picks twins and builds constants. None of that may change a result. */
class JoinedLinesTest {
  private static final String START =
      """
      mov.setf -, [0,1,0,1,1,0,0,1,0,1,1,1,0,0,1,0]
      mul24 r0, elem_num, 13
      itof r1, elem_num
      sub ra1, elem_num, 7
      not rb1, elem_num
      nop
      """;

  private static final String OPERATIONS =
      "add sub xor or and min max shl fadd fmin fmul mul24 v8min v8max v8adds v8subs";
  private static final String SOURCES = "r0 r0 r1 ra1 rb1 elem_num 0 1 8 16 -3 2.0";
  private static final String CONSTANTS =
      "0 1 2 8 16 24 31 64 225 -32 1.0 3.0 256.0 0x80000000 0x01010101 0x40404040 0xfefefefe 1000";

  private final Random random = new Random(4);

  @Test
  void twoOperationsOnALineGiveWhatEachGivesAlone() {
    int joined = 0;
    for (int round = 0; round < 1500; round++) {
      String first = operation("r2 ra2 rb2");
      String second = operation("r3 ra3 rb3");
      Program together;
      try {
        together = program(first + "; " + second);
      } catch (InputException _) {
        continue;
      }
      joined++;
      assertThat(results(together))
          .as("%s; %s", first, second)
          .isEqualTo(results(program(alone(first) + "\n" + alone(second))));
    }
    assertThat(joined).isGreaterThan(300);
  }

  private String operation(String targets) {
    String start = pick(" . .ifz .ifnz").replaceAll("\\.$", "") + " " + pick(targets) + ", ";
    if (random.nextInt(3) == 0) {
      return "mov" + start + pick(random.nextBoolean() ? CONSTANTS : SOURCES);
    }
    String x = pick(SOURCES);
    return pick(OPERATIONS) + start + x + ", " + (random.nextBoolean() ? x : pick(SOURCES));
  }

  /** Spells an operation so that the encoder has nothing to choose. */
  private static String alone(String operation) {
    return operation.matches("mov.*, [-0-9].*")
        ? operation.replace("mov", "ldi")
        : operation + "; mnop";
  }

  private String pick(String choices) {
    String[] words = choices.split(" ", -1);
    return words[random.nextInt(words.length)];
  }

  private static Program program(String lines) {
    return VideoCore4.assemble(START + lines + "\nnop\nthrend\nnop\nnop");
  }

  private static List<Long> results(Program program) {
    VideoCore4 machine = new VideoCore4();
    machine.launch(machine.load(program), new int[0]).run();
    return Stream.of("R", "A", "B")
        .flatMap(
            space ->
                IntStream.range(2 * Chip.LANES, 4 * Chip.LANES)
                    .mapToObj(at -> machine.read(space, 0, at)))
        .toList();
  }
}
