package dev.lockstep.targets.language;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.compiler.Program;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/**
 * Damages valid programs. Each must build, or get a located message. {@code -Dmutants=100000} runs
 * a long series.
 */
class MutationTest {
  private static final int COUNT = Integer.getInteger("mutants", 600);
  private static final Pattern TOKEN = Pattern.compile("(\\w+|\\S)\\s*");
  private static final Pattern CASE = Pattern.compile(" *(IS|SAME)\\(.*");
  private static final List<String> STRANGERS =
      List.of(
          ("void half bool struct union enum typedef const local constant kernel sizeof goto case default "
                  + "( ) { } [ ] * & . -> ? : = , ; # ## ... \" ' /* \\ 0 -1 1e99 4294967296 \"s\" float3 {} () [] (void)")
              .split(" "));

  @Test
  void noMutantCrashesTheCompiler() throws IOException {
    List<Path> files = LanguageTest.files();
    List<String> crashes = new ArrayList<>();
    int built = 0;
    for (int seed = 0; seed < COUNT; seed++) {
      Dice dice = new Dice(seed);
      Path file = dice.among(files);
      // With few cases a mutant is quick to compile, and more likely to be valid.
      String text =
          dice.oneIn(8)
              ? new RandomKernel(seed).source()
              : String.join(
                  "\n",
                  Files.readAllLines(file).stream()
                      .filter(line -> !CASE.matcher(line).matches() || dice.oneIn(6))
                      .toList());
      try {
        Stage.NARROWED.build(
            Program.compile(
                Source.of(file.toString(), mutated(text, dice)),
                new Program.Options(List.of(), List.of("FOLDED=0"))),
            null);
        built++;
      } catch (InputException e) {
        assertThat(e.getMessage()).as("seed %d", seed).contains(": error: ");
        assertThat(e.diagnostics())
            .as("seed %d", seed)
            .allMatch(error -> error.span().line() > 0 || error.rule().equals("kernel"));
      } catch (RuntimeException e) {
        crashes.add(
            "seed "
                + seed
                + ": "
                + e
                + " at "
                + List.of(e.getStackTrace()).stream().limit(4).toList());
      }
    }
    assertThat(crashes).isEmpty();
    assertThat(built).as("mutants that reach the passes").isGreaterThan(COUNT / 20);
  }

  private static String mutated(String text, Dice dice) {
    List<String> tokens =
        new ArrayList<>(TOKEN.matcher(text).results().map(MatchResult::group).toList());
    for (int changes = dice.oneIn(4) ? 3 : 1; changes > 0; changes--) {
      int at = dice.below(tokens.size() - 1);
      boolean isWord = Character.isLetterOrDigit(tokens.get(at).charAt(0));
      switch (dice.below(6)) {
        case 0 -> tokens.remove(at);
        case 1 -> Collections.swap(tokens, at, at + 1);
        case 2 -> tokens.add(at, dice.among(STRANGERS) + " ");
        case 3 -> tokens.set(at, dice.among(STRANGERS) + " ");
        default ->
            tokens.set(
                at,
                dice.among(
                            tokens.stream()
                                .filter(
                                    other -> Character.isLetterOrDigit(other.charAt(0)) == isWord)
                                .toList())
                        .strip()
                    + " ");
      }
    }
    return String.join("", tokens);
  }
}
