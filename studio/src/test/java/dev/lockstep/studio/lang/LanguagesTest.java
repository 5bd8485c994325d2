package dev.lockstep.studio.lang;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.Source;
import dev.lockstep.core.Span;
import dev.lockstep.mncore2.isa.Opcodes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** In the texts, | stands for a line end and ^ for the caret. */
class LanguagesTest {
  private static Language language(String extension) {
    return Language.of("test." + extension).orElseThrow();
  }

  private static Source source(String extension, String text) {
    return Source.of("test." + extension, text.replace('|', '\n').replace("^", ""));
  }

  private static Span word(String extension, String text) {
    String[] above = text.substring(0, text.indexOf('^')).split("\\|", -1);
    return language(extension)
        .wordAt(source(extension, text), above.length, above[above.length - 1].length())
        .orElseThrow();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      quoteCharacter = '`',
      textBlock =
          """
          vsm  ~ fv^fma $lm0 $lr0 $t $ln0                    ~ a * b + c, in single precision
          vsm  ~ nop; u^ladd $lm0 $lr0 $t                    ~ unsigned lanes of 64 bits
          vsm  ~ ipassa $l^m8v6 $t                           ~ LM0, address 8: a long word, 6 words further
          vsm  ~ ipassa $peid $t/$im^r3                      ~ mask register
          qasm ~ add.if^nz r0, r1, r2                        ~ zero clear
          qasm ~ mul^24 r0, r1, r2                           ~ MUL unit
          qasm ~ mov r0, un^if                               ~ uniform read
          qasm ~ mov vw_setup, vpm_se^tup(1, 1, 0)           ~ vpm_setup(count, stride, place)
          uc   ~ U3: OP: FM^UL,                              ~ a * b in floats
          cl   ~ kernel void k() { cla^mp(1, 2, 3); }        ~ T clamp(T x, T low, T high)
          cl   ~ int twice(int x);|int y = twi^ce(2);        ~ int twice(int x);
          """)
  void explainsWords(String extension, String text, String meaning) {
    assertThat(language(extension).explain(source(extension, text), word(extension, text)))
        .get()
        .asString()
        .contains(meaning);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      quoteCharacter = '`',
      textBlock =
          """
          vsm  ~ ipassa $peid $lr0v|ipassa $peid $lr8v|nop/2|iinc $l^r4 $t           ~ 1
          vsm  ~ ipassa $peid $omr1|ipassa $peid $omr2|iinc $lr0 $t/$im^r1           ~ 1
          vsm  ~ ipassa $peid $t|noforward; fvpassa $lm0 $lr0|nop|iinc $al^uf $ls0   ~ 1
          vsm  ~ ipassa $peid $ls0|iinc $l^r0 $t                                     ~ 0
          qasm ~ .set a, 1|.set a, 2|mov r0, ^a|.set a, 3                            ~ 2
          qasm ~ brr -, r:e^nd|nop|:end                                              ~ 3
          qasm ~ :1|brr -, r:1^f|:1                                                  ~ 3
          qasm ~ .macro twice, x|.endm|tw^ice 2                                      ~ 1
          uc   ~ RF:1:IN:0:REG:0 = B:2 VAR: t#1,|B:3 = RF:1:OUT:0:REG:0 VAR: t^#1,   ~ 1
          cl   ~ int x;|void f(int x) {|  { int x; }|  x^ = 1; }                     ~ 2
          cl   ~ int x;|void f(int x) {}|void g() { x^ = 1; }                        ~ 1
          cl   ~ void f() { float a = g(1, 2),|b;|h(a * b, 1);|b^ = 1; }             ~ 2
          cl   ~ int i;|void f() { for (int i = 0; i < 2; i++) {}|i^++; }            ~ 1
          cl   ~ int i;|void f() { for (int i = 0; i < 2; i++) {|i^++; } }           ~ 2
          cl   ~ #define N 4|int a[N^];                                              ~ 1
          cl   ~ typedef struct { int a; } P;|P^ p;                                  ~ 1
          """)
  void findsDefinitions(String extension, String text, int line) {
    assertThat(
            language(extension)
                .definition(source(extension, text), word(extension, text))
                .map(Span::line)
                .orElse(0))
        .isEqualTo(line);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      quoteCharacter = '`',
      textBlock =
          """
          vsm  ~ ipasa $peid $lr0
          vsm  ~ ipassa $peid $lm0|  ipassa $lm0 $ln0
          vsm  ~ ipassa $peid
          qasm ~ fmull r0, r1, r2|nop; thrend|nop|nop
          qasm ~ mov r0, elem_nm|nop; thrend|nop|nop
          qasm ~ mov ra0, 1|mov r0, ra0|nop; thrend|nop|nop
          cl   ~ kernel void k(global int *total) { totl[0] = 1; }
          cl   ~ kernel void k(global int *total) { total[0] = 1|}
          """)
  void aQuickFixMendsItsMistake(String extension, String text) {
    Source source = source(extension, text);
    QuickFix fix =
        QuickFix.of(language(extension).diagnose(source).getFirst(), source).orElseThrow();
    String[] lines = text.split("\\|", -1);
    Span span = fix.span();
    lines[span.line() - 1] =
        new StringBuilder(span.text()).replace(span.start(), span.end(), fix.text()).toString();
    assertThat(language(extension).diagnose(source(extension, String.join("|", lines))))
        .noneMatch(found -> found.severity() == Diagnostic.Severity.ERROR);
  }

  @Test
  void noNopIsOfferedInADelaySlot() {
    Source source =
        source("qasm", "brr -, r:on|mov ra0, 1|mov r0, ra0|nop|:on|nop; thrend|nop|nop");
    Diagnostic tooSoon = language("qasm").diagnose(source).getFirst();
    assertThat(tooSoon.rule()).isEqualTo("read-after-write");
    assertThat(QuickFix.of(tooSoon, source)).isEmpty();
  }

  @Test
  void aFloodOfWarningsIsCutShortWithoutLosingAnError() {
    Span span = source("vsm", "nop").at(1);
    List<Diagnostic> all =
        new ArrayList<>(Collections.nCopies(300, Diagnostic.warning(span, "rule", "minor")));
    all.add(Diagnostic.error(span, "rule", "major"));
    List<Diagnostic> kept = Language.cutShort(all);
    assertThat(kept).hasSize(201).startsWith(all.getLast());
    assertThat(kept.getLast().message()).contains("101 more");
  }

  @Test
  void offersEveryMnemonicOfTheTable() {
    assertThat(language("vsm").terms(source("vsm", "")))
        .extracting(Language.Term::name)
        .containsAll(Opcodes.mnemonics());
  }

  @Test
  void followsIncludes(@TempDir Path folder) throws IOException {
    Path included =
        Files.writeString(
            folder.resolve("names.qinc"), ".include \"names.qinc\"\n.set ra_sum, ra3\n");
    Source source =
        Source.of(folder.resolve("test.qasm").toString(), ".include \"names.qinc\"\nmov ra_sum, 0");
    assertThat(language("qasm").definition(source, source.at(2, 4, 10)).map(Span::position))
        .contains(included + ":2:6");
  }
}
