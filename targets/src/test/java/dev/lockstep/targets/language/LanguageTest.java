package dev.lockstep.targets.language;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.lockstep.compiler.Program;
import dev.lockstep.compiler.run.Grid;
import dev.lockstep.core.Source;
import dev.lockstep.targets.Device;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the files of cases in {@code resources/language}, whose {@code check.h} explains them. */
class LanguageTest {
  private static final Path FOLDER = Path.of("src/test/resources/language");
  private static final int ITEMS = 32;
  private static final int GROUP = 16;
  private static final int LINES = 256;
  private static final int SCRATCH = 64;

  static List<Path> files() throws IOException {
    try (Stream<Path> all = Files.list(FOLDER)) {
      return all.filter(file -> file.toString().endsWith(".cl")).sorted().toList();
    }
  }

  /** Returns the cases that some work-item fails or does not reach. */
  private static List<String> failures(Device device, Source source, boolean folded) {
    Program program =
        Program.compile(
            source, new Program.Options(List.of(FOLDER), List.of("FOLDED=" + (folded ? 1 : 0))));
    int[] seen = new int[ITEMS * LINES];
    device
        .build(program, null)
        .launch(Grid.of(ITEMS).withLocal(GROUP), seen, new int[ITEMS * SCRATCH]);
    return IntStream.rangeClosed(1, source.lineCount())
        .filter(line -> source.line(line).matches(" *(IS|SAME)\\(.*"))
        .filter(line -> IntStream.range(0, ITEMS).anyMatch(item -> seen[item * LINES + line] != 1))
        .mapToObj(line -> line + ": " + source.line(line).strip())
        .toList();
  }

  @ParameterizedTest
  @MethodSource("files")
  void holdsOnOurEngines(Path file) {
    List<String> failed = new ArrayList<>();
    Engines.ours()
        .forEach(
            (name, engine) -> {
              failures(engine, Source.read(file), false)
                  .forEach(line -> failed.add(name + ", " + line));
              failures(engine, Source.read(file), true)
                  .forEach(line -> failed.add(name + ", folded, " + line));
            });
    assertThat(failed).isEmpty();
  }

  @ParameterizedTest
  @MethodSource("files")
  void holdsOnTheDriver(Path file) {
    assumeTrue(Engines.DRIVER.isPresent(), "no OpenCL driver is installed");
    assertThat(failures(Engines.DRIVER.orElseThrow(), Source.read(file), false)).isEmpty();
  }

  @ParameterizedTest
  @MethodSource("files")
  void holdsAsAnotherEditorSavesIt(Path file) throws IOException {
    String saved =
        "\uFEFF"
            + Files.readString(file)
                .replace(";\n", "; // 表示\u3000能力。\n")
                .replace("\n  ", "\n\t")
                .replace("TEST {", "TEST /* 予定 */ {")
                .replace("\n", "\r\n");
    assertThat(failures(Engines.REFERENCE, Source.of(file.toString(), saved), false)).isEmpty();
  }

  @Test
  void aWrongOrUnreachedCaseIsReported() {
    Source source =
        Source.of(
            "wrong.cl",
            """
        #include "check.h"
        TEST {
          IS(1, 1);
          IS(0, get_global_id(0) == 31);
          return;
          IS(1, 1);
        }
        """);
    assertThat(failures(Engines.REFERENCE, source, false))
        .containsExactly("4: IS(0, get_global_id(0) == 31);", "6: IS(1, 1);");
  }
}
