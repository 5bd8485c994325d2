package dev.lockstep.studio.debug;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.core.Source;
import dev.lockstep.core.Traceable.Cell;
import dev.lockstep.mncore2.judge.Testcase;
import dev.lockstep.studio.mncore2.MnCore2Builds;
import dev.lockstep.studio.vc4.Vc4Builds;
import dev.lockstep.vc4.asm.Assembler;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SessionTest {
  private static final Session.Halts NOWHERE = new Session.Halts(null, List.of());

  private static Build build(String vsm) {
    return MnCore2Builds.of(Source.of("test.vsm", vsm.replace('|', '\n')), null);
  }

  private static Session session(String vsm) {
    return new Session(requireNonNull(build(vsm).debuggee()));
  }

  private static String first(Session session, String space, String format) {
    return session
        .views()
        .sheet(new Cell(space, 0, 0), format)
        .rows()
        .getFirst()
        .entries()
        .getFirst()
        .text();
  }

  @ParameterizedTest
  @CsvSource({
    "auto, -1.9375",
    "float64, -1.5",
    "float32, -1.9375",
    "float16, -1.984375 0.0",
    "hex, bff80000",
    "int32, -1074266112",
    "uint16, 49144 0",
    "int8, -65 -8 0 0",
    "binary, 10111111111110000000000000000000",
    "e5m2, -1.75 -32768.0 0.0 0.0"
  })
  void showsTheSameBitsInEveryFormat(String format, String text) {
    Session session = session("d set $lr0 1 lbff8000000000000");
    session.forwards(NOWHERE);
    assertThat(first(session, "GRF0", format)).isEqualTo(text);
  }

  @Test
  void haltsAtLinesAndChangesInBothDirections() {
    Session session = session("iinc $lr0 $lr0|nop/2|ipassa $lr0 $lr0|nop/2|iinc $lr0 $lr0|nop");
    Session.Halts change =
        new Session.Halts(null, List.of(new Session.Watch(new Cell("GRF0", 7, 0), "int32")));
    assertThat(session.forwards(change)).isEqualTo("$r0 becomes 1.");
    assertThat(session.forwards(change)).isEqualTo("$r0 becomes 2.");
    assertThat(session.step()).isEqualTo(7);
    assertThat(session.forwards(change)).isEmpty();
    assertThat(session.next()).isEmpty();

    assertThat(session.backwards(change)).endsWith("$r0 becomes 2.");
    assertThat(first(session, "GRF0", "int32")).isEqualTo("1");
    Session.Halts line = new Session.Halts(span -> span.line() == 3, List.of());
    session.backwards(line);
    assertThat(session.step()).isEqualTo(3);
    session.backwards(line);
    assertThat(session.step()).isZero();
    session.forwards(line);
    assertThat(session.step()).isEqualTo(3);
  }

  @Test
  void aWriteThatChangesNothingIsStillTheOrigin() {
    Session session = session("iinc $lr0 $lr0|nop/2|ipassa $lr0 $lr0");
    session.forwards(NOWHERE);
    Session.Origin origin = session.origin(new Cell("GRF0", 0, 0), session.step(), "int32");
    assertThat(origin.span().line()).isEqualTo(3);
    assertThat(origin.inputs().getFirst().value().text()).isEqualTo("1");
    assertThat(session.origin(new Cell("GRF0", 0, 0), 0, "int32").span()).isNull();
  }

  @Test
  void theHeatMapHasEveryPe() {
    Session session = session("ipassa $peid $lr0");
    session.forwards(NOWHERE);
    List<Views.Spot> spots = session.views().heat(new Cell("GRF0", 0, 0), "int32").spots();
    assertThat(spots.stream().map(Views.Spot::value))
        .isEqualTo(IntStream.range(0, 4096).mapToObj(pe -> pe % 64.0).toList());
  }

  @Test
  void aTensorOfHalvesMarksItsWrongElement() {
    String testcase =
        """
        # ======= In(0): ((4_W:1))@LM0 / Short =======
        d set $lm0 1 0001000200030004 # values=[1, 2, 3, 4] / Short @[0],[1],[2],[3]
        %s
        # ======= Out(0): ((4_W:1))@LM1 / Short =======
        d getd $ln0n0c0b0m0p0 1 # expect=[2, 3, 4, 9] / Short @[0],[1],[2],[3]
        """
            .formatted(Testcase.SOLUTION_MARKER);
    Debuggee debuggee =
        MnCore2Builds.of(
                Source.of("test.vsm", "sinc $lm0 $ln0"),
                Testcase.parse(Source.of("testcase", testcase)))
            .debuggee();
    Session session = new Session(debuggee);
    session.forwards(NOWHERE);
    assertThat(debuggee.arrays())
        .extracting(ArrayView::title)
        .containsExactly("Out(0): ((4_W:1))@LM1 / Short", "In(0): ((4_W:1))@LM0 / Short");
    assertThat(session.views().array(debuggee.arrays().getFirst(), 0).rows().getFirst().entries())
        .extracting(entry -> entry.text() + (entry.wrong() ? " not " + entry.expected() : ""))
        .containsExactly("2", "3", "4", "5 not 9");
  }

  private static List<Schedule.Mark> marks(Build build) {
    return build.schedule().get().columns().stream().map(Schedule.Column::mark).toList();
  }

  @Test
  void theScheduleTellsNeededNopsFromSpareOnesAndShowsHazards() {
    assertThat(marks(build("ipassa $peid $lm0|nop/3|ipassa $lm0 $ln0")).toString())
        .isEqualTo("[NONE, SPARE_NOP, NEEDED_NOP, NEEDED_NOP, NONE]");
    Schedule.Column hazard =
        build("ipassa $peid $lm0|ipassa $lm0 $ln0").schedule().get().columns().getLast();
    assertThat(hazard.mark()).isEqualTo(Schedule.Mark.HAZARD);
    assertThat(hazard.related()).containsExactly(1);
  }

  @Test
  void theQpusScheduleExplainsNopsAndStalls() {
    String program =
        "mov ra0, unif|nop|nop|mov t0s, ra0|nop; ldtmu0|nop; thrend|nop|nop".replace('|', '\n');
    Build build =
        Vc4Builds.of(
            Assembler.DEFAULT.withStandard(Source.of("test.qasm", program)),
            (emulator, words) -> {
              emulator.launch(
                  emulator.place(words), List.of(new int[] {emulator.memory().store(1)}));
              return List.of();
            });
    assertThat(marks(build).toString())
        .isEqualTo("[STALL, SPARE_NOP, NEEDED_NOP, NONE, STALL, NONE, NEEDED_NOP, NEEDED_NOP]");
    assertThat(build.schedule().get().columns().get(4).note()).endsWith("for the TMU");
  }
}
