package dev.lockstep.cli.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.cli.Run;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Source;
import dev.lockstep.studio.lang.Language;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.List;
import java.util.regex.Matcher;
import java.util.stream.Stream;
import java.util.zip.CRC32C;

/**
 * The readers of users' files, each reached through command lines. In those, IN is the file with
 * the input, OUT a folder, and KERNEL a kernel that takes an array of floats.
 */
enum Reader {
  VSM("vsm", "examples/mncore2/*.vsm", "asm IN", "check IN"),
  TESTCASE("vsm", "examples/mncore2/saxpy/testcase.vsm", "judge IN -"),
  MNCORE2_WORDS("asm", "asm examples/mncore2/sum-of-pe-numbers.vsm -o IN", "disasm IN"),
  LAYOUT(
      "txt",
      "=((4:3, 2_W:1, 4_PE:1), (3:1); B@[MAB,L1B])@LM0",
      "run - --target mncore2 --save TEXT/Float=OUT/a.npy"),
  QASM("qasm", "examples/vc4/*.qasm", "check IN"),
  HEX("hex", "asm examples/vc4/squares.qasm -o IN", "disasm IN"),
  QPU_WORDS("bin", "asm examples/vc4/squares.qasm -o IN", "disasm IN", "check IN"),
  LISTING("uc", "examples/imagine/*.uc", "asm IN", "disasm IN", "check IN"),
  MACHINE(
      "machine", "imagine/src/main/resources/**.machine", "check - --target imagine --machine IN"),
  OPENCL_C("cl", "examples/{kernels,showcase}/*.cl", "compile IN"),
  CSV("csv", "examples/*/ramp.csv", "run KERNEL --global 0 --arg a=IN"),
  NPY(
      "npy",
      "run KERNEL --global 0 --arg a=zeros:3x2 --save a=IN",
      "run KERNEL --global 0 --arg a=IN"),
  RECORDS(
      "txt",
      "=a = [((64, (32, 1), 'single', True, False), [10, 12.5]), ((64, (3",
      "sweep IN --csv - "),
  MASK("png", "examples/flow/*.png", "flow channel --mask IN --size 16,8 --re 1 --steps 0"),
  CHECKPOINT(
      "state",
      "flow channel --size 3,2 --re 1 --steps 1 --checkpoint IN",
      "flow channel --resume IN --steps 0");

  static final Path ROOT = Path.of(System.getProperty("lockstep.root"));

  private final String extension;

  /** A pattern of files, a command line that writes one, or {@code =} and a text. */
  private final String seeds;

  private final List<String> lines;

  Reader(String extension, String seeds, String... lines) {
    this.extension = extension;
    this.seeds = seeds;
    this.lines = List.of(lines);
  }

  void writeSeeds(Path folder, Path scratch) throws IOException {
    Path seed = folder.resolve("seed." + extension);
    if (seeds.startsWith("=")) {
      Files.writeString(seed, seeds.substring(1));
    } else if (seeds.contains(" ")) {
      assertThat(run(seeds.replace("examples", "ROOT/examples"), seed, scratch).status()).isZero();
    } else {
      PathMatcher matcher = ROOT.getFileSystem().getPathMatcher("glob:" + seeds);
      try (Stream<Path> files = Files.walk(ROOT.resolve(seeds.substring(0, seeds.indexOf('/'))))) {
        for (Path file : files.filter(each -> matcher.matches(ROOT.relativize(each))).toList()) {
          Files.write(folder.resolve(file.getFileName()), Files.readAllBytes(file));
        }
      }
    }
    assertThat(folder).isNotEmptyDirectory();
  }

  /** Any verdict will do. An exception, or no end, is a fault. */
  void read(byte[] input, Path scratch) throws IOException {
    Path file =
        Files.write(
            scratch.resolve("input." + extension), this == CHECKPOINT ? withSum(input) : input);
    for (String line : lines) {
      assertThat(run(line, file, scratch).err()).doesNotContain("lockstep: out of memory");
    }
    Language.of(file.toString()).ifPresent(language -> askAsAnEditor(language, file));
  }

  /** An editor finds the names in text that does not parse, by readers of its own. */
  private static void askAsAnEditor(Language language, Path file) {
    Source source;
    try {
      source = Source.read(file);
    } catch (InputException _) {
      return;
    }
    language.terms(source);
    language
        .wordAt(source, source.lineCount() / 2, 4)
        .ifPresent(
            word -> {
              language.explain(source, word);
              language.definition(source, word);
            });
  }

  /** No mutation would get past the sum otherwise. */
  private static byte[] withSum(byte[] input) {
    CRC32C sum = new CRC32C();
    int length = Math.max(0, input.length - Integer.BYTES);
    sum.update(input, 0, length);
    return ByteBuffer.allocate(length + Integer.BYTES)
        .put(input, 0, length)
        .putInt((int) sum.getValue())
        .array();
  }

  private static Run run(String line, Path file, Path scratch) throws IOException {
    Path kernel = scratch.resolve("kernel.cl");
    if (!Files.exists(kernel)) {
      Files.writeString(kernel, "kernel void k(global float *a) {}");
    }
    String text = line.contains("TEXT") ? new String(Files.readAllBytes(file), UTF_8) : "";
    Object[] words =
        Stream.of(line.split(" "))
            .map(
                word ->
                    word.startsWith("TEXT")
                        ? text + word.substring("TEXT".length()).replace("OUT", scratch.toString())
                        : word.replaceFirst(
                            "\\b(IN|KERNEL|ROOT)\\b",
                            Matcher.quoteReplacement(
                                (word.contains("IN") ? file : word.contains("ROOT") ? ROOT : kernel)
                                    .toString())))
            .toArray();
    return Run.of(
        line.contains("--machine")
            ? Files.readString(ROOT.resolve("examples/imagine/scale.uc"))
            : "",
        words);
  }
}
