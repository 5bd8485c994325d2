package dev.lockstep.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class DiagnosticTest {
  @Test
  void showsBothLinesWithCaretsAndTheFix() {
    Source source = Source.of("f", "first\n\tsecond word");
    Diagnostic diagnostic =
        Diagnostic.error(source.at(2, 8, 12), "rule", "bad")
            .withNote(source.at(1), "why")
            .withFix("mend");
    assertThat(diagnostic.render())
        .isEqualTo(
            """
            f:2:9: error: bad [rule]
              2 |  second word
                |         ^^^^
            f:1:1: note: why
              1 | first
                | ^^^^^
              fix: mend
            """);
  }

  @Test
  void cutsHugeLinesAndDisarmsControlCharacters() {
    String line = "x".repeat(100_000) + "\u001b[2J";
    String text =
        Diagnostic.error(Source.of("f", line).at(1, 100_000, 100_004), "rule", line).render();
    assertThat(text).hasSizeLessThan(1000).contains("?[2J").doesNotContain("\u001b");
  }

  @Test
  void suggestsOnlyNearWords() {
    List<String> words = List.of("fvfma", "fvmul");
    assertThat(Spelling.nearest("fvfam", words)).contains("fvfma");
    assertThat(Spelling.nearest("divide", words)).isEmpty();
  }
}
