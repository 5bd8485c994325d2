package dev.lockstep.mncore2.judge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.lockstep.core.Source;
import dev.lockstep.core.Tensor;
import dev.lockstep.mncore2.isa.InstructionMode;
import dev.lockstep.mncore2.tensor.Placement;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Checks against the vendor's output and the contest's testcases, where those are present. */
class SharedDataTest {
  private static final Path ROOT = Path.of(System.getProperty("lockstep.root"));
  private static final Path SHARED = ROOT.resolveSibling("shared");
  private static final Path SAMPLE = SHARED.resolve("samples/hsv2rgb");

  @BeforeEach
  void needsTheSharedFolder() {
    assumeTrue(Files.isDirectory(SAMPLE), "../shared is absent");
  }

  private static Verdict judge(Path testcase, Path solution) {
    return Judge.standard().judge(Testcase.parse(Source.read(testcase)), Source.read(solution));
  }

  @Test
  void theSampleGivesTheVendorsWordsDumpAndTranscript() throws IOException {
    Verdict verdict = judge(SAMPLE.resolve("testcase.vsm"), SAMPLE.resolve("solution.vsm"));
    StringWriter words = new StringWriter();
    verdict.solution().writeAsm(InstructionMode.FLAT, words);
    assertThat(words.toString()).isEqualTo(Files.readString(SAMPLE.resolve("expected-flat.asm")));
    assertThat(
            verdict.dump().stream().map(line -> line.text() + "\n").collect(Collectors.joining()))
        .isEqualTo(Files.readString(SAMPLE.resolve("expected-dump.txt")));

    StringWriter result = new StringWriter();
    StringWriter details = new StringWriter();
    Report.print(
        Judge.standard(), verdict, true, new PrintWriter(result), new PrintWriter(details));
    assertThat(result).hasToString("ACCEPTED!! score=29 j=29 m=0 bytes=1157\n");
    List<String> log = Files.readAllLines(SHARED.resolve("samples/mncore2-hsv2rgb-judge-log.txt"));
    assertThat(details.toString().lines().filter(line -> !line.isEmpty()))
        .containsExactlyElementsOf(log.subList(log.indexOf("Standard Error") + 1, log.size()));
  }

  @Test
  void everyContestTestcaseLoadsAndRefusesAnIdleProgram() throws IOException {
    try (Stream<Path> files = Files.list(SHARED.resolve("data/mncore2-challenge"))) {
      List<Path> testcases = files.filter(file -> file.toString().endsWith(".vsm")).toList();
      assertThat(testcases).hasSize(25);
      for (Path file : testcases) {
        Testcase testcase = Testcase.parse(Source.read(file));
        assertThat(testcase.inputs()).hasSizeLessThanOrEqualTo(2);
        assertThat(Judge.standard().judge(testcase, Source.of("idle", "nop")).mismatches())
            .isNotEmpty();
      }
    }
  }

  /**
   * The values and the first address come from the vendor's lines, and all else from the header.
   */
  @Test
  void theLayoutsInTheHeadersGiveTheVendorsCellsAndBits() throws IOException {
    Pattern header =
        Pattern.compile(
            "=== (In|Out)\\((\\d)\\): (.*) / (\\w+) ===.*\\n(?:r \\d (\\w+)|d \\w+ \\$l?[mnd](\\d+))");
    try (Stream<Path> files = Files.list(SHARED.resolve("data/mncore2-challenge"))) {
      for (Path file : files.filter(path -> path.toString().endsWith(".vsm")).toList()) {
        Testcase theirs = Testcase.parse(Source.read(file));
        TestcaseWriter writer = new TestcaseWriter();
        for (MatchResult tensor : header.matcher(Files.readString(file)).results().toList()) {
          String address = tensor.group(5) == null ? tensor.group(6) : "0x" + tensor.group(5);
          boolean input = tensor.group(1).equals("In");
          Tensor values =
              (input ? theirs.inputs() : theirs.expected())
                  .get(Integer.parseInt(tensor.group(2)))
                  .values();
          String shape = Arrays.toString(values.shape()).replace('[', '(').replace(']', ')');
          Placement placement =
              Placement.parse(
                  shape + "/" + tensor.group(3) + ":" + address + "/" + tensor.group(4));
          if (input) {
            writer.input(placement, values);
          } else {
            writer.output(placement, values, new Tolerance(0, 0));
          }
        }
        assertThat(statements(writer.text()))
            .as("%s", file)
            .isEqualTo(statements(Files.readString(file)));
      }
    }
  }

  /** Returns each debug statement with its indices, in sorted order. */
  private static List<String> statements(String testcase) {
    return testcase
        .lines()
        .filter(line -> line.contains(" @["))
        .map(line -> line.replaceFirst("#.* @(\\S+).*", "$1").toUpperCase(Locale.ROOT))
        .sorted()
        .toList();
  }

  @Test
  void ourSolutionToProblem23IsAccepted() {
    Path testcase = SHARED.resolve("data/mncore2-challenge/23-fizzbuzz-pe.vsm");
    assertThat(judge(testcase, ROOT.resolve("examples/mncore2/fizzbuzz-pe.vsm")).accepted())
        .isTrue();
  }
}
