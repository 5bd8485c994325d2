package dev.lockstep.cli.vc4;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.cli.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class Vc4ToolsTest {
  private static final String PROGRAM = "::go\nmov r0, v32(0, 1)\nthrend\nnop\nnop\n";
  private static final String HEX =
      """
      0x00000201, 0xe0020827,
      0x009e7000, 0x300009e7,
      0x009e7000, 0x100009e7,
      0x009e7000, 0x100009e7
      """;
  private static final String HAZARD = "mov ra1, r0\nmov r0, ra1\nthrend\nnop\nnop\n";

  @TempDir Path folder;
  private Path source;

  @BeforeEach
  void writeSource() throws IOException {
    source = Files.writeString(file("a.qasm"), PROGRAM);
  }

  private Path file(String name) {
    return folder.resolve(name);
  }

  @Test
  void theExtensionPicksTheOutputAndEachComesBack() {
    assertThat(Run.of("", "asm", source).out()).isEqualTo(HEX);
    for (String name : new String[] {"a.bin", "a.hex", "a.c"}) {
      assertThat(Run.of("", "asm", source, "-o", file(name), "--comments").status()).isZero();
      Run listing = Run.of("", "disasm", "--target", "vc4", file(name));
      assertThat(Run.of(listing.out(), "asm", "--target", "vc4", "-").out()).isEqualTo(HEX);
    }
    assertThat(Run.of("", "asm", source, "-o", file("a.txt")).status()).isEqualTo(2);
  }

  @Test
  void aWrongProgramLeavesTheOldOutput() throws IOException {
    Path output = Files.writeString(file("a.hex"), "old");
    Run run = Run.of("nop\nmvo r0, r1", "asm", "--target", "vc4", "-", "-o", output);
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.err()).contains("<stdin>:2:1: error", "did you mean `mov`?");
    assertThat(output).hasContent("old");
  }

  @Test
  void checkFailsOnErrorsAndIfStrictOnWarnings() {
    assertThat(Run.of("", "check", source, "--strict"))
        .isEqualTo(new Run(0, "words: 4; errors: 0; warnings: 0\n", ""));
    assertThat(Run.of("nop", "check", "--target", "vc4", "-").status()).isZero();
    assertThat(Run.of("nop", "check", "--target", "vc4", "-", "--strict").status()).isEqualTo(1);
    Run json = Run.of(HAZARD, "check", "--target", "vc4", "-", "--json");
    assertThat(json.status()).isEqualTo(1);
    assertThat(json.out()).hasLineCount(1).contains("\"rule\":\"read-after-write\"", "\"words\":5");
  }

  @Test
  void vc4asmWritesSeveralOutputsUnderOneName() {
    Run run =
        Run.of(
            "",
            "vc4asm",
            "-V",
            "-C" + file("a.hex"),
            "-c",
            file("code.c"),
            "-h",
            file("api.h"),
            "-e",
            file("code.o"),
            "-i",
            "vc4.qinc",
            source);
    assertThat(run).isEqualTo(new Run(0, "", ""));
    assertThat(file("a.hex")).hasContent(HEX);
    assertThat(file("code.c")).content().contains("uint32_t code[8] = {\n" + HEX + "};");
    assertThat(file("api.h")).content().contains("#define go (code + 0)");
    assertThat(file("code.o")).binaryContent().startsWith(0x7f, 'E', 'L', 'F');
  }

  @Test
  void vc4asmOnlyWarnsOfHazardsAndIncludesNothingUnasked() {
    Run run = Run.of(HAZARD, "vc4asm", "-V", "-");
    assertThat(run.status()).isZero();
    assertThat(run.err()).contains("<stdin>:2:1: warning");
    assertThat(Run.of("", "vc4asm", "-V", source).err()).contains("unknown function `v32`");
  }

  @Test
  void whatCannotBeDoneIsRefusedByName() {
    assertThat(Run.of("", "vc4asm", "-V", source, "-Q").err()).contains("-Q is not supported");
    assertThat(Run.of("", "vc4asm", "-Z", source).err()).contains("-Z");
    assertThat(Run.of("", "vc4asm", source).err()).contains("expected an output");
    assertThat(Run.of("", "vc4asm", "-o", source, source).err()).contains("would replace");
    assertThat(Run.of("", "vc4asm", "-o", file("x"), "-C", file("x"), source).status())
        .isEqualTo(2);
    assertThat(Run.of("", "vc4dis", "-b", "far", source).err()).contains("-b takes a whole number");
    assertThat(source).hasContent(PROGRAM);
  }

  @Test
  void vc4disTakesItsInputFormatsAndStyles() throws IOException {
    Path half = Files.writeString(file("half.txt"), "0x3f000000, 0xe0020827,");
    assertThat(Run.of("", "vc4dis", "-x", half, half).out())
        .isEqualTo("    mov r0, 0.5\n".repeat(2));
    assertThat(Run.of("0xe00208273f000000", "vc4dis", "-x64", "-M", "-F", "-").out())
        .isEqualTo("    ldi r0, 0x3f000000\n");
    assertThat(Run.of("", "vc4dis", "-x32", "-v2", "-b0x1000", half).out())
        .contains("# 00001000: e00208273f000000", "signal=14");
    Run.of(HAZARD, "vc4asm", "-o", file("code"), "-");
    assertThat(Run.of("", "vc4dis", "-V", file("code")).err())
        .contains("it is `mov r0, ra1`, after `mov ra1, r0`");
  }
}
