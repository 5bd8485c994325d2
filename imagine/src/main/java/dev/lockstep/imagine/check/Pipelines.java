package dev.lockstep.imagine.check;

import dev.lockstep.core.Span;
import dev.lockstep.imagine.isa.Description;
import dev.lockstep.imagine.isa.Instruction;
import dev.lockstep.imagine.isa.Instruction.Operation;
import dev.lockstep.imagine.isa.Instruction.Transfer;
import dev.lockstep.imagine.isa.Loop;
import dev.lockstep.imagine.isa.Opcode;
import dev.lockstep.imagine.isa.Place;
import dev.lockstep.imagine.isa.Program;
import dev.lockstep.imagine.isa.Unit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rules between instructions. An operation ends within its run of instructions between two loop
 * marks, except in a loop with stages, where it may wrap around into the next stage.
 */
final class Pipelines {
  private final Program code;
  private final Description machine;
  private final Breaches breaches;

  /** The operation whose result each unit has in each instruction. */
  private final Map<Slot, Due> due = new HashMap<>();

  private final Map<Slot, Operation> busy = new HashMap<>();
  private final Map<Integer, Operation> directions = new HashMap<>();

  private record Slot(int place, int unit) {}

  private record Due(Operation operation, int stage) {}

  /** Instructions from {@code first} to before {@code end}, with no loop mark between them. */
  private record Run(int first, int end, @Nullable Loop loop) {
    int stages() {
      return loop == null ? 1 : loop.stages();
    }

    int wrap(int place) {
      return stages() > 1 ? first + (place - first) % (end - first) : place;
    }
  }

  Pipelines(Program code, Breaches breaches) {
    this.code = code;
    this.machine = code.machine();
    this.breaches = breaches;
  }

  void check() {
    TreeSet<Integer> marks = new TreeSet<>(List.of(code.instructions().size()));
    for (Loop loop : code.loops()) {
      marks.addAll(List.of(loop.first(), loop.last() + 1));
      loop(loop);
    }
    int first = 0;
    for (int end : marks.tailSet(1)) {
      Run run = new Run(first, end, code.loopAt(first).orElse(null));
      for (int place = first; place < end; place++) {
        for (Operation operation : code.instructions().get(place).operations()) {
          start(operation, place, run);
        }
      }
      for (int place = first; place < end; place++) {
        results(place, run);
      }
      first = end;
    }
  }

  private void loop(Loop loop) {
    if (loop.stages() > 1 && (loop.control() == Loop.Control.WHILE || hasInner(loop))) {
      breaches.error(
          loop.span(), "loop", "a loop with stages has a known count, and no loop inside it");
    }
    if (loop.control() == Loop.Control.STREAM) {
      needs(
          loop,
          machine.units(Unit.Kind.STREAM).get(loop.argument()),
          Opcode.DATA_IN,
          "reads its stream");
    } else if (loop.control() == Loop.Control.WHILE) {
      needs(loop, machine.units(Unit.Kind.CONTROLLER).getFirst(), Opcode.TEST, "has a TEST");
    }
  }

  private boolean hasInner(Loop loop) {
    return IntStream.rangeClosed(loop.first(), loop.last())
        .anyMatch(
            place ->
                code.opening(place).stream()
                    .anyMatch(other -> other.span().line() > loop.span().line()));
  }

  private void needs(Loop loop, Unit unit, Opcode opcode, String deed) {
    if (code.count(unit, opcode, loop.first(), loop.last()) == 0) {
      breaches.error(
          loop.span(), "loop", "this loop cannot end, since no instruction in it " + deed);
    }
  }

