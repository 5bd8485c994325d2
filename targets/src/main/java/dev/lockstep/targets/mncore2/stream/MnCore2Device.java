package dev.lockstep.targets.mncore2.stream;

import dev.lockstep.compiler.Program;
import dev.lockstep.compiler.ir.Arithmetic;
import dev.lockstep.compiler.schedule.Budget;
import dev.lockstep.mncore2.MnCore2;
import dev.lockstep.mncore2.emu.Emulator;
import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.targets.CompiledKernel;
import dev.lockstep.targets.EmulatedDevice;
import dev.lockstep.targets.mncore2.select.MnCore2Arithmetic;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/**
 * Runs kernels on an emulated MN-Core 2, on arrays of any size. See docs/mncore2-compiler.md for
 * what the host does and what is counted.
 */
public final class MnCore2Device extends EmulatedDevice {
  private final int threads;
  private final Budget budget;

  /** Makes a device that uses all cores, and packs quickly. */
  public MnCore2Device() {
    this(Runtime.getRuntime().availableProcessors(), Budget.QUICK);
  }

  public MnCore2Device(int threads, Budget budget) {
    this.threads = threads;
    this.budget = budget;
  }

  @Override
  public String name() {
    return "MN-Core 2";
  }

  @Override
  public CompiledKernel build(Program program, @Nullable String kernel) {
    return new StreamedKernel(program.kernel(kernel, arithmetic()), this);
  }

  @Override
  public Arithmetic arithmetic() {
    return MnCore2Arithmetic.INSTANCE;
  }

  @Override
  public SequencedMap<String, Number> counts() {
    return new LinkedHashMap<>(Map.of("steps", cost().cycles() / Chip.CYCLES));
  }

  Budget budget() {
    return budget;
  }

  MnCore2 machine() {
    return new MnCore2(new Emulator.Options(threads, true, false));
  }
}
