package dev.lockstep.imagine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.Source;
import dev.lockstep.imagine.asm.Line;
import dev.lockstep.imagine.asm.Listing;
import dev.lockstep.imagine.isa.Description;
import dev.lockstep.imagine.isa.Unit;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The one real listing: reading, writing, checking and running it. */
class SampleTest {
  @Test
  void isWrittenBackFromItsParsedLinesAlone() {
    String text = Listings.sample();
    Listing listing = Listing.read(Listings.SAMPLE);
    assertThat(listing.bytes()).isEqualTo(Source.bytes(Listings.SAMPLE));
    assertThat(listing.entries())
        .hasSize(208)
        .allMatch(entry -> entry.spelling() == null && !(entry.line() instanceof Line.Other));
    assertThat(Listings.check(text)).isEmpty();
  }

  @Test
  void mayBeCutAtAnyLineAtItsStartAndAnyInstructionAtItsEnd() {
    String text = Listings.sample();
    for (int start = 0; start < text.lastIndexOf("instr:"); start = text.indexOf('\n', start) + 1) {
      assertThat(Listings.check(text.substring(start))).isEmpty();
    }
    for (int end = text.indexOf("instr: 34"); end > 0; end = text.indexOf("instr:", end + 1)) {
      assertThat(Listings.check(text.substring(0, end))).isEmpty();
    }
    for (int end = 0; end < text.length(); end += 37) {
      assertThat(Listing.of("cut", text.substring(0, end)).text())
          .isEqualTo(text.substring(0, end));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          bus-conflict;  B:27 = U7:OUT:0;         B:26 = U7:OUT:0
          undriven-bus;  RF:2:IN:0:REG:7 = B:26;  RF:2:IN:0:REG:7 = B:27
          port;          RF:2:IN:0:REG:7 = B:26;  RF:2:IN:0:REG:6 = B:26,¦RF:2:IN:0:REG:7 = B:26
          port;          B:7 = RF:17:OUT;         B:7 = RF:16:OUT
          wiring;        U6:IN:0 = B:5;           U6:IN:0 = B:26
          wiring;        RF:2:IN:0:REG:7 = B:26;  RF:2:IN:0:REG:7 = B:5
          wiring;        U6:IN:0 = B:5;           U6:IN:3 = B:5
          wiring;        RF:16:OUT;               RF:99:OUT
          register-overflow; RF:2:IN:0:REG:7;     RF:2:IN:0:REG:16
          operand;       U6:IN:0 = B:5;           // U6:IN:0 = B:5
          operand;       ' UCRF_RD:1';            ''
          operand;       U7: OP: COMMUCPERM;      // U7: OP: COMMUCPERM
          operation;     U7: OP: COMMUCPERM;      U6: OP: COMMUCPERM
          operation;     OP: SPREAD LINE;         OP: SPRED LINE
          unit-conflict; U7: OP: COMMUCPERM;      U7: OP: COMMUCPERM,¦U7: OP: COMMUCPERM
          latency;       U6: OP: SPREAD LINE:239; // U6: OP: SPREAD LINE:239
          latency;       B:27 = U7:OUT:0;         // B:27 = U7:OUT:0
          latency;       INSTR_LOG:1;             INSTR_LOG:3
          variable;      RF:2:OUT:0:REG:7 VAR: tmp#57; RF:2:OUT:0:REG:7 VAR: tmp#55
          variable;      U6:IN:0 = B:5 VAR: idx2; U6:IN:0 = B:5 VAR: idx3
          comment;       SPIDXRF_0[2];            SPIDXRF_0[3]
          comment;       tmp#54 == UNITRF_0_0[1]; tmp#54 == UNITRF_0_1[1]
          comment;       UCRF_0[2];               UCRF_0[3]
          comment;       = SPREAD( idx2;          = SPWRITE( idx2
          numbering;     instr: 36;               instr: 46
          range;         SP_BASE:16;              SP_BASE:256
          syntax;        instr: 36;               // instr: 36
          """)
  void aBrokenCopyFails(String rule, String from, String to) {
    assertThat(Listings.check(Listings.broken(Listings.sample(), from, to)))
        .anyMatch(
            finding ->
                finding.rule().equals(rule)
                    && finding.severity() == Diagnostic.Severity.ERROR
                    && finding.span().line() > 0);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void failsUnderAnotherLatency(int latency) {
    Description other = Description.read(Source.of("m", "format 1\nlatency scratchpad " + latency));
    assertThat(Imagine.check(Listing.of("sample", Listings.sample()), other).diagnostics())
        .extracting(Diagnostic::rule)
        .contains("latency");
  }

  @Test
  void theOtherSpellingOfAReadOnlyWarns() {
    assertThat(Listings.check(Listings.sample().replace("SPREAD_WT", "SPREAD")))
        .hasSize(7)
        .allMatch(
            finding ->
                finding.rule().equals("write-through")
                    && finding.severity() == Diagnostic.Severity.WARNING);
  }

  private static int[] perCluster(IntUnaryOperator word) {
    return IntStream.range(0, 8).map(word).toArray();
  }

  @Test
  void transposesAsTheTestVectorSays() {
    Imagine imagine = Listings.load(Listings.sample());
    imagine
        .bind("buf1", IntStream.range(0, 64).toArray())
        .bind("buf2", IntStream.range(0, 64).map(_ -> -1).toArray());
    imagine
        .bind("cluster#id", perCluster(c -> c))
        .bind("tmp#55", perCluster(c -> 8 * c + (c + 7) % 8));
    int[] patterns = {
      0x07654321, 0x10765432, 0x21076543, 0x32107654, 0x43210765, 0x54321076, 0x65432107
    };
    for (int step = 1; step < 8; step++) {
      int k = step;
      imagine
          .bind("idx" + k, perCluster(c -> (c - k) & 7))
          .bind("perm_" + (char) ('a' + k - 1), patterns[k - 1]);
    }
    assertThat(imagine.unbound())
        .singleElement()
        .extracting(Diagnostic::message)
        .isEqualTo("nothing is bound to IN:0, IN:1, IN:2, IN:3");
    IntStream.range(0, 4)
        .forEach(
            port ->
                imagine.bind("IN:" + port, IntStream.range(100 * port, 100 * port + 16).toArray()));
    imagine.run();

    int[] rows = imagine.words("buf2:8");
    assertThat(Arrays.copyOfRange(rows, 0, 8)).containsExactly(0, 8, 16, 24, 32, 40, 48, -1);
    assertThat(Arrays.copyOfRange(rows, 24, 32)).containsExactly(3, 11, -1, 27, 35, 43, 51, 59);
    assertThat(IntStream.range(0, 64).filter(i -> rows[i] == 8 * (i % 8) + i / 8)).hasSize(56);
    assertThat(imagine.words("RF:1:1")).containsExactly(perCluster(c -> 8 * ((c + 7) % 8) + c));
    assertThat(imagine.words("refy#1")).containsExactly(perCluster(c -> 208 + c));
    assertThat(imagine.emulator().cycles()).isEqualTo(9);
    assertThat(
            imagine
                .emulator()
                .operations(Description.STANDARD.units(Unit.Kind.COMMUNICATION).getFirst()))
        .isEqualTo(7);
  }
}
