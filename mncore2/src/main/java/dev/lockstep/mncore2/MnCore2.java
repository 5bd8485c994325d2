package dev.lockstep.mncore2;

import dev.lockstep.core.Diagnostics;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Machine;
import dev.lockstep.core.Source;
import dev.lockstep.core.Span;
import dev.lockstep.core.Tensor;
import dev.lockstep.mncore2.asm.AsmReader;
import dev.lockstep.mncore2.asm.Assembler;
import dev.lockstep.mncore2.check.Findings;
import dev.lockstep.mncore2.check.HazardChecker;
import dev.lockstep.mncore2.check.Subject;
import dev.lockstep.mncore2.emu.DumpLine;
import dev.lockstep.mncore2.emu.Emulator;
import dev.lockstep.mncore2.isa.Level;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.mncore2.isa.MvWord;
import dev.lockstep.mncore2.isa.PeWord;
import dev.lockstep.mncore2.isa.Program;
import dev.lockstep.mncore2.judge.Testcase;
import dev.lockstep.mncore2.tensor.ElementType;
import dev.lockstep.mncore2.tensor.Packing;
import dev.lockstep.mncore2.tensor.Placement;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An MN-Core 2 chip to load with tensors and programs, step, and look into. It is for one thread at
 * a time. Mistakes in what it is given are thrown as {@link InputException}.
 */
public final class MnCore2 implements Machine {
  private static final List<Memory> READABLE =
      List.of(
          Memory.GRF0,
          Memory.GRF1,
          Memory.T,
          Memory.LM0,
          Memory.LM1,
          Memory.L1BM,
          Memory.L2BM,
          Memory.PDM,
          Memory.DRAM);

  private final Emulator emulator;
  private Consumer<DumpLine> dump = _ -> {};
  private List<Program.Entry> program = List.of();
  private int next;

  /** Makes a chip whose memory is all zero. */
  public MnCore2() {
    this(Emulator.Options.defaults());
  }

  public MnCore2(Emulator.Options options) {
    emulator = new Emulator(options);
  }

  /** Assembles VSM text. */
  public static Program assemble(String text) {
    return Assembler.assemble(Source.of("<text>", text));
  }

  /** Reads a source of machine words, or assembles one of VSM. */
  public static Program program(Source source) {
    return AsmReader.reads(source) ? AsmReader.read(source) : Assembler.assemble(source);
  }

  /**
   * Checks a program without running it.
   *
   * @param testcase what gives its inputs and outputs, if they are known
   * @throws InputException with all that the assembler rejects
   */
  public static Findings check(Source source, @Nullable Testcase testcase) {
    Program program =
        AsmReader.reads(source)
            ? HazardChecker.check(AsmReader.read(source), new Diagnostics())
            : Assembler.assemble(source);
    return Findings.of(
        testcase == null
            ? Subject.alone(program)
            : testcase.around(
                program, statement -> statement instanceof PeWord || statement instanceof MvWord));
  }

  /** Makes a program the one that runs, from its start. Memory stays as it is. */
  public MnCore2 load(Program words) {
    program = words.entries();
    next = 0;
    return this;
  }

  /** Stores an array, in every unit of the levels that its layout does not name. */
  public MnCore2 load(Placement placement, Tensor array) {
    Packing packing = new Packing(placement, array);
    for (Placement.Slot slot : placement.slots(true)) {
      emulator.write(slot.range(), packing.longWord(slot));
    }
    return this;
  }

  /** Marks a transfer from the host as finished, so that one {@code wait} for its tag can end. */
  public MnCore2 signal(int tag) {
    emulator.signal(tag);
    return this;
  }

  /** Says where the lines of {@code d get} statements go. By default they are dropped. */
  public MnCore2 onDump(Consumer<DumpLine> listener) {
    dump = listener;
    return this;
  }

  @Override
  public Optional<Span> next() {
    return next < program.size() ? Optional.of(program.get(next).span()) : Optional.empty();
  }

  /** Runs one machine word or debug statement. */
  @Override
  public boolean step() {
    boolean more = next < program.size();
    runTo(more ? next + 1 : next);
    return more;
  }

  @Override
  public void run() {
    runTo(program.size());
  }

  private void runTo(int end) {
    List<Program.Entry> entries = program.subList(next, end);
    next = end;
    emulator.run(new Program(entries), dump);
  }

  /** Reads a tensor, from unit 0 of the levels that its layout does not name. */
  public Tensor read(Placement placement) {
    return Packing.unpack(
        placement,
        slot ->
            emulator.read(placement.memory(), slot.range().firstUnit(), slot.range().address()));
  }

  /**
   * Reads a word of a PE memory or a long word of another; units are numbered over the whole chip.
   */
  @Override
  public long read(String space, int unit, int address) {
    Memory memory = Memory.valueOf(space);
    Objects.checkIndex(READABLE.indexOf(memory), READABLE.size());
    Objects.checkIndex(unit, memory.level().units());
    Objects.checkIndex(address, memory.size());
    if (memory.level() != Level.PE) {
      return emulator.read(memory, unit, address);
    }
    return ElementType.UINT.decode(emulator.read(memory, unit, address & -2), address % 2);
  }

  @Override
  public List<Space> spaces() {
    return READABLE.stream()
        .map(
            memory ->
                new Space(
                    memory.name(),
                    memory.level().units(),
                    memory.size(),
                    memory.level() == Level.PE ? Integer.SIZE : Long.SIZE))
        .toList();
  }
}
