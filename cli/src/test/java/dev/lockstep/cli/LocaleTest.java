package dev.lockstep.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The libraries give the same text in a program that has not set its locale, as {@link Main} does.
 */
class LocaleTest {
  /** It has a dotless i, a decimal separator and digits of its own. */
  private static final Locale FOREIGN = Locale.forLanguageTag("tr-TR-u-nu-arab");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "judge -v @mncore2/saxpy/testcase.vsm @mncore2/sum-of-pe-numbers.vsm",
        "check @mncore2/sum-of-pe-numbers.vsm --json",
        "opt @mncore2/saxpy/unpacked.vsm --effort 0",
        "testcase --in ((8:1))@DRAM/Double=@kernels/ramp.csv --out ((8:1))@LM0/Double=@kernels/ramp.csv --atol 1e-7",
        "asm @vc4/dft256.qasm --comments",
        "disasm @vc4/squares.qasm --comments",
        "run @vc4/squares.qasm --uniforms 0x1000 --save 0x1000:256=- --timing",
        "run @imagine/scale.uc --arg x=1,2,3,4,5,6,7,8 --arg factor=2.5 --save y=-",
        "disasm @imagine/scale.uc",
        "machine --wiring",
        "compile @showcase/exp2.cl",
        "compile @showcase/exp2.cl --target mncore2 --global 64 --effort 0",
        "compile @showcase/exp2.cl --target vc4 --effort 0",
        "compile @showcase/exp2.cl --target imagine --global 64 --effort 0",
        "ulp sinpi --samples 1000"
      })
  void aCommandPrintsTheSame(String line) {
    Object[] words =
        Stream.of(line.split(" "))
            .map(word -> word.replaceAll("(^|=)@", "$1" + Run.EXAMPLES.getParent() + "/"))
            .toArray();
    Run foreign = inForeignLocale(() -> Run.of("", words));
    assertThat(foreign.out()).as(foreign.err()).isNotEmpty();
    assertThat(foreign).isEqualTo(Run.of("", words));
  }

  @ParameterizedTest
  @ValueSource(strings = {"--source", "--centrelines"})
  void aFlowWritesTheSame(String option) {
    Object[] words = {"flow", "cavity", "--size", 16, "--steps", 20, option, "-"};
    assertThat(inForeignLocale(() -> Run.of("", words)).out())
        .isNotEmpty()
        .isEqualTo(Run.of("", words).out());
  }

  private static Run inForeignLocale(Supplier<Run> command) {
    Locale usual = Locale.getDefault();
    Locale.setDefault(FOREIGN);
    try {
      return command.get();
    } finally {
      Locale.setDefault(usual);
    }
  }
}
