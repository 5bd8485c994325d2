package dev.lockstep.cli.studio;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.time.Duration;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;

/** The studio's page in a headless Chromium, used through the mouse and the keys. */
final class Page implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(30);
  private static final Duration GLANCE = Duration.ofMillis(20);

  final ChromeDriver browser;

  /**
   * Starts the browser on the PATH. Without one the test is skipped, unless CI has installed it.
   */
  Page() {
    Optional<File> chromium = onPath("chromium");
    Optional<File> driver = onPath("chromedriver");
    assumeTrue(
        (chromium.isPresent() && driver.isPresent())
            || System.getenv("LOCKSTEP_REQUIRE_BROWSER") != null,
        "needs chromium and chromedriver");
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(chromium.orElseThrow())
            .addArguments(
                "--headless",
                "--window-size=1366,768",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync");
    if ("root".equals(System.getProperty("user.name"))) {
      // Chromium does not start as root with its sandbox.
      options.addArguments("--no-sandbox");
    }
    browser =
        new ChromeDriver(
            new ChromeDriverService.Builder().usingDriverExecutable(driver.orElseThrow()).build(),
            options);
  }

  private static Optional<File> onPath(String name) {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator))
        .map(folder -> new File(folder, name))
        .filter(File::canExecute)
        .findFirst();
  }

  /** Repeats some work until it passes, since the page answers in its own time. */
  void eventually(Runnable work) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (true) {
      try {
        work.run();
        return;
      } catch (AssertionError | WebDriverException | NoSuchElementException notYet) {
        if (System.nanoTime() > deadline) {
          throw notYet;
        }
        LockSupport.parkNanos(GLANCE.toNanos());
      }
    }
  }

  List<WebElement> all(String selector) {
    return browser.findElements(By.cssSelector(selector));
  }

  String text(String selector) {
    return all(selector).getFirst().getText();
  }

  /** Waits for the first element of a kind to have some text in it. */
  void shows(String selector, String part) {
    eventually(() -> assertThat(text(selector)).contains(part));
  }

  /** Clicks the first element of a kind that has some text in it. */
  void click(String selector, String part) {
    eventually(
        () ->
            all(selector).stream()
                .filter(found -> found.isEnabled() && found.getText().contains(part))
                .findFirst()
                .orElseThrow()
                .click());
  }

  void click(String selector) {
    click(selector, "");
  }

  /** Follows an input of the last card in the trail, and waits for the next card. */
  void follow(String input, String line) {
    int cards = all(".card").size();
    click(".card:last-child .inputs button", input);
    eventually(() -> assertThat(all(".card")).hasSize(cards + 1));
    assertThat(text(".card:last-child .writer")).startsWith(line);
  }

  /** Clicks a line's number in the source, which sets a breakpoint. */
  void clickLineNumber(int line) {
    eventually(
        () ->
            new Actions(browser)
                .click(
                    all("#source .CodeMirror-linenumber").stream()
                        .filter(number -> number.getText().equals(Integer.toString(line)))
                        .findFirst()
                        .orElseThrow())
                .perform());
  }

  /** Replaces the line that has the caret. */
  void retype(String line) {
    new Actions(browser)
        .sendKeys(Keys.HOME)
        .keyDown(Keys.SHIFT)
        .sendKeys(Keys.END)
        .keyUp(Keys.SHIFT)
        .sendKeys(line)
        .perform();
  }

  void enter(String selector, String value) {
    all(selector).getFirst().sendKeys(Keys.chord(Keys.CONTROL, "a"), value, Keys.TAB);
  }

  @Override
  public void close() {
    browser.quit();
  }
}
