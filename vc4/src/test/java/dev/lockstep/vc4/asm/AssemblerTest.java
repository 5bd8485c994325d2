package dev.lockstep.vc4.asm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.core.Source;
import dev.lockstep.core.Span;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class AssemblerTest {
  static List<String> recorded() throws IOException {
    try (InputStream stream = AssemblerTest.class.getResourceAsStream("vc4asm-words.txt")) {
      return new String(Objects.requireNonNull(stream).readAllBytes(), UTF_8)
          .lines()
          .filter(line -> line.contains(" => ") && !line.startsWith("#"))
          .toList();
    }
  }

  @ParameterizedTest
  @MethodSource("recorded")
  void itMakesTheWordsOfVc4asm(String row) {
    String[] sides = row.split(" => ", -1);
    assertThat(Qasm.hex(Qasm.words(sides[0]))).isEqualTo(sides[1]);
  }

  /** vc4asm refuses the left side, or gets it wrong. */
  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          mov r0, 64; fadd r1, r1, r2              => fadd r1, r1, r2; mov r0, 64
          nop; mov.ifz ra1, -2                     => ldi.ifz ra1, -2
          mov r3, r1, rb2                          => mov r3, rb2; mov r1, rb2
          add.pack16bs ra1, r0, r1                 => add ra1.16bs, r0, r1
          add r3, r1, r2; or r0, r1, r1            => add r3, r1, r2; mov r0, r1
          nop; brr -, 0; | ;mov r0, r1             => brr -, 0 | mov r0, r1
          nop; mov r2, 0                           => ldi r2, 0
          .float 1.5, 2.5                          => .float 1.5 | .float 2.5
          mov r0, r1 >> r5                         => mov r0, r1 << r5
          .long 0b101, min(2, 3), reverseBits8(16) => .long 5, 2, 8
          .half 1.5, 2, -0.5, 0                    => .short 0x3e00, 0x4000, 0xb800, 0
          .clone :a, 1 | :a | mov r0, 1            => mov r0, 1 | mov r0, 1
          :a | brr -, r:a | .back 1 | nop | .endb  => :a | nop | brr -, r:a
          fmul r0.8888sf, r1, r2                   => .long 0x113049e0209e700a
          """)
  void itDoesWhatTheManualSays(String program, String meaning) {
    assertThat(Qasm.words(program)).isEqualTo(Qasm.words(meaning));
  }

  @Test
  void oneSwitchGivesBroadcomsPairedLoads() {
    Assembler broadcom = new Assembler(new Includes(List.of()), true);
    Assembly pair = broadcom.withStandard(Qasm.source("mov ra14, 0; mov rb14, 0"));
    assertThat(Qasm.hex(pair.program().words())).isEqualTo("e002438e00000000");
  }

  @Test
  void arithmeticOnLaterLabelsSettlesHoweverManyLinesAreWrongAtFirst() {
    String program = ":a | " + "mov r0, 800 / (:b - :a) | ".repeat(100) + ":b";
    assertThat(Qasm.words(program)).hasSize(100).containsOnly(Qasm.words("mov r0, 1"));
  }

  @Test
  void eachWordKnowsTheLineThatMadeIt() {
    Assembly assembly = Qasm.assemble(".macro m | nop | .endm | ::go | m | .int 1, 2 | :end");
    assertThat(assembly.program().spans()).extracting(Span::line).containsExactly(2, 6);
    assertThat(assembly.program().labels()).containsEntry("go", 0).containsEntry("end", 16);
    assertThat(assembly.exports()).containsExactly(new Assembly.Export("go", 0, true));
  }

  @Test
  void theWayAFileWasSavedChangesNothing() {
    String messy = "\uFEFF# 転置\r\n\r\n:top\r\n\tadd\tr0,\tr1, 1\t# 足す\r\n\u3000brr -, r:top\r\n";
    assertThat(Assembler.assemble(Source.of("m", messy)).words())
        .isEqualTo(Qasm.words(":top | add r0, r1, 1 | brr -, r:top"));
  }

  @Test
  void includesAreFoundBesideTheFileOrThroughAPrefix(@TempDir Path folder) throws IOException {
    Path library = Files.createDirectory(folder.resolve("library"));
    Files.writeString(folder.resolve("a#1.qinc"), ".set a, 1\n.lset hidden, 1");
    Files.writeString(library.resolve("a#1.qinc"), ".set a, 9");
    Files.writeString(library.resolve("b.qinc"), ".set b, 2");
    Path main =
        Files.writeString(
            folder.resolve("main.qasm"),
            """
            .include "a#1.qinc" # beside
            .include <b.qinc>
            .include <vc4.qinc>
            .ifset hidden
              nop
            .endif
            .int a, b
            """);
    Assembler assembler = new Assembler(new Includes(List.of(library.toString())), false);
    assertThat(Programs.read(main, assembler).program().words()).containsExactly(0x2_0000_0001L);
  }
}
