package dev.lockstep.mncore2.asm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockstep.core.Diagnostics;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Source;
import dev.lockstep.mncore2.Programs;
import dev.lockstep.mncore2.RandomPrograms;
import dev.lockstep.mncore2.emu.Emulator;
import dev.lockstep.mncore2.isa.InstructionMode;
import dev.lockstep.mncore2.isa.Program;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Words of both modes: written, read back, run and disassembled. */
class WordFilesTest {
  private static final String NOP = Programs.words(Programs.assemble("nop"), InstructionMode.FLAT);

  private static Program read(String words) {
    return AsmReader.read(Source.of("test.asm", words));
  }

  private static String flat(Program program) {
    return Programs.words(program, InstructionMode.FLAT);
  }

  private static String with(String word, int position, String bits) {
    return word.substring(0, position + 2) + bits + word.substring(position + 2 + bits.length());
  }

  /** The positions and values are those of the vendor's words; a stride counts accesses. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '=',
      textBlock =
          """
          lpassa $lm0 $ls34v4   =  69 = 00010001000000010
          lpassa $lr6v $t       =  47 = 00000011000000001
          lpassa $lm0 $lln0v8   = 142 = 00000000000000000000010
          nop; wait i21         = 284 = 00100001
          """)
  void autoStrideWordsHaveAFirstAddressAndAStride(String line, int position, String bits) {
    String word = Programs.words(Programs.assemble(line), InstructionMode.AUTO_STRIDE);
    assertThat(word).matches("i [01]{292}\n").isEqualTo(with(word, position, bits));
  }

  @Test
  void aListOfAddressesNeedsFlatWords() {
    assertThatThrownBy(
            () -> InstructionMode.AUTO_STRIDE.check(Programs.assemble("nop|zero $lr[0,8,2,4]")))
        .hasMessageContainingAll("test:2:", "--instruction-mode flat");
  }

  @Test
  void wordsOfBothModesRunAsTheirSourceDoes() {
    Emulator.Options options = new Emulator.Options(1, true, false);
    for (int seed = 0; seed < 10; seed++) {
      Program program = Programs.assemble(RandomPrograms.withData(new Random(seed)));
      long[] expected = Programs.longWords(Programs.dump(program, options));
      for (InstructionMode mode : InstructionMode.values()) {
        long[] actual =
            Programs.longWords(Programs.dump(read(Programs.words(program, mode)), options));
        assertThat(Arrays.mismatch(actual, expected)).as("seed %d, %s", seed, mode).isEqualTo(-1);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "imm f\"2.5\" $t\n",
        "iadd $peid $lr0v $ln0v/$imr1 $omr2; fvfma $lm0v -$aluf $ls0v $ls8v\n",
        "l1bmrffadd $lr0v $lb16\nnop/3\nl2bmd $lb0 $lc64\n",
        "mvp/n128i01 $d64@1 $lc0@2.1\nnop; wait i01\nd get $lc0n2c1 1\n"
      })
  void aDisassemblyReadsAsPeopleWrite(String text) {
    assertThat(Disassembler.disassemble(read(flat(Programs.assemble(text)))))
        .isEqualTo(new Disassembly(text, List.of()));
  }

  @Test
  void generatedProgramsSurviveDisassemblyInBothModes() {
    for (int seed = 0; seed < 50; seed++) {
      Program program = Programs.assemble(RandomPrograms.withData(new Random(seed)));
      InstructionMode mode = InstructionMode.values()[seed % 2];
      String words = Programs.words(program, mode);
      assertThat(
              Programs.words(Programs.assemble(Disassembler.disassemble(read(words)).text()), mode))
          .isEqualTo(words);
    }
  }

  /** A random walk over words, which goes on from each that comes back exactly. */
  @Test
  void anyWordIsRefusedOrComesBackOrGetsAWarning() {
    Random random = new Random(1);
    Diagnostics lenient = new Diagnostics(Assembler.CONTEXT_RULES);
    int exact = 0;
    for (String start :
        flat(Programs.assemble(RandomPrograms.lines(random, 200))).lines().distinct().toList()) {
      String word = start + "\n";
      for (int flip = 0; flip < 100; flip++) {
        int position = random.nextInt(word.length() - 3);
        String changed = with(word, position, word.charAt(position + 2) == '0' ? "1" : "0");
        Disassembly disassembly;
        try {
          disassembly = Disassembler.disassemble(read(changed));
        } catch (InputException refused) {
          assertThat(refused).hasMessageContainingAll("test.asm:1:", "[undefined-field]");
          continue;
        }
        if (disassembly.warnings().isEmpty()) {
          assertThat(
                  flat(
                      Assembler.assemble(
                          Source.of("again", disassembly.text()),
                          Assembler.Comments.KEEP,
                          lenient)))
              .isEqualTo(changed);
          word = changed;
          exact++;
        }
      }
    }
    assertThat(exact).isGreaterThan(2000);
  }

  @Test
  void badWordsAreLocated() {
    assertThatThrownBy(
            () ->
                read(NOP + NOP.replace("\n", "0\n") + "m 01\n" + with(NOP, 0, "10") + "zero $t\n"))
        .hasMessageContainingAll(
            "test.asm:2:3: error: `j` words have 426 bits, and this has 427",
            "test.asm:3:3: error: `m` words have 82 bits, and this has 2",
            "test.asm:4:3: error: the field at bit 0 is undefined",
            "this is assembly text");
    String passa = flat(Programs.assemble("lpassa $lm0 $t"));
    assertThatThrownBy(() -> read(with(passa, 155, "1111")))
        .hasMessageStartingWith("test.asm:1:158: error: the field at bit 155");
  }

  @Test
  void wordsLoadAsEditorsSaveThem() {
    assertThat(
            flat(
                read(
                    "\uFEFF# 機械語\r\n\r\n\t"
                        + NOP.replace(" ", "\t").replace("\n", " \r\n")
                        + NOP.strip())))
        .isEqualTo(NOP + NOP);
  }
}
