package dev.lockstep.targets.imagine;

import dev.lockstep.core.Span;
import dev.lockstep.imagine.asm.Line;
import dev.lockstep.imagine.asm.Spellings;
import dev.lockstep.imagine.isa.Description;
import dev.lockstep.imagine.isa.Opcode;
import dev.lockstep.imagine.isa.Place;
import dev.lockstep.imagine.isa.RegisterFile;
import dev.lockstep.imagine.isa.Unit;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Collects the lines of one instruction, which it writes in the order of Stanford's listings. */
final class Word {
  private static final int NO_LINE = -1;

  private final Description machine;
  private final List<Line.Issue> issues = new ArrayList<>();
  private final List<Line> moves = new ArrayList<>();
  private final List<Line> remarks = new ArrayList<>();
  private final List<Line.Field> controllerFields = new ArrayList<>();

  /** A word's name and kind, for people and for the checker. */
  record Variable(String name, boolean isFloat) {
    List<Line.Field> after(Line.Field... fields) {
      return Stream.concat(
              Stream.of(fields),
              Stream.of(
                  Line.Field.spaced("VAR", name),
                  Line.Field.spaced("DATATYPE", isFloat ? "FLOAT" : "INT")))
          .toList();
    }
  }

  /** A variable in a register. */
  record Held(Variable variable, Place.Register register) {
    String mention() {
      return variable.name() + " == " + register.file().name() + "[" + register.index() + "]";
    }
  }

  Word(Description machine) {
    this.machine = machine;
  }

  private static Line.Field stage(int stage) {
    return Line.Field.of("STAGE", stage);
  }

  /** Starts an operation, with the fields that only it has. */
  void start(
      Unit unit, Opcode opcode, List<Held> operands, int stage, Span span, List<Line.Field> own) {
    for (Held operand : operands) {
      RegisterFile file = operand.register().file();
      String bus = Spellings.bus(file.bus());
      Variable variable = operand.variable();
      moves.add(new Line.Move(bus, Spellings.of(operand.register(), true), variable.after()));
      moves.add(
          new Line.Move(
              Spellings.of(new Place.Input(unit, file), false),
              bus,
              opcode == Opcode.DATA_OUT
                  ? variable.after(stage(stage), line(span))
                  : variable.after()));
    }
    if (unit.kind() != Unit.Kind.STREAM) {
      List<Line.Field> fields = new ArrayList<>(List.of(line(span)));
      fields.addAll(own);
      fields.add(stage(stage));
      issues.add(new Line.Issue(unit.label(), opcode.name(), fields, origin(span)));
    } else {
      remarks.add(new Line.Comment(" " + unit.name() + ": " + opcode + " for " + origin(span)));
    }
  }

  private static Line.Field line(Span span) {
    return Line.Field.of("LINE", span.line());
  }

  /** A file's name is the user's text, which must not end the line. */
  private static String origin(Span span) {
    return span.file().replaceAll("\\p{Cc}", "?") + ":" + span.line();
  }

  void readController(int register) {
    controllerFields.add(Line.Field.of("UCRF_RD", register));
  }

  /** Puts a result on its bus, and from there into registers. */
  void finish(
      Place.Output output,
      Opcode opcode,
      Variable variable,
      List<Place.Register> registers,
      int stage) {
    String bus = Spellings.bus(output.unit().buses().get(output.port()));
    Line.Field tag =
        opcode == Opcode.DATA_IN
            ? stage(stage)
            : Line.Field.of("INSTR_LOG", machine.latency(opcode) + "|" + variable.name() + "#||0");
    moves.add(new Line.Move(bus, Spellings.of(output, true), variable.after(tag)));
    registers.forEach(
        register ->
            moves.add(
                new Line.Move(Spellings.of(register, false), bus, variable.after(stage(stage)))));
  }

  List<Line> lines(int number) {
    List<Line> lines = new ArrayList<>(List.of(new Line.Head(number)));
    Line.Issue control =
        issues.stream()
            .filter(issue -> issue.unit().equals("MC"))
            .findFirst()
            .orElse(new Line.Issue("MC", "NONE", List.of(Line.Field.of("LINE", NO_LINE)), ""));
    lines.add(
        new Line.Issue(
            "MC",
            control.opcode(),
            Stream.concat(control.fields().stream(), controllerFields.stream()).toList(),
            control.comment()));
    boolean writes =
        issues.stream().anyMatch(issue -> issue.opcode().equals(Opcode.SPWRITE.name()));
    for (Line.Issue issue : issues) {
      if (writes && issue.opcode().equals(Opcode.SPREAD.name())) {
        lines.add(
            new Line.Issue(issue.unit(), Opcode.SPREAD_WT.name(), issue.fields(), issue.comment()));
      } else if (!issue.unit().equals("MC")) {
        lines.add(issue);
      }
    }
    lines.addAll(moves);
    lines.addAll(remarks);
    lines.add(Line.End.PLAIN);
    return lines;
  }
}
