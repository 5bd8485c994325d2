package dev.lockstep.compiler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.lockstep.compiler.ir.Arithmetic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The messages for wrong programs. */
class MistakesTest {
  private static InputException refusal(String source) {
    return catchThrowableOfType(
        InputException.class, () -> Program.compile(source).kernel(null, Arithmetic.IEEE));
  }

  static Stream<Arguments> mistakes() throws IOException {
    List<String> lines = Files.readAllLines(Path.of("src/test/resources/mistakes.txt"));
    return IntStream.range(0, lines.size())
        .filter(i -> lines.get(i).matches(" +\\d+: .*"))
        .mapToObj(i -> Arguments.of(lines.get(i - 1), lines.get(i).strip()));
  }

  @ParameterizedTest
  @MethodSource("mistakes")
  void oneMistakeGetsOneMessage(String line, String expected) {
    String source =
        line.startsWith("@")
            ? line.substring(1).replace("\\n", "\n")
            : "kernel void k(global int *out, int n) {\n" + line + "\n}";
    assertThat(refusal(source).diagnostics())
        .map(error -> (error.span().start() + 1) + ": " + error.message())
        .containsExactly(expected);
  }

  @Test
  void separateMistakesAreAllReported() {
    InputException refusal =
        refusal(
            """
        int f(int x) { return x +; }
        kernel void k(global int *out) {
          out[0] = missing;
          if (out[1]) {
            out[2] = f(1, 2);
          }
        }
        """);
    assertThat(refusal.diagnostics()).map(error -> error.span().line()).containsExactly(1, 3, 5);
  }

  @Test
  void aMistakeInAMacroShowsItsUseAndItsDefinition() {
    assertThat(refusal("#define HALF(x) (x % 2.0f)\nint f(int n) { return HALF(n); }"))
        .hasMessage(
            """
        <text>:2:23: error: invalid operands to binary expression ('int' and 'float') [type]
          2 | int f(int n) { return HALF(n); }
            |                       ^^^^
        <text>:1:20: note: expanded from macro 'HALF'
          1 | #define HALF(x) (x % 2.0f)
            |                    ^
        """);
  }

  @Test
  void anImageRefusesOnlyItsOwnKernel() {
    Program program =
        Program.compile(
            """
        const sampler_t nearest = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
        float fetch(read_only image2d_t image) { return read_imagef(image, nearest, (int2)(0)).x; }
        kernel void textured(global float *out, read_only image2d_t image) { *out = fetch(image); }
        kernel void plain(global float *out) { *out = 1; }
        """);
    assertThat(program.kernel("plain", Arithmetic.IEEE).body().nodes()).hasSize(1);
    assertThatThrownBy(() -> program.kernel("textured", Arithmetic.IEEE))
        .hasMessageStartingWith("<text>:3:61: error: 'image2d_t': images");
  }

  @Test
  void recursionShowsTheCalls() {
    assertThat(
            refusal(
                """
        int odd(int n);
        int even(int n) { return n == 0 || odd(n - 1); }
        int odd(int n) { return n != 0 && even(n - 1); }
        kernel void k(global int *out) { *out = even(*out); }
        """))
        .hasMessageContainingAll(
            "<text>:3:35: error: recursive call to 'even'",
            "<text>:2:36: note: 'odd' is called here");
  }

  @Test
  void anIncludeCycleShowsItsFiles(@TempDir Path folder) throws IOException {
    Path first = Files.writeString(folder.resolve("a.h"), "#include \"b.h\"\n");
    Files.writeString(folder.resolve("b.h"), "\n#include \"a.h\"\n");
    assertThatThrownBy(() -> Program.compile(Source.read(first), Program.Options.NONE))
        .hasMessageContainingAll(
            "a.h:1:10: error: #include nested too deeply",
            "b.h:2:10: note: included from here",
            "add an include guard");
  }
}
