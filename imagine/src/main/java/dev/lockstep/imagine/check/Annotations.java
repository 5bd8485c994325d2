package dev.lockstep.imagine.check;

import static java.util.Objects.requireNonNull;

import dev.lockstep.imagine.isa.Instruction;
import dev.lockstep.imagine.isa.Instruction.Mention;
import dev.lockstep.imagine.isa.Instruction.Operation;
import dev.lockstep.imagine.isa.Instruction.Remark;
import dev.lockstep.imagine.isa.Instruction.Transfer;
import dev.lockstep.imagine.isa.Place;
import dev.lockstep.imagine.isa.Program;
import dev.lockstep.imagine.isa.RegisterFile;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Follows the names of variables through buses and registers, and compares the comments. */
final class Annotations {
  private final Program code;
  private final Breaches breaches;

  /** The transfer that last wrote each register, or the first to read one that none wrote. */
  private final Map<Place, Transfer> contents = new HashMap<>();

  Annotations(Program code, Breaches breaches) {
    this.code = code;
    this.breaches = breaches;
  }

  void check() {
    List<Instruction> instructions = code.instructions();
    for (int place = 0; place < instructions.size(); place++) {
      code.overlappedFrom(place).forEach(this::write);
      Instruction instruction = instructions.get(place);
      for (Transfer drive : instruction.drives()) {
        if (drive.place() instanceof Place.Register) {
          same(drive, contents.putIfAbsent(drive.place(), drive), drive.place() + " holds ");
        }
      }
      for (Transfer take : instruction.takes()) {
        same(take, instruction.driver(take.bus()).orElse(null), "bus " + take.bus() + " carries ");
      }
      write(instruction);
      instruction.remarks().forEach(remark -> remark(remark, instruction));
    }
  }

  private void write(Instruction instruction) {
    instruction.takes().forEach(take -> contents.put(take.place(), take));
  }

  private void same(Transfer use, @Nullable Transfer origin, String fact) {
    if (origin != null
        && !origin.variable().isEmpty()
        && !use.variable().isEmpty()
        && !origin.variable().equals(use.variable())) {
      breaches.error(
          use.span(),
          "variable",
          fact + origin.variable() + ", not " + use.variable(),
          origin.span(),
          "since here");
    }
  }

  private void remark(Remark remark, Instruction instruction) {
    Operation operation =
        instruction.operations().stream()
            .filter(
                each ->
                    each.unit().name().equals(remark.unit())
                        && each.opcode().name().equals(remark.opcode()))
            .findFirst()
            .orElse(null);
    if (remark.isStart() && operation == null) {
      breaches.error(
          remark.span(),
          "comment",
          "no " + remark.opcode() + " starts on " + remark.unit() + " here");
      return;
    }
    for (Mention mention : remark.mentions()) {
      boolean agrees =
          switch (mention.file()) {
            case Mention.SCRATCHPAD ->
                !remark.isStart() || requireNonNull(operation).address() == mention.index();
            case Mention.CONTROLLER -> instruction.controllerRead() == mention.index();
            default ->
                (remark.isStart() ? instruction.drives() : instruction.takes())
                    .stream().anyMatch(transfer -> says(mention, transfer));
          };
      if (!agrees) {
        breaches.error(
            remark.span(),
            "comment",
            "the instruction does not %s %s at %s[%s]"
                .formatted(
                    remark.isStart() ? "read" : "write",
                    mention.variable(),
                    mention.file(),
                    mention.index()));
      }
    }
  }

  private static boolean says(Mention mention, Transfer transfer) {
    return transfer.place() instanceof Place.Register(RegisterFile file, int index)
        && file.name().equals(mention.file())
        && index == mention.index()
        && transfer.variable().equals(mention.variable());
  }
}
