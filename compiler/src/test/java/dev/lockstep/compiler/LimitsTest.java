package dev.lockstep.compiler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import dev.lockstep.compiler.ir.Arithmetic;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.pass.Optimizer;
import dev.lockstep.core.InputException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A program that is too large in any way gets a message, before time, stack or memory runs out. */
class LimitsTest {
  private static final int DEEP = 50_000;

  private static String kernel(String body) {
    return "kernel void k(global int *out, int n) {\n" + body + "\n}\n";
  }

  /** Repeats a text, with {@code @} as each number from 1 and {@code ^} as the one before. */
  private static String series(int count, String text) {
    return IntStream.range(0, count)
        .mapToObj(i -> text.replace("@", "" + (i + 1)).replace("^", "" + i))
        .collect(Collectors.joining());
  }

  private static Kernel lowered(String source) {
    return Program.compile(source).kernel(null, Arithmetic.IEEE);
  }

  static List<Arguments> tooDeep() {
    String nested = "nested more than 1024 deep";
    return List.of(
        argumentSet(
            "brackets", kernel("n = " + "(".repeat(DEEP) + "1" + ")".repeat(DEEP) + ";"), nested),
        argumentSet("blocks", kernel("{".repeat(DEEP) + "}".repeat(DEEP)), nested),
        argumentSet("open blocks", kernel("{".repeat(DEEP)), nested),
        argumentSet("signs", kernel("n = " + "- ".repeat(DEEP) + "1;"), nested),
        argumentSet("casts", kernel("n = " + "(int)".repeat(DEEP) + "1;"), nested),
        argumentSet("else if", kernel("if (n) n++; else ".repeat(DEEP) + ";"), nested),
        argumentSet("structs", "struct { ".repeat(DEEP), nested),
        argumentSet(
            "initializers",
            kernel("int x = " + "{".repeat(DEEP) + "1" + "}".repeat(DEEP) + ";"),
            nested),
        argumentSet(
            "statement expressions", kernel("({".repeat(DEEP) + "1;" + "});".repeat(DEEP)), nested),
        argumentSet("a sum", kernel("n = n" + "+n".repeat(DEEP) + ";"), "operators in a row"),
        argumentSet(
            "sums",
            kernel("n = " + "(".repeat(9) + "n" + ("+n".repeat(9000) + ")").repeat(9) + ";"),
            "nests more than"),
        argumentSet(
            "pointers", "typedef int T0;" + series(DEEP, "typedef T^ *T@;"), "levels of pointers"));
  }

  static List<Arguments> tooLarge() {
    String leaf = "int f0(int x) { return x; }\n";
    return List.of(
        argumentSet(
            "members", "struct S {" + series(DEEP, "int m@;") + "};", "at most 4096 members"),
        argumentSet("an array", kernel("int a[1000000000][1000000000];"), "a type has at most"),
        argumentSet("a designator", kernel("int a[] = {[2000000000] = 1};"), "excess elements"),
        argumentSet(
            "private arrays", kernel(series(9, "int a@[100000];")), "bytes of __private arrays"),
        argumentSet(
            "local arrays",
            kernel(series(9, "local int a@[1000000]; a@[n] = 1;")),
            "bytes of __local arrays"),
        argumentSet(
            "constants", series(900, "constant int a@[4000000] = {1};"), "constants have at most"),
        argumentSet(
            "a copy",
            "typedef struct { char a[1 << 24]; } S; kernel void k(global S *p) { p[0] = p[1]; }",
            "operations"),
        argumentSet(
            "a macro bomb",
            series(60, "#define M@ M^ M^\n") + "M60",
            "tokens, with its macros expanded"),
        argumentSet(
            "an empty bomb",
            "#define M0\n" + series(60, "#define M@ M^ M^\n") + "M60",
            "tokens, with its macros expanded"),
        argumentSet(
            "a paste bomb",
            "#define J(x) x##x\n#define D(x) J(x)\n" + "D(".repeat(60) + "a" + ")".repeat(60),
            "tokens, with"),
        argumentSet(
            "arguments",
            "#define F(x) x\n" + "F(".repeat(300) + ")".repeat(300),
            "nested more than 256"),
        argumentSet(
            "parameters", "#define F(" + series(DEEP, "p@,") + "q)", "at most 1024 parameters"),
        argumentSet(
            "calls",
            leaf + series(300, "int f@(int x) { return f^(x); }") + kernel("f300(n);"),
            "calls are nested"),
        argumentSet(
            "inlining",
            leaf + series(60, "int f@(int x) { return f^(x) * f^(x + 1); }") + kernel("f60(n);"),
            "with its calls inlined"),
        argumentSet(
            "folding",
            "void f0() { 1"
                + "*1".repeat(999)
                + "; }"
                + series(60, "void f@() { f^(); f^(); }")
                + kernel("f60();"),
            "steps"),
        argumentSet("a long file", kernel("n++;".repeat(1_500_000)), "more than 4194304 tokens"),
        argumentSet(
            "labels",
            kernel(series(5000, "if (n == @) goto L@;") + series(5000, "L@: n++;")),
            "with its calls inlined"));
  }

  @ParameterizedTest(name = "{argumentSetName}")
  @MethodSource({"tooDeep", "tooLarge"})
  void isRefused(String source, String message) {
    assertThatThrownBy(() -> lowered(source))
        .isInstanceOf(InputException.class)
        .hasMessageMatching("(?s)<text>:\\d+:\\d+: .*")
        .hasMessageContaining(message);
  }

  @Test
  void largeProgramsWithinTheLimitsCompile() {
    assertThat(
            lowered(
                    kernel(
                        "*out = "
                            + "(".repeat(1000)
                            + "n"
                            + "+n".repeat(15_000)
                            + ")".repeat(1000)
                            + ";"))
                .valueCount())
        .isGreaterThan(15_000);
    assertThat(
            lowered(kernel("switch (n) {" + series(10_000, "case @: out[@] = 1; break;") + "}"))
                .body()
                .all())
        .filteredOn(Node.Store.class::isInstance)
        .hasSizeGreaterThanOrEqualTo(10_000);
  }

  @Test
  void aRequestToUnrollNeverMakesAKernelTooLarge() {
    String loops = series(3, "\n#pragma unroll\nfor (int i@ = 0; i@ < 100; i@++)");
    Kernel kernel =
        new Optimizer(Arithmetic.IEEE, 0, 0)
            .simplify(lowered(kernel(loops + " out[i1 + i2] += out[n + i3];")));
    assertThat(kernel.body().all())
        .hasSizeGreaterThan(10_000)
        .hasAtLeastOneElementOfType(Node.Loop.class);
  }
}
