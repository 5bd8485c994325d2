package dev.lockstep.imagine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockstep.core.RunLimit;
import dev.lockstep.core.Tensor;
import dev.lockstep.core.Traceable;
import dev.lockstep.core.Traceable.Cell;
import dev.lockstep.imagine.emu.Emulator;
import dev.lockstep.imagine.isa.Description;
import dev.lockstep.imagine.isa.Opcode;
import dev.lockstep.imagine.isa.Unit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Operations, loops, faults, forks and traces. */
class EmulatorTest {
  /** The expected words were worked out from the meanings, apart from the emulator. */
  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          PASS,     12345678, 0,        12345678
          AND,      ff00ff00, 0ff00ff0, 0f000f00
          OR,       ff00ff00, 0ff00ff0, fff0fff0
          XOR,      ff00ff00, 0ff00ff0, f0f0f0f0
          SHL,      80000001, 21,       2
          SHR,      80000000, 4,        08000000
          SAR,      80000000, 4,        f8000000
          CLZ,      00010000, 0,        f
          POPCOUNT, f0000001, 0,        5
          SHUFFLE,  44332211, 00080303, 11004444
          FNEG,     3f800000, 0,        bf800000
          FABS,     bf800000, 0,        3f800000
          IADD,     7fffffff, 1,        80000000
          ISUB,     0,        1,        ffffffff
          IADDS,    7fffffff, 1,        7fffffff
          ISUBS,    80000000, 1,        80000000
          IABD,     fffffffe, 3,        5
          IMIN,     ffffffff, 1,        ffffffff
          IMAX,     ffffffff, 1,        1
          IEQ,      5,        5,        1
          INE,      5,        5,        0
          ILT,      ffffffff, 1,        1
          ILE,      1,        1,        1
          ULT,      ffffffff, 1,        0
          ULE,      1,        ffffffff, 1
          IADD16,   0001ffff, 00020001, 00030000
          ISUB16,   00050000, 00020001, 0003ffff
          IADDS16,  7fff8000, 0001ffff, 7fff8000
          ISUBS16,  80007fff, 0001ffff, 80007fff
          IABD16,   ffff0001, 00010004, 00020003
          ILT16,    ffff0002, 00010001, ffff0000
          UADD8,    01ff7f80, 01010180, 02008000
          USUB8,    05000180, 01010101, 04ff007f
          UADDS8,   01ff7f80, 01010180, 02ff80ff
          USUBS8,   05000180, 01010101, 0400007f
          UABD8,    050001ff, 01090100, 040900ff
          ULT8,     0580ff01, 067fff02, ff0000ff
          FEQ,      80000000, 0,        1
          FNE,      7fc00000, 7fc00000, 1
          FLT,      bf800000, 80000000, 1
          FLE,      7fc00000, 0,        0
          FADD,     3f800000, 40000000, 40400000
          FSUB,     3f800000, 40000000, bf800000
          ITOF,     fffffffd, 0,        c0400000
          FTOI,     c0300000, 0,        fffffffe
          FMUL,     40400000, 3f000000, 3fc00000
          IMUL,     ffffffff, 2,        fffffffe ffffffff
          UMUL,     ffffffff, 2,        fffffffe 1
          IMUL16,   4000ffff, 00080002, 0000fffe 0002ffff
          FDIV,     3f800000, 40400000, 3eaaaaab
          FSQRT,    40000000, 0,        3fb504f3
          IDIV,     fffffff9, 2,        fffffffd ffffffff
          UDIV,     fffffff9, 2,        7ffffffc 1
          IDIV,     7,        0,        0 0
          """)
  void anOperationGivesItsResults(Opcode opcode, String a, String b, String results) {
    Imagine imagine =
        Listings.load(Listings.single(opcode)).bind("a", Integer.parseUnsignedInt(a, 16));
    if (opcode.operands() > 1) {
      imagine.bind("b", Integer.parseUnsignedInt(b, 16));
    }
    imagine.run();
    String[] expected = results.split(" ");
    for (int port = 0; port < opcode.results(); port++) {
      assertThat(imagine.words("r" + port))
          .containsOnly(Integer.parseUnsignedInt(expected[port], 16));
    }
  }

  @Test
  void clustersChooseAndExchangeByThemselves() {
    Imagine select =
        Listings.load(Listings.single(Opcode.SELECT))
            .bind("a", 7)
            .bind("b", 9)
            .bind("c", 0, 1, 2, 0, -1, 0, 0, 256);
    select.run();
    assertThat(select.words("r0")).containsExactly(9, 7, 7, 9, 7, 9, 9, 7);
    Imagine exchange =
        Listings.load(Listings.single(Opcode.COMMCLPERM))
            .bind("a", 10, 11, 12, 13, 14, 15, 16, 17)
            .bind("b", 7, 7, 0, 9, -1, 5, 3, 2);
    exchange.run();
    assertThat(exchange.words("r0")).containsExactly(17, 17, 10, 11, 17, 15, 13, 12);
  }

  private static Imagine scale(String text, int words) {
    return Listings.load(text)
        .bind("x", Tensor.of(IntStream.range(0, words).asDoubleStream().toArray()))
        .bind("factor", Tensor.of(new double[] {0.5}));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 6, 50})
  void stagesFillAndDrain(int iterations) {
    Imagine imagine = scale(Listings.scale(), 8 * iterations);
    imagine.run();
    assertThat(imagine.numbers("y").toDoubles())
        .containsExactly(IntStream.range(0, 8 * iterations).mapToDouble(i -> i / 2.0).toArray());
    assertThat(imagine.emulator().cycles()).isEqualTo(iterations == 0 ? 0 : iterations + 5);
    assertThat(
            imagine
                .emulator()
                .operations(Description.STANDARD.units(Unit.Kind.MULTIPLIER).getFirst()))
        .isEqualTo(iterations);
  }

  @Test
  void loopsNestAndTakeCountsFromTheMicrocontroller() {
    Imagine imagine =
        Listings.load(
            """
            instr: 0
            MC: OP: CONST VALUE:3 UCRF_WR:2,
            DEAD_REGS: { };
            LOOP: UCRF:2,
            LOOP: COUNT:5,
            instr: 1
            DEAD_REGS: { };
            END_LOOP:,
            LOOP: COUNT:0,
            instr: 2
            DEAD_REGS: { };
            END_LOOP:,
            END_LOOP:,
            instr: 3
            """);
    assertThat(imagine.run(100)).isEqualTo(1 + 3 * 5 + 1);
    assertThat(imagine.next()).isEmpty();
  }

  @Test
  void loopsAroundNothingEndOrAreRefused() {
    String empty = "LOOP: COUNT:0,\ninstr: 1\n%s\nDEAD_REGS: { };\nEND_LOOP:,\nEND_LOOP:,\n";
    String many = "LOOP: COUNT:2000000000,\n";
    assertThat(Listings.load(many + many + empty.formatted("") + "END_LOOP:,").run(9)).isZero();
    String test = "MC: OP: TEST,\nB:0 = RF:0:OUT:0:REG:0 VAR: go,\nMC:IN:0 = B:0,";
    String endless =
        "instr: 0\n" + test + "\nDEAD_REGS: { };\nLOOP: WHILE,\n" + empty.formatted(test);
    assertThatThrownBy(Listings.load(endless).bind("go", 1)::run)
        .hasMessageContaining("<text>:6:1: error: this loop cannot end");
  }

  @Test
  void warningsNeverHideAnErrorFromTheEmulator() {
    String read =
        "instr: %d\nU6: OP: SPREAD_WT SP_BASE:0,\nB:5 = RF:16:OUT:0:REG:0,\nU6:IN:0 = B:5,\nB:26 = U6:OUT:0,\n";
    String text =
        IntStream.rangeClosed(1, 300).mapToObj(read::formatted).collect(Collectors.joining());
    assertThat(Listings.load(text).run(999)).isEqualTo(300);
    assertThatThrownBy(() -> Listings.load(text + "RF:2:IN:0:REG:0 = B:27,"))
        .hasMessageContaining("nothing drives bus 27");
  }

  @Test
  void faultsNameTheirLine() {
    assertThatThrownBy(scale(Listings.scale(), 12)::run)
        .hasMessageContaining(
            "<text>:10:1: error: in cycle 1, stream 0 is read past its end: of its 12 words 4 are left");
    assertThatThrownBy(
            Listings.load(Listings.single(Opcode.SPREAD).replace("SPREAD", "SPREAD SP_BASE:250"))
                    .bind("a", 6)
                ::run)
        .hasMessageContaining("<text>:2:1: error: in cycle 0, cluster 0 uses word 256");
    Imagine endless =
        new Imagine(Imagine.assemble(Listings.scale()), new Emulator.Options(new RunLimit(10)))
            .bind("x", new int[800]);
    assertThatThrownBy(endless::run)
        .hasMessageContaining("still running at the limit of 10 instructions");
    assertThatThrownBy(() -> endless.bind("factr", 1))
        .hasMessageContaining("it has OUT:1, IN:0, x, y, factor");
    assertThatThrownBy(() -> endless.bind("factor", 1, 2)).hasMessageContaining("takes one word");
    assertThatThrownBy(() -> endless.bind("SP:0", Tensor.of(new double[] {0.5})))
        .hasMessageContaining("cannot hold 0.5");
  }

  @Test
  void aForkGoesOnByItself() {
    Imagine imagine = scale(Listings.scale(), 80);
    imagine.run(7);
    Imagine fork = imagine.fork();
    imagine.run();
    assertThat(fork.words("y")).hasSize(16);
    fork.run();
    assertThat(fork.words("y")).hasSize(80).isEqualTo(imagine.words("y"));
  }

  @Test
  void aWordIsTracedBackToItsStream() {
    Cell cell = new Cell("INOUT_1", 3, 2);
    List<String> actions = new ArrayList<>();
    for (int cycle = 8; cycle >= 0; cycle--) {
      Imagine imagine = scale(Listings.scale(), 32);
      imagine.run(cycle);
      Optional<Traceable.Write> write = imagine.trace(cell);
      if (write.isPresent()) {
        actions.add(write.get().action());
        cell = write.get().operands().getFirst().cell();
      }
    }
    assertThat(actions)
        .containsExactly(
            "INOUT_1 DATA_OUT", "bus transfer", "MULTIPLIER_0 FMUL", "INOUT_0 DATA_IN");
    assertThat(cell).isEqualTo(new Cell("INOUT_0", 3, 2));
  }
}
