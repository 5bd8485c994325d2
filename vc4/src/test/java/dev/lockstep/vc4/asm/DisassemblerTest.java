package dev.lockstep.vc4.asm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.lockstep.core.Span;
import dev.lockstep.vc4.VideoCore4;
import dev.lockstep.vc4.asm.Disassembler.Comments;
import dev.lockstep.vc4.isa.Field;
import dev.lockstep.vc4.isa.NormalForm;
import dev.lockstep.vc4.isa.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DisassemblerTest {
  private static final Disassembler LOOSE = new Disassembler(false, true, true, Comments.NONE, 0);

  private static String listing(Disassembler disassembler, long... words) throws IOException {
    Program program =
        new Program(words, Collections.nCopies(words.length, Span.ofFile("words")), Map.of());
    StringBuilder text = new StringBuilder();
    disassembler.write(Assembly.of(program), text);
    return text.toString();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "fadd.ifz.setf ra1, unif, 0.5; fmul rb2, r0, r1",
        "mov -, vw_wait",
        "nop; mov r0, r1 >> 3",
        "add ra1.16as, ra2.8b, r0; read vw_wait; ldtmu0",
        "mov r0, rb32",
        "or r0, 5, 5; mnop",
        "mov vw_setup, 0x88104000",
        "mov r0, -1.5",
        "mov.setf -, [0,-1,-2,1,0,0,0,0,0,0,0,0,0,0,0,1]",
        "sacq -, 9",
        "bra.anyc ra0, ra2",
        "thrend"
      })
  void aPlainLineComesBackAsItWas(String line) throws IOException {
    assertThat(listing(Disassembler.DEFAULT, Qasm.words(line)).strip()).isEqualTo(line);
  }

  @Test
  void branchTargetsGetLabels() throws IOException {
    long[] words = Qasm.words("nop | :a | brr.allz -, r:b | brr -, r:a | bra -, 0x1008 | :b");
    assertThat(listing(new Disassembler(true, true, true, Comments.NONE, 0x1000), words))
        .isEqualToNormalizingWhitespace(
            "nop :L1008 brr.allz -, r:L1020 brr -, r:L1008 bra -, 0x1008 # to :L1008 :L1020");
  }

  @Test
  void theSampleComesBackWithoutAnyData() throws IOException {
    Path sample =
        Path.of(System.getProperty("lockstep.root"))
            .resolveSibling("shared/samples/vc4-transpose.hex");
    assumeTrue(Files.exists(sample), "../shared is absent");
    Program program = VideoCore4.read(sample);
    String text = listing(Disassembler.DEFAULT, program.words());
    assertThat(text).contains("brr.allnz -, r:L178").doesNotContain(".long");
    assertThat(Qasm.words(text)).hasSize(126).isEqualTo(program.words());
    assertThat(Assembly.of(program).check().diagnostics()).isEmpty();
  }

  @Test
  void allInstructionsThatVc4asmMadeComeBackAsInstructions() throws IOException {
    for (String row : AssemblerTest.recorded()) {
      Assembly assembly = Qasm.assemble(row.split(" => ", -1)[0]);
      long[] words = assembly.program().words();
      if (!assembly.isData(0)) {
        assertThat(listing(LOOSE, words)).as(row).doesNotContain(".long");
      }
    }
  }

  /** Random bits seldom make sense, so the rarely used fields are mostly cleared. */
  private static long[] generated() {
    Random random = new Random(4);
    return random
        .longs(6000)
        .map(word -> random.nextInt(4) == 0 ? word : Field.UNPACK.with(Field.PACK.with(word, 0), 0))
        .map(word -> random.nextBoolean() ? word : NormalForm.of(word))
        .toArray();
  }

  @Test
  void anyWordsComeBackExactly() throws IOException {
    long[] words = generated();
    for (boolean moves : new boolean[] {true, false}) {
      String text = listing(new Disassembler(true, moves, moves, Comments.FIELDS, 0), words);
      assertThat(Qasm.words(text)).isEqualTo(words);
      assertThat(text.lines().filter(line -> line.contains(".long")).count()).isLessThan(4000);
    }
  }

  @Test
  void aLooseListingDropsOnlyIdleBits() throws IOException {
    long idleSwap = Field.WRITE_SWAP.with(Field.MUL_X.with(Qasm.words("add r0, r1, r2")[0], 3), 1);
    assertThat(listing(Disassembler.DEFAULT, idleSwap)).contains(".long", "about: add r0, r1, r2");
    assertThat(listing(LOOSE, idleSwap).strip()).isEqualTo("add r0, r1, r2");
    long[] words = generated();
    assertThat(LongStream.of(Qasm.words(listing(LOOSE, words))).map(NormalForm::of).toArray())
        .isEqualTo(LongStream.of(words).map(NormalForm::of).toArray());
  }
}
