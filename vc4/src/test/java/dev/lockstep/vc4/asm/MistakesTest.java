package dev.lockstep.vc4.asm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.vc4.VideoCore4;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MistakesTest {
  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          add r0, r1                                  => 1 arguments
          add r0, ra1, ra2                            => 1 read-port
          add r0, rb1, 1                              => 1 read-port
          add r0, r1, 100                             => 1 immediate
          add r0, r1, 1; ldtmu0                       => 1 signal
          add ra0, r1, r2; fmul ra1, r1, r2           => 1 write-port
          add r0, r1, r2; sub r1, r1, r2              => 1 units
          fmul.setf r0, r1, r2; mov r1, r2            => 1 flags
          mov r0, 1000; add r1, r1, r2                => 1 load
          add r0, r1 << 1, r2                         => 1 rotation
          mov r0, rb0.8a                              => 1 unpack
          mov r0, ra0.8a; mov r1, ra0                 => 1 unpack
          mov.pack16a r0, r1                          => 1 pack
          mov unif, r0 | mov r0, t0s                  => 1 register, 2 register
          mov r0, 1 << 32 | .long 1 / 0               => 1 range, 2 range
          bra -, rb0                                  => 1 branch
          nop | brr -, r:nowhere                      => 2 unknown-name
          :a | nop | :a                               => 3 label
          :a | .rep i, (:b - :a) / 8 + 1 | nop | .endr | :b => 5 label
          .const a, 1 | .const a, 2                   => 2 constant
          nop | .assert 1 > 2                         => 2 assert
          .macro m | nop                              => 1 block
          nop | .endr                                 => 2 block
          .include "absent.qinc"                      => 1 file
          .set a, 1                                   => 0 empty
          .rep i, 100000 | bad | .endr                => 2 unknown-name
          .set f(x) f(x) | .long f(1)                 => 1 limit
          .rep i, 2000000 | .long i | .endr           => 2 limit
          .rep i, 5000 | .rep j, 5000 | .endr | .endr => 2 limit
          """)
  void eachIsReportedAtItsLine(String program, String expected) {
    assertThat(Qasm.summary(Qasm.errors(program))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          add r0, ra0.8dr, ra0    => 1 unpack
          mov.unpack16bi r0, r4   => 1 unpack
          fmul r0, r0 << 8, r1    => 1 rotation
          bra -, ra1              => 1 flags
          .byte 256               => 1 range
          mov r0, 010             => 1 octal
          nop | .if 0             => 2 block
          """)
  void doubtfulLinesGetAWarning(String program, String expected) {
    assertThat(Qasm.summary(Qasm.assemble(program).warnings())).isEqualTo(expected);
  }

  @Test
  void aMistakeInAMacroShowsTheChainOfExpansions() {
    String program =
        ".macro inner, x | fadd x, x, r9 | .endm | .macro outer | inner r0 | .endm | nop | outer";
    assertThat(Qasm.errors(program).getFirst().render())
        .isEqualTo(
            """
            t.qasm:2:12: error: unknown name `r9` [unknown-name]
              2 | fadd x, x, r9
                |            ^^
            t.qasm:5:1: note: in macro `inner`, used here
              5 | inner r0
                | ^^^^^
            t.qasm:8:1: note: in macro `outer`, used here
              8 | outer
                | ^^^^^
              fix: did you mean `r0`?
            """);
  }

  @Test
  void aRecursiveMacroIsToldOnceWithItsFirstUse() {
    List<Diagnostic> errors = Qasm.errors(".macro again | again | again | .endm | again");
    assertThat(Qasm.summary(errors)).isEqualTo("2 limit");
    assertThat(errors.getFirst().notes()).hasSize(11);
    assertThat(errors.getFirst().notes().getLast().span().line()).isEqualTo(5);
  }

  @Test
  void aFileThatIncludesItselfIsRefused(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("self.qasm"), "\n.include \"self.qasm\"");
    assertThat(Qasm.summary(Qasm.refusal(() -> VideoCore4.read(file)).diagnostics()))
        .isEqualTo("2 limit");
  }

  @Test
  void aRecursionOfIncludesReadsEachFileOnce(@TempDir Path folder) throws IOException {
    String twice =
        ".set n, n + 1\n.if n < 14\n.include \"a\"\n.include \"a\"\n.endif\nnop\n.set n, n - 1";
    Files.writeString(folder.resolve("a"), twice);
    Path file = Files.writeString(folder.resolve("main.qasm"), ".set n, 0\n.include \"a\"");
    assertThat(VideoCore4.read(file).words()).hasSize((1 << 14) - 1);
  }

  @Test
  void damagedProgramsNeverCrashIt() throws IOException {
    List<String> rows = AssemblerTest.recorded();
    String alphabet = "(),;:.[]-<>\"#\n 0189rabx";
    Random random = new Random(4);
    int refused = 0;
    for (int round = 0; round < 4000; round++) {
      StringBuilder text = new StringBuilder(rows.get(round % rows.size()).split(" => ", -1)[0]);
      int at = random.nextInt(text.length());
      text.replace(
          at, at + random.nextInt(3), "" + alphabet.charAt(random.nextInt(alphabet.length())));
      try {
        Qasm.assemble(text.toString()).check();
      } catch (InputException mistake) {
        assertThat(mistake.getMessage()).contains("error: ").contains("t.qasm");
        refused++;
      }
    }
    assertThat(refused).isBetween(2000, 3900);
  }
}
