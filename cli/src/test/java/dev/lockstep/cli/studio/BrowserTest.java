package dev.lockstep.cli.studio;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Does in a real browser what users do. */
class BrowserTest {
  private static final Path ROOT = Path.of(System.getProperty("lockstep.root"));
  private static final String FIRST_VALUE = ".panel:not([hidden]) .values button";
  private static Page page;

  @TempDir Path folder;
  private Served studio;

  @BeforeAll
  static void startBrowser() {
    page = new Page();
  }

  @AfterAll
  static void endBrowser() {
    if (page != null) {
      page.close();
    }
  }

  @AfterEach
  void noScriptFailed() {
    if (studio != null) {
      assertThat(page.browser.manage().logs().get(LogType.BROWSER).getAll())
          .extracting(LogEntry::getMessage)
          .allMatch(
              message ->
                  message.contains("Failed to load resource") || message.contains("beforeunload"));
      assertThat(page.text("#notice"))
          .doesNotContain("Lockstep failed")
          .doesNotContain("Cannot read");
      page.browser.get("about:blank");
      studio.close();
    }
  }

  private void open(String... arguments) throws IOException {
    studio = new Served(arguments);
    page.browser.get(studio.url.toString());
  }

  private void openExample(String name) throws IOException {
    open(folder.toString());
    page.click("#examples button", name);
  }

  private Path write(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }

  /** Opens a copy of a solution in which one operand of a line is wrong, and returns the copy. */
  private Path plant(Path example, int line, String right, String wrong) throws IOException {
    List<String> lines = new ArrayList<>(Files.readAllLines(example.resolve("solution.vsm")));
    lines.set(line - 1, lines.get(line - 1).replace(right, wrong));
    Path copy = Files.write(folder.resolve("hsv.vsm"), lines);
    open(copy.toString(), "--testcase", example.resolve("testcase.vsm").toString());
    page.shows("#verdict", "mismatch");
    page.click(".wrong button");
    return copy;
  }

  /** Goes to the line of the trail's last card, types it as the example has it, and saves. */
  private void mend(Path example, int line, Path copy) throws IOException {
    List<String> right = Files.readAllLines(example.resolve("solution.vsm"));
    page.click(".card:last-child .writer button");
    page.retype(right.get(line - 1));
    page.shows("#verdict", "ACCEPTED!!");
    page.eventually(() -> assertThat(page.all(".wrong")).isEmpty());
    page.click("#save");
    page.eventually(() -> assertThat(copy).hasContent(String.join("\n", right)));
  }

  @Test
  void followsAWrongElementBackToThePlantedOperandAndMendsIt() throws IOException {
    Path example = ROOT.resolve("examples/mncore2/hsv");
    Path copy = plant(example, 7, "$lm16v", "$lm0v");
    page.shows(".card .writer", "line 27");
    page.follow("$r16", "line 7");
    // This is the first hue, where the value should be.
    page.shows(".card:last-child .inputs", "$m0 = 0.015625");
    mend(example, 7, copy);
  }

  @Test
  void doesSoThroughTheMasksAndForwardingOfAContestEntry() throws IOException {
    Path sample = ROOT.resolve("../shared/samples/hsv2rgb");
    assumeTrue(Files.exists(sample), "needs ../shared");
    Path copy = plant(sample, 7, "$ls16v", "$ls8v");
    page.shows(".card .writer", "line 21");
    page.follow("$r32", "line 8");
    page.follow("$mauf", "line 7");
    // The fraction of the hue is below 1, so this input is the wrong one.
    page.shows(".card:last-child .inputs", "$s8 = 3.0");
    mend(sample, 7, copy);
  }

  @Test
  void showsAKernelBesideItsCodeAndStopsOnItsLines() throws IOException {
    openExample("kernels/saxpy.cl");
    page.shows("#next", "ended");
    page.click("[data-tab=output]");
    page.shows("#output", "y:");
    page.clickLineNumber(4);
    page.click("#run-back");
    page.shows("#next", "saxpy.cl:4");
    page.eventually(() -> assertThat(page.all("#side .current, #source .current")).hasSize(2));
    page.click("#source .CodeMirror-line", "y[i]");
    page.eventually(
        () ->
            assertThat(page.all("#side .linked ~ pre"))
                .isNotEmpty()
                .allMatch(line -> line.getText().contains("saxpy.cl:4")));
  }

  @Test
  void optShortensAProgramAndKeepsItRight() throws IOException {
    openExample("mncore2/hsv/solution.vsm");
    page.shows("#verdict", "ACCEPTED!! score=30");
    page.enter("#options", "--testcase testcase.vsm --effort 0");
    page.click("[data-tab=schedule]");
    page.click("#optimize");
    page.eventually(() -> assertThat(page.text("#verdict")).matches("ACCEPTED!! score=[12]\\d .*"));
    assertThat(page.text("#source")).contains("# green").doesNotContain("solution.vsm:");
  }

  @Test
  void stepsAQpuProgramBackwards() throws IOException {
    openExample("vc4/squares.qasm");
    page.shows("#next", "ended");
    page.shows("#array-table", "3969");

    page.clickLineNumber(14);
    page.click("#run-back");
    page.shows("#next", "Breakpoint on line 14");
    page.eventually(() -> assertThat(page.text("#array-table")).doesNotContain("3969"));

    page.click("[data-tab=state]");
    page.click("#format option", "uint32");
    page.shows(FIRST_VALUE, "64");
    IntStream.range(0, 3).forEach(_ -> page.click("#step-back"));
    page.shows(FIRST_VALUE, "48");
    page.shows("#next", "QPU 0, line 9");

    page.click(FIRST_VALUE);
    page.click(".card button", "Stop on change");
    page.click("#run-back");
    page.shows("#next", "r0 lane 0 becomes 48");
    page.shows(FIRST_VALUE, "32");
  }

