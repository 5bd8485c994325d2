package dev.lockstep.targets.vc4;

import dev.lockstep.compiler.ir.Arithmetic;
import dev.lockstep.compiler.schedule.Budget;
import dev.lockstep.targets.CompiledKernel;
import dev.lockstep.targets.EmulatedDevice;
import dev.lockstep.vc4.VideoCore4;
import dev.lockstep.vc4.isa.Chip;
import dev.lockstep.vc4.timing.Profile;
import dev.lockstep.vc4.timing.Stall;
import dev.lockstep.vc4.timing.Timing;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/**
 * Target {@code vc4}: compiles kernels for the QPUs of a VideoCore IV, and runs them on its
 * emulator with the timing model of a Raspberry Pi 1. See docs/vc4-compiler.md.
 */
public final class Vc4Device extends EmulatedDevice {
  /** A short search, since the first schedules of such small blocks are mostly the best. */
  public static final Budget USUAL_BUDGET = Budget.effort(1, 0);

  private final int qpus;
  private final Budget budget;
  private final SequencedMap<String, Number> counts = new LinkedHashMap<>();

  public Vc4Device() {
    this(Chip.QPUS, USUAL_BUDGET);
  }

  /** Uses from 1 to 12 QPUs, and a budget for the scheduler's search in each kernel. */
  public Vc4Device(int qpus, Budget budget) {
    if (qpus < 1 || qpus > Chip.QPUS) {
      throw new IllegalArgumentException("there are 1 to " + Chip.QPUS + " QPUs, not " + qpus);
    }
    this.qpus = qpus;
    this.budget = budget;
  }

  @Override
  public String name() {
    return "VideoCore IV, emulated";
  }

  @Override
  public CompiledKernel build(dev.lockstep.compiler.Program program, @Nullable String kernel) {
    return new Vc4Kernel(this, program.withoutDoubles().kernel(kernel, arithmetic()), qpus, budget);
  }

  @Override
  public Arithmetic arithmetic() {
    return Vc4Arithmetic.INSTANCE;
  }

  @Override
  public SequencedMap<String, Number> counts() {
    return new LinkedHashMap<>(counts);
  }

  /** Runs a machine that is ready. The ARM shares its memory, so the host moves nothing. */
  void run(VideoCore4 machine, Timing timing) {
    show(machine);
    machine.run();
    Profile profile = timing.profile();
    charge(new Cost(profile.cycles(), 0));
    count("instructions", machine.emulator().executed());
    for (Stall cause : Stall.values()) {
      count(
          cause.name().toLowerCase(Locale.ROOT) + "_stall_cycles", profile.total().stalled(cause));
    }
  }

  private void count(String name, long more) {
    counts.put(name, counts.getOrDefault(name, 0).longValue() + more);
  }
}
