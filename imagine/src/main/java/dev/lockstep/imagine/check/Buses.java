package dev.lockstep.imagine.check;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.Span;
import dev.lockstep.imagine.isa.Instruction;
import dev.lockstep.imagine.isa.Instruction.Operation;
import dev.lockstep.imagine.isa.Instruction.Transfer;
import dev.lockstep.imagine.isa.Opcode;
import dev.lockstep.imagine.isa.Place;
import dev.lockstep.imagine.isa.RegisterFile;
import dev.lockstep.imagine.isa.Unit;
import java.util.HashMap;
import java.util.Map;

/** The rules within one instruction. */
final class Buses {
  private final Instruction instruction;
  private final Breaches breaches;

  /** The first line to use each bus, port and unit. */
  private final Map<String, Span> users = new HashMap<>();

  private Buses(Instruction instruction, Breaches breaches) {
    this.instruction = instruction;
    this.breaches = breaches;
  }

  static void check(Instruction instruction, Breaches breaches) {
    Buses buses = new Buses(instruction, breaches);
    instruction.drives().forEach(buses::drive);
    instruction.takes().forEach(buses::take);
    instruction.operations().forEach(buses::operation);
  }

  private void once(String deed, String rule, Span span) {
    Span first = users.putIfAbsent(deed, span);
    if (first != null) {
      breaches.error(
          span, rule, deed + " twice in instruction " + instruction.number(), first, "first here");
    }
  }

  private void drive(Transfer drive) {
    once("bus " + drive.bus() + " is driven", "bus-conflict", drive.span());
    if (drive.place() instanceof Place.Register register) {
      once(register.file() + " is read", "port", drive.span());
      wired(drive, register.file().bus());
    } else if (drive.place() instanceof Place.Output(Unit unit, int port)) {
      wired(drive, unit.buses().get(port));
    }
  }

  private void wired(Transfer transfer, int bus) {
    if (transfer.bus() != bus) {
      breaches.error(
          transfer.span(),
          "wiring",
          transfer.place() + " is wired to bus " + bus + ", not " + transfer.bus());
    }
  }

  private void take(Transfer take) {
    Transfer driver = instruction.driver(take.bus()).orElse(null);
    if (driver == null) {
      breaches.error(
          take.span(),
          "undriven-bus",
          "nothing drives bus " + take.bus() + " in instruction " + instruction.number());
    }
    if (take.place() instanceof Place.Register register) {
      once(register.file() + " is written", "port", take.span());
      if (driver != null && driver.place() instanceof Place.Register) {
        breaches.add(
            Diagnostic.error(
                    take.span(),
                    "wiring",
                    "bus " + take.bus() + " leads from a file only to its unit")
                .withFix("copy the word with an adder's PASS"));
      }
    } else if (take.place() instanceof Place.Input(Unit unit, RegisterFile file)) {
      once(take.place() + " is fed", "port", take.span());
      wired(take, file.bus());
      int operands =
          instruction.operation(unit).map(operation -> operation.opcode().operands()).orElse(0);
      if (unit.inputs().indexOf(file) >= operands) {
        breaches.error(take.span(), "operand", "no operation reads " + take.place() + " here");
      }
    }
  }

  private void operation(Operation operation) {
    Unit unit = operation.unit();
    Opcode opcode = operation.opcode();
    once(unit + " is started", "unit-conflict", operation.span());
    for (RegisterFile file : unit.inputs().subList(0, opcode.operands())) {
      Place input = new Place.Input(unit, file);
      if (!users.containsKey(input + " is fed")) {
        breaches.error(
            operation.span(), "operand", opcode + " needs a word at " + input + ", from " + file);
      }
    }
    if ((opcode == Opcode.COMMUCPERM || opcode == Opcode.UCREAD)
        && instruction.controllerRead() == Instruction.ABSENT) {
      breaches.error(
          operation.span(), "operand", opcode + " needs UCRF_RD on the instruction's MC line");
    }
    boolean writes =
        instruction.operations().stream().anyMatch(other -> other.opcode() == Opcode.SPWRITE);
    if (opcode == (writes ? Opcode.SPREAD : Opcode.SPREAD_WT)) {
      breaches.add(
          Diagnostic.warning(
              operation.span(),
              "write-through",
              "a read is spelt SPREAD_WT beside an SPWRITE, and SPREAD otherwise"));
    }
  }
}
