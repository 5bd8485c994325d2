package dev.lockstep.cli.kernel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.lockstep.cli.Run;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UlpCommandTest {
  private static final String MINE =
      """
      float root(float x) { return x == 2 ? as_float(as_int(sqrt(x)) + STEPS) : sqrt(x); }
      int whole(int x) { return x; }
      """;

  private static Run ulp(String line, Object... more) {
    return Run.of(
        MINE,
        Stream.concat(Arrays.stream(("ulp " + line).split(" ")), Arrays.stream(more)).toArray());
  }

  /** The float nearest to the root of 2 is 0.203 ULP below it. */
  @Test
  void namesTheWorstInputOfAUsersFunction() {
    Run run = ulp("sqrt --source - --function root -D STEPS=3 --samples 1000");

    assertThat(run.out())
        .startsWith("root in float: at most 2.7970 ULP over a sample of 1,021 inputs")
        .contains("worst input  0x1.0p1 (2.0)");
    assertThat(run.err()).isEmpty();
  }

  @Test
  void printsJson() {
    assertThat(ulp("hypot --precision double --samples 50 --json").out())
        .contains("\"max_ulp\":0.", "\"precision\":\"double\"", "\"exhaustive\":false");
  }

  @Test
  void plotsTheError(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("exp2.png");
    Run run = ulp("exp2 --samples 20000 --plot", file);

    if (run.err().contains("install fontconfig")) {
      abort("there are no fonts");
    }
    BufferedImage image = ImageIO.read(file.toFile());
    assertThat(
            IntStream.of(
                    image.getRGB(
                        0, 0, image.getWidth(), image.getHeight(), null, 0, image.getWidth()))
                .distinct())
        .contains(0xff2a6fb0, 0xffc8372d);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          exp22                                          | 2 | did you mean `exp2`?
          pow --exhaustive                               | 2 | a function of one float
          exp --exhaustive --precision double            | 2 | a function of one float
          exp --samples many                             | 2 | --samples takes a whole number
          exp --function f                               | 2 | --function needs --source
          exp --plot exp.svg                             | 2 | must end in .png
          exp --source missing.cl                        | 1 | no such file
          sqrt --source - --function root                | 1 | <stdin>:1:
          sqrt --source - --function rot -D STEPS=1      | 1 | one of root, whole
          sqrt --source - --function whole -D STEPS=1    | 1 | it must be 'float whole(float)'
          pow --source - --function root -D STEPS=1      | 1 | it must be 'float root(float, float)'
          """)
  void explainsMistakes(String line, int status, String message) {
    Run run = ulp(line);

    assertThat(run.err()).contains(message);
    assertThat(run.status()).isEqualTo(status);
  }
}