  private void start(Operation operation, int place, Run run) {
    Unit unit = operation.unit();
    stage(operation.stage(), operation.span(), run);
    for (int i = 0; i < machine.interval(unit.kind()) && unit.kind() == Unit.Kind.DIVIDER; i++) {
      Operation other = busy.put(new Slot(run.wrap(place + i), unit.id()), operation);
      if (other != null) {
        breaches.error(
            operation.span(),
            "unit-conflict",
            unit + " starts one operation in " + machine.interval(unit.kind()) + " instructions",
            other.span(),
            "it is busy with this one");
        break;
      }
    }
    Operation first =
        unit.kind() == Unit.Kind.STREAM ? directions.putIfAbsent(unit.id(), operation) : null;
    if (first != null && first.opcode() != operation.opcode()) {
      breaches.error(
          operation.span(),
          "stream",
          unit + " is both read and written",
          first.span(),
          "first used here");
    }
    if (operation.opcode().results() > 0) {
      expect(operation, place + machine.latency(operation.opcode()) - 1, run);
    }
  }

  private void expect(Operation operation, int end, Run run) {
    int place = run.wrap(end);
    int number = code.instructions().getFirst().number() + place;
    if (place >= run.end()) {
      if (run.loop() != null || run.end() < code.instructions().size() || !code.isCutAtEnd()) {
        breaches.error(
            operation.span(),
            "latency",
            "its result is due in instruction " + number + ", past the end of its loop or run");
      }
      return;
    }
    int stage = operation.stage() + (end - place) / (run.end() - run.first());
    Due other = due.put(new Slot(place, operation.unit().id()), new Due(operation, stage));
    if (other != null) {
      breaches.error(
          operation.span(),
          "bus-conflict",
          "two results of " + operation.unit() + " are due in instruction " + number,
          other.operation().span(),
          "the other is this one's");
    }
    boolean isKept =
        operation.opcode() == Opcode.CONST && operation.address() != Instruction.ABSENT;
    if (!isKept
        && code.instructions().get(place).drives().stream()
            .noneMatch(
                drive ->
                    drive.place() instanceof Place.Output output
                        && output.unit().id() == operation.unit().id())) {
      breaches.error(
          operation.span(),
          "latency",
          "%s has latency %s, but instruction %s does not put its result on a bus"
              .formatted(operation.opcode(), machine.latency(operation.opcode()), number));
    }
  }

  private void results(int place, Run run) {
    Instruction instruction = code.instructions().get(place);
    for (Transfer drive : instruction.drives()) {
      if (drive.place() instanceof Place.Output(Unit unit, int port)) {
        Due result = due.get(new Slot(place, unit.id()));
        if (result != null && port < result.operation().opcode().results()) {
          result(instruction, drive, result, run);
        } else if (result != null || !mayComeFromBefore(unit, place)) {
          breaches.error(
              drive.span(),
              "latency",
              "no result is due at " + drive.place() + " in instruction " + instruction.number());
        }
      }
    }
  }

  private boolean mayComeFromBefore(Unit unit, int place) {
    return code.isCutAtStart()
        && Stream.of(Opcode.values())
            .anyMatch(
                opcode -> opcode.kind() == unit.kind() && place < machine.latency(opcode) - 1);
  }

  private void result(Instruction instruction, Transfer drive, Due result, Run run) {
    Operation operation = result.operation();
    int latency = machine.latency(operation.opcode());
    if (drive.latency() != Instruction.ABSENT && drive.latency() != latency) {
      breaches.error(
          drive.span(),
          "latency",
          "INSTR_LOG says " + drive.latency() + ", but the latency is " + latency,
          operation.span(),
          "of this operation");
    }
    for (Transfer take : instruction.takes()) {
      if (take.bus() == drive.bus() && run.loop() != null && take.stage() != result.stage()) {
        breaches.error(
            take.span(),
            "stage",
            "this result arrives in stage " + result.stage() + ", not " + take.stage(),
            operation.span(),
            "it starts here");
      } else if (take.bus() == drive.bus() && take.stage() != operation.stage()) {
        stage(take.stage(), take.span(), run);
      }
    }
  }

  private void stage(int stage, Span span, Run run) {
    Loop loop = run.loop();
    if (loop != null && stage >= loop.stages()) {
      breaches.error(
          span,
          "stage",
          "the loop's last stage is " + (loop.stages() - 1),
          loop.span(),
          "it opens here");
    }
  }
}
