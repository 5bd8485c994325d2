package dev.lockstep.targets.imagine;

import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.schedule.Budget;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Span;
import dev.lockstep.imagine.Imagine;
import dev.lockstep.imagine.asm.Assembler;
import dev.lockstep.imagine.asm.Listing;
import dev.lockstep.imagine.check.Checker;
import dev.lockstep.imagine.isa.Description;
import dev.lockstep.imagine.isa.Setting;
import dev.lockstep.targets.Refusals;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A kernel that is compiled for a launch: its listing, and what the host must do around it. */
final class Image {
  /** An array that takes more than this part of the scratchpad is shared by all iterations. */
  private static final int FLOATING_SHARE = 4;

  final Work work;
  final Listing listing;
  final Pipeline pipeline;
  final List<Emission.Slot> slots;
  final List<Channel> residents;

  /** The machine with the listing in it, which each run forks. */
  final Imagine loaded;

  /** The kernel's name in its source. */
  final Span span;

  private final Description machine;

  Image(Kernel.Signature kernel, Work work, Description machine, Budget budget) {
    this.work = work;
    this.machine = machine;
    span = kernel.span();
    boolean isFlat = work.blocks().size() == 1;
    if (!isFlat) {
      work.blocks().forEach(block -> block.tasks().forEach(task -> task.isResident = false));
    }
    int firstFree = pin(isFlat);
    Ports ports = new Ports(work.blocks(), machine);
    List<Fitting> fittings =
        work.blocks().stream()
            .map(block -> new Fitting(block, machine, budget, firstFree, span, isFlat))
            .toList();
    List<Placed> placed = fittings.stream().map(fitting -> fitting.run(ports)).toList();
    Placed first = placed.getFirst();

    Emission out = new Emission(machine);
    Placed setup = new Fitting(work.setup(), machine, budget, firstFree, span, false).run(ports);
    out.prologue(Stream.concat(Stream.of(setup), placed.stream()).toList(), span);
    if (!work.setup().effects.isEmpty()) {
      out.block(setup);
    }
    out.residents(first);
    out.loop(work.blocks(), placed);
    if (out.instructions() > machine.get(Setting.MICROCODE)) {
      throw new InputException(Shortages.ofMicrocode(span, machine));
    }
    slots = out.slots();
    residents = out.residents();
    pipeline =
        new Pipeline(
            isFlat ? first.interval : 0,
            isFlat ? fittings.getFirst().bound() : 0,
            first.copies,
            out.instructions());
    listing = out.listing(kernel.name(), work.items(), pipeline);
    loaded = checked();
  }

  /**
   * Gives an address to each area that outlives an iteration or is large, and returns the first
   * left.
   */
  private int pin(boolean isFlat) {
    int words = machine.get(Setting.SCRATCHPAD);
    Set<Area> tables = areas(List.of(work.setup()));
    Set<Area> others = areas(work.blocks());
    others.removeAll(tables);
    boolean isCrowded = others.stream().mapToLong(area -> area.size).sum() > words / FLOATING_SHARE;
    long next = 0;
    for (Area area : Stream.concat(tables.stream(), others.stream()).toList()) {
      if (!isFlat || tables.contains(area) || (isCrowded && area.size > machine.clusters())) {
        area.base = (int) next;
        next += area.size;
        if (next > words) {
          throw new InputException(Shortages.ofScratchpad(area.span, machine));
        }
      }
    }
    return (int) next;
  }

  private static Set<Area> areas(List<Block> blocks) {
    return blocks.stream()
        .flatMap(block -> block.tasks().stream())
        .flatMap(task -> Stream.ofNullable(task.area))
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  static int countRegister(Description machine) {
    return machine.get(Setting.CONTROLLER_REGISTERS) - 1;
  }

  private Imagine checked() {
    try {
      Imagine imagine = new Imagine(Assembler.assemble(listing, machine));
      List<Diagnostic> findings = Checker.annotations(imagine.emulator().program());
      if (!findings.isEmpty()) {
        throw new InputException(findings);
      }
      return imagine;
    } catch (InputException e) {
      if (e.diagnostics().getFirst().rule().equals("limit")) {
        throw Refusals.at(
            span,
            "its listing is too large: " + e.diagnostics().getFirst().message(),
            "split the kernel");
      }
      throw new IllegalStateException(
          "the compiler made a listing that fails its check:\n" + e.getMessage(), e);
    }
  }
}
