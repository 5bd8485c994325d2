package dev.lockstep.imagine;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.Source;
import dev.lockstep.imagine.asm.Assembler;
import dev.lockstep.imagine.asm.Disassembler;
import dev.lockstep.imagine.asm.Listing;
import dev.lockstep.imagine.isa.Description;
import dev.lockstep.imagine.isa.Opcode;
import dev.lockstep.imagine.isa.RegisterFile;
import dev.lockstep.imagine.isa.Unit;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Reading and writing listings and descriptions, and the rules of Lockstep's dialect. */
class ListingTest {
  @Test
  void layoutAndUnknownFieldsSurviveAndChangeNothing() {
    String odd =
        "\uFEFF"
            + Listings.scale()
                .replace("\n", " \r\n\t")
                .replace(" = ", "  =\t")
                .replace("FMUL", "FMUL NEW:1:2 FLAG")
            + "// 日本語";
    assertThat(Listing.read("odd", odd.getBytes(UTF_8)).bytes()).isEqualTo(odd.getBytes(UTF_8));
    assertThat(Imagine.check(Listing.of("odd", odd), Description.STANDARD).diagnostics()).isEmpty();
    assertThat(Disassembler.disassemble(Listing.of("odd", odd)))
        .isEqualTo(Disassembler.disassemble(Listing.of("plain", Listings.scale())));
    byte[] latin = ("// caf\u00e9\r" + Listings.scale()).getBytes(ISO_8859_1);
    assertThat(Listing.read("latin", latin).bytes()).isEqualTo(latin);
  }

  @Test
  void anyDamageIsKeptAndReportedWithoutACrash() {
    Random random = new Random(1);
    for (int i = 0; i < 2000; i++) {
      StringBuilder text = new StringBuilder(Listings.scale());
      for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
        int at = random.nextInt(text.length() - 3);
        text.replace(
            at,
            at + random.nextInt(3),
            List.of("", "0", "9", "99999999999", ":", " ", "\n", "\r", "-", ",")
                .get(random.nextInt(10)));
      }
      Listing listing = Listing.of("damaged", text.toString());
      assertThat(listing.text()).isEqualTo(text.toString());
      if (Listings.check(text.toString()).stream()
          .noneMatch(found -> found.severity() == Diagnostic.Severity.ERROR)) {
        assertThat(
                new Imagine(Assembler.assemble(listing, Description.STANDARD))
                    .emulator()
                    .program()
                    .instructions())
            .hasSize(1);
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          stage;        B:38 STAGE:4;       B:38 STAGE:3
          stage;        STAGES:6;           STAGES:5
          loop;         END_LOOP:;          // END_LOOP:
          loop;         LOOP: STREAM:0;     LOOP: STREAM:2
          loop;         LOOP: STREAM:0;     LOOP: WHILE
          loop;         LOOP: STREAM:0;     LOOP: STREAM:0 COUNT:1
          latency;      ' STAGES:6';        ''
          stream;       B:22 = IN:0;        B:23 = IN:1
          version;      VERSION:1;          VERSION:2
          unknown-line; instr: 0;           instr: 0¦SOMETHING ELSE
          range;        U3: OP: FMUL;       MC: OP: CONST VALUE:1:2,¦U3: OP: FMUL
          unit-conflict; U3: OP: FMUL;      U5: OP: FDIV
          """)
  void aBrokenLoopIsFound(String rule, String from, String to) {
    assertThat(Listings.check(Listings.scale())).isEmpty();
    assertThat(Listings.check(Listings.broken(Listings.scale(), from, to)))
        .extracting(Diagnostic::rule)
        .contains(rule);
  }

  @Test
  void twoResultsOfOneUnitCannotShareItsBus() {
    String text =
        Listings.single(Opcode.IADD)
            .replace(
                "instr: 1\n", "instr: 1\nU0: OP: PASS,\nB:1 = RF:3:OUT:0:REG:0,\nU0:IN:0 = B:1,\n");
    assertThatThrownBy(() -> Listings.load(text))
        .hasMessageContaining(
            "<text>:8:1: error: two results of U0 (adder) are due in instruction 1 [bus-conflict]");
  }

  @Test
  void theMicrocodeStoreHasALimit() {
    String text =
        IntStream.rangeClosed(0, 2048)
            .mapToObj(i -> "instr: " + i + "\n")
            .collect(Collectors.joining());
    assertThat(Listings.check(text))
        .singleElement()
        .matches(found -> found.span().line() == 2049 && found.rule().equals("limit"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          adders 2;                    m:1:1: error: a machine description begins with `format 1`
          format 1¦adders 0;           m:2:1: error: `adders` takes a whole number from 1 to 16, not `0`
          format 1¦latency float four; m:2:1: error: `latency float` takes a whole number
          format 1¦¦ aders 2;          fix: write `adders N`
          format 1¦adders 2¦adders 2;  m:3:1: error: `adders` is set twice
          """)
  void aMalformedDescriptionIsLocated(String text, String message) {
    assertThatThrownBy(() -> Description.read(Source.of("m", text.replace("¦", "\n"))))
        .hasMessageContaining(message);
  }

  @Test
  void everyMachineHasABusOfItsOwnForEachFileAndResult() {
    Description wide =
        Description.read(
            Source.of("m", "format 1\r\nadders\t9 # more\r\nmultipliers 5\r\nstreams 3"));
    List<Integer> buses = new ArrayList<>(wide.files().stream().map(RegisterFile::bus).toList());
    wide.units().forEach(unit -> buses.addAll(unit.buses()));
    assertThat(wide.units(Unit.Kind.ADDER)).hasSize(9);
    assertThat(buses).doesNotHaveDuplicates();
  }
}
