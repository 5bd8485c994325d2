package dev.lockstep.cli.machine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import dev.lockstep.cli.Run;
import dev.lockstep.core.CheckResult;
import dev.lockstep.core.Source;
import dev.lockstep.core.TensorFile;
import dev.lockstep.core.Traceable;
import dev.lockstep.imagine.Imagine;
import dev.lockstep.mncore2.MnCore2;
import dev.lockstep.vc4.VideoCore4;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The three machines have the same parts, the same way in, and commands that behave alike. */
class OneShapeTest {
  /**
   * A machine, a program that is right, a line that earns a warning, a place to save, and its
   * options.
   */
  enum Kind {
    MNCORE2(MnCore2.class, "mncore2/matrix-product.vsm", "zero $lr400\n", "((2:1))@LM0/Long"),
    VC4(
        VideoCore4.class,
        "vc4/squares.qasm",
        ".set octal, 010\n",
        "0x1000:256",
        "--uniforms",
        "0x1000"),
    IMAGINE(
        Imagine.class,
        "imagine/scale.uc",
        "SOMETHING ELSE\n",
        "y",
        "--arg",
        "x=1,2,3,4,5,6,7,8",
        "--arg",
        "factor=2");

    final Class<? extends Traceable> wayIn;
    final String example;
    final String doubtfulLine;
    final String saved;
    final String arguments;

    Kind(
        Class<? extends Traceable> wayIn,
        String example,
        String doubtfulLine,
        String saved,
        String... arguments) {
      this.wayIn = wayIn;
      this.example = example;
      this.doubtfulLine = doubtfulLine;
      this.saved = saved;
      this.arguments = String.join(" ", arguments);
    }

    String text() {
      return Source.read(Run.EXAMPLES.resolveSibling(example)).text();
    }

    Class<?> part(String name) throws ClassNotFoundException {
      return Class.forName(wayIn.getPackageName() + "." + name);
    }

    Run pipe(String program, String command) {
      return Run.of(
          program,
          (Object[]) (command + " - --target " + name().toLowerCase(Locale.ROOT)).split(" +"));
    }
  }

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void theRolesHaveTheSameNames(Kind kind) throws ReflectiveOperationException {
    for (String role : List.of("asm.Assembler", "asm.Disassembler", "check.Checker", "emu.State")) {
      assertThat(kind.part(role)).isPublic();
    }
    Class<?> program = kind.part("isa.Program");
    Class<?> options = kind.part("emu.Emulator$Options");
    assertThat(options.getField("DEFAULT").get(null)).isInstanceOf(options);
    assertThat(kind.wayIn.getMethod("emulator").getReturnType())
        .isEqualTo(kind.part("emu.Emulator"));
    assertThat(kind.wayIn.getMethod("assemble", String.class).invoke(null, kind.text()))
        .isInstanceOf(program);
    assertThat(
            kind.wayIn
                .getMethod("read", Path.class)
                .invoke(null, Run.EXAMPLES.resolveSibling(kind.example)))
        .isInstanceOf(program);
    assertThat(
            kind.wayIn
                .getMethod("check", Source.class)
                .invoke(null, Source.of("text", kind.text())))
        .isInstanceOf(kind.part("check.Findings"))
        .isInstanceOf(CheckResult.class);
  }

  @ParameterizedTest
  @EnumSource
  void aWarningFailsOnlyAStrictCheck(Kind kind) {
    assertThat(kind.pipe(kind.text(), "check --strict"))
        .matches(run -> run.status() == 0 && run.err().isEmpty())
        .extracting(Run::out, STRING)
        .containsPattern("(?m)^words: \\d+; errors: 0; warnings: 0\n\\z");
    String doubtful = kind.doubtfulLine + kind.text();
    Run run = kind.pipe(doubtful, "check");
    assertThat(run.status()).isZero();
    assertThat(run.err()).startsWith("<stdin>:1:").contains("warning:");
    assertThat(run.out()).containsPattern("errors: 0; warnings: 1 \\(1 [a-z-]+\\)\n\\z");
    Run json = kind.pipe(doubtful, "check --strict --json");
    assertThat(json.status()).isEqualTo(1);
    assertThat(json.err()).isEmpty();
    assertThat(json.out())
        .hasLineCount(1)
        .containsPattern("^\\{\"diagnostics\":\\[\\{.*}],\"words\":\\d+");
  }

  @ParameterizedTest
  @EnumSource
  void whatIsNoProgramIsRejectedByEveryCommand(Kind kind) {
    for (String command : List.of("asm", "disasm", "check", "run")) {
      for (String text : List.of("", "frob\n")) {
        Run run = kind.pipe(text, command);
        assertThat(run.status()).as(command).isEqualTo(1);
        assertThat(run.out()).isEmpty();
        assertThat(run.err()).contains("<stdin>", "error:");
      }
    }
    assertThat(kind.pipe("frob", "check --json").out()).startsWith("{\"diagnostics\":[{");
    assertThat(kind.pipe("frob", "run --json").out()).startsWith("{\"diagnostics\":[{");
  }

  @ParameterizedTest
  @EnumSource
  void whatAsmWritesDisasmReads(Kind kind) {
    Run words = kind.pipe(kind.text(), "asm");
    assertThat(words.status()).isZero();
    Run text = kind.pipe(words.out(), "disasm");
    assertThat(text.status()).isZero();
    assertThat(text.out()).isNotBlank();
  }

  @ParameterizedTest
  @EnumSource
  void aRunSavesAndReports(Kind kind) {
    String quiet = kind.text().replaceAll("(?m)^d get.*", "");
    String run = "run --threads 1 " + kind.arguments;
    Path file = folder.resolve("saved.npy");
    String save = run + " --save " + kind.saved + "=";
    assertThat(kind.pipe(quiet, save + "-").out()).matches("[0-9.\\s]+");
    assertThat(kind.pipe(kind.text(), save + file + " --json").out())
        .hasLineCount(1)
        .containsPattern("^\\{\"instructions\":[1-9]")
        .endsWith("\"diagnostics\":[]}\n");
    assertThat(kind.pipe(quiet, save + "- --json").status()).isEqualTo(2);
    assertThat(kind.pipe(quiet, save + file + " --save " + kind.saved + "=" + file).status())
        .isEqualTo(2);
    assertThat(TensorFile.read(file).elements()).isNotEmpty();
  }

  /** MN-Core 2 has no branches. */
  @ParameterizedTest
  @EnumSource(names = {"VC4", "IMAGINE"})
  void aRunStopsAtItsLimit(Kind kind) {
    Run run = kind.pipe(kind.text(), "run --max-instructions 3 " + kind.arguments);
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.err())
        .contains("still running at the limit of 3 instructions [instruction-limit]");
  }
}
