package dev.lockstep.cli.mncore2;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.cli.Run;
import dev.lockstep.cli.Terminal;
import dev.lockstep.core.TensorFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class MnCore2CommandsTest {
  private static final Path TESTCASE = Run.EXAMPLES.resolve("saxpy/testcase.vsm");
  private static final Path SOLUTION = Run.EXAMPLES.resolve("saxpy/solution.vsm");

  @TempDir Path folder;

  private Path file(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }

  @Test
  void eachOfManySolutionsGetsAVerdict() throws IOException {
    Path wrong = file("wrong.vsm", "zero $ln0v");
    Path broken = file("a \"broken\".vsm", "frob");
    Run run = Run.of("", "judge", TESTCASE, broken, SOLUTION, wrong);
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.out().lines())
        .containsExactly(
            broken + ": rejected",
            SOLUTION + ": ACCEPTED!! score=4 j=4 m=0 bytes=90",
            wrong + ": 0 value(s) correct, but 64 value(s) mismatch");
    assertThat(Run.of("", "judge", TESTCASE, SOLUTION, SOLUTION).status()).isZero();
    assertThat(Run.of("", "judge", "--json", TESTCASE, broken, SOLUTION, wrong).out())
        .hasLineCount(1)
        .startsWith("{\"accepted\":false,\"score\":4,\"solutions\":[")
        .contains(
            "a \\\"broken\\\".vsm\",\"line\":1,\"column\":1,\"severity\":\"error\"",
            "\"index\":[0],\"actual\":0.0,\"expected\":-5.23,\"memory\":\"LM1\"");
    assertThat(Run.of("", "judge", "--json", wrong, wrong).out()).startsWith("{\"diagnostics\":[{");
  }

  @Test
  @Timeout(60)
  void watchingJudgesEachSaveAndOutlivesMistakes() throws IOException, InterruptedException {
    Path solution = file("mine.vsm", "frob");
    StringWriter shown = new StringWriter();
    Terminal terminal =
        new Terminal(InputStream.nullInputStream(), new PrintWriter(shown), new PrintWriter(shown));
    Thread watcher =
        Thread.ofPlatform()
            .daemon()
            .start(() -> Run.on(terminal, "judge", "--watch", TESTCASE, solution));
    await(shown, "mine.vsm:1:1: error");
    Files.writeString(solution, "zero $ln0v");
    await(shown, "64 value(s) mismatch");
    Files.move(file("swap", Files.readString(SOLUTION)), solution, StandardCopyOption.ATOMIC_MOVE);
    await(shown, "ACCEPTED");
    watcher.interrupt();
    watcher.join();
    assertThat(shown.toString()).containsOnlyOnce("ACCEPTED");
  }

  private static void await(StringWriter shown, String text) throws InterruptedException {
    while (!shown.toString().contains(text)) {
      Thread.sleep(5);
    }
  }

  @Test
  void optWritesAShorterSolutionAndSaysByHowMuch() throws IOException {
    Path loose =
        Files.copy(Run.EXAMPLES.resolve("saxpy/unpacked.vsm"), folder.resolve("loose.vsm"));
    Path packed = folder.resolve("packed.vsm");
    Run run = Run.of("", "opt", loose, "--testcase", TESTCASE, "--effort", 1, "-o", packed);
    assertThat(run.err()).isEqualTo("lines: 7 with nops missing, now 5\n");
    assertThat(Run.of("", "judge", TESTCASE, packed).out()).startsWith("ACCEPTED!! score=5 ");
    assertThat(Run.of("", "opt", SOLUTION, "--json", "--effort", 1).out())
        .startsWith("{\"before\":4,\"after\":3,\"was_legal\":true");
    assertThat(Run.of("", "opt", loose, "--time", "0.1").out()).contains("fvadd $mauf");
    assertThat(Run.of("", "opt", loose, "-o", loose).status()).isNotZero();
    assertThat(Run.of("", "opt", loose, "--effort", "lots").status()).isEqualTo(2);
    assertThat(Run.of("frob", "opt", "-").err()).startsWith("<stdin>:1:1: error");
  }

  @Test
  void checkFailsOnWarningsOnlyIfStrict() {
    assertThat(Run.of("", "check", SOLUTION, "--testcase", TESTCASE, "--strict"))
        .satisfies(
            run ->
                assertThat(run.out())
                    .contains(
                        "MAU                 3   75%",
                        "lower bound: 3 lines (3 for MAU)\nwords: 4; errors: 0; warnings: 0\n"))
        .extracting(Run::status, Run::err)
        .containsExactly(0, "");
    String text = "iinc $lr0 $ls0\nnop/3\nlpassa $ls0 $ln0";
    Run run = Run.of(text, "check", "-");
    assertThat(run.status()).isZero();
    assertThat(run.err())
        .startsWith("<stdin>:1:1: warning: GRF0 address 0 is read, but nothing has written it");
    assertThat(run.out())
        .contains("line 2: 1 of 3 can go; the rest is needed: GRF1 address 0 is written on line 1");
    assertThat(Run.of(text, "check", "-", "--strict").status()).isEqualTo(1);
    assertThat(Run.of(text, "check", "-", "--json").out())
        .contains("\"rule\":\"never-written\"", "\"lower_bound\":2", "\"spare\":1");
  }

  @Test
  void aTestcaseFromArraysJudgesWhatRunSaves() throws IOException {
    String layout = "((2_L2B:3, 2_L1B:7), (2:1, 2_W:1))";
    Path x = file("x.csv", "1,2,3,4\n5,6,7,8\n9,10,11,12\n13,14,15,16.5\n");
    Path square = file("square.vsm", "fvmul $lm8v $lm8v $ln0v");
    Path saved = folder.resolve("y.npy");
    assertThat(
            Run.of(
                "",
                "run",
                square,
                "--load",
                layout + "@LM0:8/Float=" + x,
                "--save",
                layout + "@LM1/Float=" + saved))
        .isEqualTo(new Run(0, "", ""));
    assertThat(TensorFile.read(saved).toDoubles()).startsWith(1, 4, 9).endsWith(272.25);
    Path testcase = folder.resolve("testcase.vsm");
    assertThat(
            Run.of(
                    "",
                    "testcase",
                    "--in",
                    layout + "@LM0:8/Float=" + x,
                    "--out",
                    layout + "@LM1=" + saved,
                    "--atol",
                    "1e-3",
                    "-o",
                    testcase)
                .status())
        .isZero();
    assertThat(Run.of("", "judge", testcase, square).out()).startsWith("ACCEPTED");
    assertThat(Run.of("fvadd $lm8v $lm8v $ln0v", "judge", testcase, "-").out())
        .isEqualTo("1 value(s) correct, but 15 value(s) mismatch\n");
    assertThat(Run.of("", "run", square, "--load", "((4:1))@LM0/Float=" + x).err())
        .contains("x.csv>:1:1: error: the layout has shape 4, and the array 4 x 4");
  }

  @Test
  void programsShareOneChipAndCanWaitForTheHost() throws IOException {
    Path put = file("put.vsm", "nop; wait i10\nmvp/n64i01 $p0@0 $lc0@1.1\nnop; wait i01");
    Path get =
        file(
            "get.asm",
            Run.of("mvp/n64 $lc0@1.1 $p64@2", "asm", "-", "--instruction-mode", "auto_stride")
                .out());
    Path in = file("in.csv", "7\n-8\n");
    Path out = folder.resolve("out.csv");
    Object[] line = {
      "run",
      put,
      get,
      "--load",
      "((2:1))@PDM/Long=" + in,
      "--save",
      "((4_L2B:2), (2:1))@PDM:64/Long=" + out,
      "--signal",
      "i10"
    };
    assertThat(Run.of("", Arrays.copyOf(line, line.length - 2)).err())
        .contains("put.vsm:1:1: error: this wait can never end");
    assertThat(out).doesNotExist();
    assertThat(Run.of("", line).status()).isZero();
    assertThat(out).hasContent("0,0\n0,0\n7,-8\n0,0\n");
  }

  @Test
  void twoOutputsCannotShareAFile() {
    String save = "((2:1))@LM0/Long=" + folder.resolve("out.csv");
    assertThat(Run.of("nop", "run", "-", "--save", save, "--save", save).status()).isEqualTo(2);
  }

  @Test
  void disasmTakesWordsFromAPipe() {
    String words = Run.of("", "assemble3", SOLUTION).out();
    assertThat(Run.of(words, "disasm", "-").out())
        .startsWith("imm f\"2.5\" $t\nfvfma $aluf $lm0v $ln0v $lr0v\n");
  }
}
