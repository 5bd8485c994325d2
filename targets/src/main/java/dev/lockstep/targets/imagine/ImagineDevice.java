package dev.lockstep.targets.imagine;

import dev.lockstep.compiler.Program;
import dev.lockstep.compiler.ir.Arithmetic;
import dev.lockstep.compiler.schedule.Budget;
import dev.lockstep.imagine.isa.Description;
import dev.lockstep.targets.EmulatedDevice;
import java.util.LinkedHashMap;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/**
 * Runs kernels on a simulated Imagine: a work-item on each cluster, in a software-pipelined loop.
 * Its cost counts the clusters' cycles, and every word of every stream.
 */
public final class ImagineDevice extends EmulatedDevice {
  private final Description machine;
  private final Budget budget;
  private @Nullable Pipeline latest;

  public ImagineDevice() {
    this(Description.STANDARD, Budget.DEFAULT);
  }

  public ImagineDevice(Description machine, Budget budget) {
    this.machine = machine;
    this.budget = budget;
  }

  @Override
  public String name() {
    return "Imagine, simulated";
  }

  @Override
  public ImagineKernel build(Program program, @Nullable String kernel) {
    return new ImagineKernel(program.withoutDoubles().kernel(kernel, arithmetic()), this);
  }

  @Override
  public Arithmetic arithmetic() {
    return ImagineArithmetic.INSTANCE;
  }

  /** Gives the latest launch's initiation interval and its bound, if its loop was pipelined. */
  @Override
  public SequencedMap<String, Number> counts() {
    SequencedMap<String, Number> counts = new LinkedHashMap<>();
    if (latest != null && latest.interval() > 0) {
      counts.put("interval", latest.interval());
      counts.put("interval_bound", latest.bound());
    }
    return counts;
  }

  Description machine() {
    return machine;
  }

  Budget budget() {
    return budget;
  }

  void ran(Pipeline pipeline) {
    latest = pipeline;
  }
}
