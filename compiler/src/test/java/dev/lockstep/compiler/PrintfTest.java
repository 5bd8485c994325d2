package dev.lockstep.compiler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.compiler.ir.Arithmetic;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.run.Arguments;
import dev.lockstep.compiler.run.Grid;
import dev.lockstep.compiler.run.Interpreter;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@code printf} writes, which for scalars is what the C library does. */
class PrintfTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      "%d %i %u", -1, 2, -1                          | -1 2 4294967295
      "[%5d][%-5d][%05d][%+d][% d]", 1, 2, -3, 4, 5  | [    1][2    ][-0003][+4][ 5]
      "%x %#X %#o %.3d", 255, 255, 8, 7              | ff 0XFF 010 007
      "%ld %lu %hhd %hx", -1L, -1L, 200, -1          | -1 18446744073709551615 -56 ffff
      "%f %.0f %.1f %8.3f", 1.5f, 2.5, 0.25, -1.0    | 1.500000 2 0.2   -1.000
      "%e %.2E %e", 1234.5, 0.001, 0.0               | 1.234500e+03 1.00E-03 0.000000e+00
      "%g %g %g %g %g", 100.0, 1e6, 1e-5, 0.1f, 0.0  | 100 1e+06 1e-05 0.1 0
      "%a %a %.2a", 1.0, 0.75, 1.5                   | 0x1p+0 0x1.8p-1 0x1.80p+0
      "%f %F %f", INFINITY, -INFINITY, NAN           | inf -INF nan
      "%c%s%4s%.1s 100%%", 'a', "bc", "d", "ef"      | abc   de 100%
      "%v2hld %.1v2hlf", (int2)(1, -2), (float2)(3)  | 1,-2 3.0,3.0
      "%v4hhx", (uchar4)(1, 16, 255, 0)              | 1,10,ff,0
      "値" "=%d", 3                                   | 値=3
      """)
  void formats(String arguments, String expected) {
    Kernel kernel =
        Program.compile("kernel void k() { printf(" + arguments + "); }")
            .kernel(null, Arithmetic.IEEE);
    StringBuilder printed = new StringBuilder();
    Interpreter.run(
        kernel, Arithmetic.IEEE, Grid.of(1), Arguments.bind(kernel.signature()), printed::append);
    assertThat(printed).hasToString(expected);
  }
}
