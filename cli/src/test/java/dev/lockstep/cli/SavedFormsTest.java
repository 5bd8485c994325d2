package dev.lockstep.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.regex.Matcher;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every kind of input gives the same result, however an editor has saved it. */
class SavedFormsTest {
  private static final Path EXAMPLES = Run.EXAMPLES.getParent();

  /**
   * The file, how its comments begin, where it comes from, and a command that reads it as IN. It
   * comes from an example, or from what a command prints.
   */
  private static final String KINDS =
      """
      a.vsm | # | @mncore2/sum-of-pe-numbers.vsm | run IN
      solution.vsm | # | @mncore2/saxpy/solution.vsm | judge @mncore2/saxpy/testcase.vsm IN
      testcase.vsm | # | @mncore2/saxpy/testcase.vsm | judge IN @mncore2/saxpy/solution.vsm
      a.asm | # | asm @mncore2/sum-of-pe-numbers.vsm | run IN
      a.qasm | # | @vc4/dft256.qasm | asm IN
      a.hex | // | asm @vc4/dft256.qasm | disasm IN
      a.uc | // | @imagine/scale.uc | run IN --arg x=1,2,3,4,5,6,7,8 --arg factor=2 --save y=-
      a.machine | # | machine | machine --wiring --machine IN
      a.cl | // | @kernels/mandelbrot.cl | run IN --global 4,4 --arg window=-2,-1,3,2 --arg steps=zeros:16 --save steps=-
      a.h | // | @kernels/saxpy.cl | run FOLDER/includes.cl --global 8 --arg a=2 --arg x=@kernels/ramp.csv --arg y=zeros:8 --save y=-
      a.qinc | # | @vc4/squares.qasm | asm FOLDER/includes.qasm
      a.csv | # | @kernels/ramp.csv | run @kernels/saxpy.cl --global 8 --arg a=2 --arg x=IN --arg y=zeros:8 --save y=-
      records.txt | # | sweep FOLDER/clean.txt --records - | sweep IN --csv -
      """;

  /** Each takes a text, and how a comment begins in it. */
  private static final Map<String, BinaryOperator<String>> FORMS =
      Map.of(
          "CRLF", (text, _) -> text.replace("\n", "\r\n"),
          "a BOM", (text, _) -> "\uFEFF" + text,
          "tabs", (text, _) -> text.replace(' ', '\t'),
          "indentation", (text, _) -> text.replaceAll("(?m)^", " \t"),
          "trailing blanks", (text, _) -> text.replace("\n", " \t \n"),
          "blank lines", (text, _) -> "\n \n" + text + "\n\t\n",
          "no final newline", (text, _) -> text.stripTrailing(),
          "Japanese comments",
              (text, comment) ->
                  comment
                      + " 計算の表　その１\n"
                      + text.replaceAll("(?m)^[^#\\n]+$", "$0 " + comment + " 結果を表示"));

  @TempDir Path folder;

  static Stream<Arguments> kinds() {
    return KINDS.lines().map(row -> Arguments.of((Object[]) row.split(" \\| ")));
  }

  private String output(String line, Path file) {
    Run run =
        Run.of(
            "",
            Stream.of(line.split(" "))
                .map(word -> word.replaceFirst("\\bIN$", Matcher.quoteReplacement("" + file)))
                .map(word -> word.replace("@", EXAMPLES + "/").replace("FOLDER", "" + folder))
                .toArray());
    assertThat(run.status()).as(run.err()).isZero();
    // The judge counts a solution's bytes, and a dump quotes the statement that made it.
    return run.out().replaceAll(" bytes=\\d+|\\s*#d\\s+get.*", "");
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("kinds")
  void theResultIsThatOfACleanFile(String name, String comment, String origin, String line)
      throws IOException {
    Files.writeString(folder.resolve("includes.cl"), "#include \"a.h\"\n");
    Files.writeString(folder.resolve("includes.qasm"), ".include \"a.qinc\"\n");
    Files.writeString(
        folder.resolve("clean.txt"), "a = [((64, (32, 1), 'single', True, False), [10, 12])]");
    Path file = folder.resolve(name);
    String clean =
        origin.startsWith("@")
            ? Files.readString(EXAMPLES.resolve(origin.substring(1)))
            : output(origin, file);
    String expected = output(line, Files.writeString(file, clean));
    assertThat(expected).isNotBlank();
    SoftAssertions softly = new SoftAssertions();
    for (Map.Entry<String, BinaryOperator<String>> form : FORMS.entrySet()) {
      Files.writeString(file, form.getValue().apply(clean, comment));
      softly
          .assertThatCode(() -> assertThat(output(line, file)).isEqualTo(expected))
          .as(form.getKey())
          .doesNotThrowAnyException();
    }
    softly.assertAll();
  }

  @ParameterizedTest
  @ValueSource(strings = {"Squares, version 2", "シェーダー 256", "shader_256.hex"})
  void aHexListingMayHaveATitle(String title) throws IOException {
    Path file = folder.resolve("a.hex");
    String listing = output("asm @vc4/squares.qasm", file);
    String expected = output("disasm IN", Files.writeString(file, listing));
    assertThat(output("disasm IN", Files.writeString(file, title + "\n" + listing)))
        .isEqualTo(expected);
  }
}