  @Test
  void stepsAnImagineListingBackwards() throws IOException {
    openExample("imagine/scale.uc");
    page.shows("#array-table", "40.0");
    page.click("#step-back");
    page.eventually(
        () -> assertThat(page.text("#array-table")).contains("20.0").doesNotContain("40.0"));

    page.click(".values button", "7.5");
    page.shows(".card .writer", "line 19");
    page.follow("7.5", "line 17");
    page.follow("7.5", "line 9");
    page.shows(".card:last-child .inputs", "2.5");
    page.follow("3.0", "line 10");

    page.enter("#position", "0");
    page.eventually(() -> assertThat(page.all("#array-table button")).isEmpty());
  }

  @Test
  void everyLessonRunsToItsEnd() throws IOException {
    open(folder.toString());
    for (String machine : List.of("MN-Core 2", "VideoCore IV", "Imagine")) {
      page.click("#lessons button", machine);
      page.shows("#machine", machine);
      for (boolean more = true; more; ) {
        page.eventually(
            () -> assertThat(page.all(".panel:not([hidden]) :is(td, canvas)")).isNotEmpty());
        more = page.text("#lesson-next").equals("Next");
        page.click("#lesson-next");
      }
      assertThat(page.text("#notice")).isEmpty();
      page.click("#open");
    }
  }

  @Test
  void chartsAHazardAndMendsItWithTheQuickFix() throws IOException {
    open(write("a.vsm", "ipassa $peid $lm0\nipassa $lm0 $ln0\n").toString());
    page.shows("#verdict", "1 error");
    page.click("[data-tab=schedule]");
    page.shows("#reasons", "too soon");
    page.click("#problems .fix", "Insert nop/2");
    page.shows("#verdict", "score 4");
    page.shows("#reasons", "LM0 is written on line 1 and read on line 3");
  }

  @Test
  void stopsAnEndlessProgram() throws IOException {
    open(write("a.qasm", ":again\nbrr -, r:again\nadd r0, r0, 1\nnop\nnop\n").toString());
    page.shows("#next", "never ends");
    page.click("#run");
    // A stop that overtakes the run is lost, as a user's would be, so it is pressed until it shows.
    page.eventually(
        () -> {
          page.all("#stop").getFirst().click();
          assertThat(page.text("#next")).contains("Stopped.");
        });
    long step = Long.parseLong(page.all("#position").getFirst().getDomProperty("value"));
    page.click("#format option", "uint32");
    page.shows(FIRST_VALUE, Long.toString(step / 4 % (1L << 32)));
  }

  @Test
  void markupInCommentsAndNamesStaysText() throws IOException {
    String markup = "<img src=x onerror=alert(1)>";
    write(
        markup + ".vsm",
        "ipassa $peid $lr0 # " + markup + "\nd get $lr0n0c0b0m0p0 1 # " + markup + "\n");
    open(folder.toString());
    page.click("#files button", markup);
    page.shows("#file-name", markup + ".vsm");
    page.shows("#source", "# " + markup);
    page.click(FIRST_VALUE);
    page.shows(".card", markup);
    page.click("#run-back");
    page.shows("#next", markup);
    page.click("[data-tab=output]");
    page.shows("#output", markup);
    page.enter("#options", "'" + markup + "'");
    page.shows("#problems", markup);
    assertThat(page.all("img"))
        .extracting(image -> image.getDomAttribute("src"))
        .containsExactly("icon.svg");
  }

  @Test
  void doesNotSaveOverAFileThatHasChanged() throws IOException {
    Path file = write("a.vsm", "nop");
    open(file.toString());
    page.shows("#verdict", "score 1");
    page.click("#source .CodeMirror-line");
    page.retype("nop/2");
    write("a.vsm", "nop/3");
    page.click("#save");
    page.shows("#notice", "has changed on disk");
    assertThat(file).hasContent("nop/3");
    page.click("#notice button", "Load the file on disk");
    page.shows("#verdict", "score 3");
  }

  @Test
  void stepsIntoAnIncludedFile() throws IOException {
    write("end.qinc", "nop; thrend\nnop\nnop\n");
    open(write("a.qasm", "mov r0, 1\n.include \"end.qinc\"\n").toString());
    page.shows("#next", "ended");
    page.enter("#position", "1");
    page.shows("#next", "end.qinc:1");
    page.shows("#side", "thrend");
  }

  @Test
  void completesAndExplainsWords() throws IOException {
    open(write("a.vsm", "nop").toString());
    page.shows("#verdict", "score 1");
    page.click("#source .CodeMirror-line");
    page.retype("ipassa $subp");
    new Actions(page.browser)
        .keyDown(Keys.CONTROL)
        .sendKeys(Keys.SPACE)
        .keyUp(Keys.CONTROL)
        .perform();
    page.click(".CodeMirror-hint", "$subpeid");
    page.shows("#source", "ipassa $subpeid");
    page.eventually(
        () ->
            new Actions(page.browser)
                .moveToElement(page.all("#source .cm-keyword").getFirst())
                .perform());
    page.shows("#tip", "ALU: x as it is");
  }
}
