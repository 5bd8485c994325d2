package dev.lockstep.mncore2;

import dev.lockstep.core.Diagnostics;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Progress;
import dev.lockstep.core.Source;
import dev.lockstep.core.Span;
import dev.lockstep.core.Tensor;
import dev.lockstep.core.Traceable;
import dev.lockstep.mncore2.asm.AsmReader;
import dev.lockstep.mncore2.asm.Assembler;
import dev.lockstep.mncore2.check.Checker;
import dev.lockstep.mncore2.check.Findings;
import dev.lockstep.mncore2.check.HazardChecker;
import dev.lockstep.mncore2.check.Subject;
import dev.lockstep.mncore2.emu.DumpLine;
import dev.lockstep.mncore2.emu.Emulator;
import dev.lockstep.mncore2.emu.State;
import dev.lockstep.mncore2.isa.MvWord;
import dev.lockstep.mncore2.isa.PeWord;
import dev.lockstep.mncore2.isa.Program;
import dev.lockstep.mncore2.judge.Testcase;
import dev.lockstep.mncore2.tensor.Packing;
import dev.lockstep.mncore2.tensor.Placement;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An MN-Core 2 chip to load with tensors and programs, step, and look into. It is for one thread at
 * a time. Mistakes in what it is given are thrown as {@link InputException}.
 */
public final class MnCore2 implements Traceable {
  private final Emulator emulator;
  private Consumer<DumpLine> dump = _ -> {};
  private List<Program.Entry> program = List.of();
  private int next;

  /** Makes a chip whose memory is all zero. */
  public MnCore2() {
    this(Emulator.Options.DEFAULT);
  }

  public MnCore2(Emulator.Options options) {
    this(new Emulator(options));
  }

  private MnCore2(Emulator emulator) {
    this.emulator = emulator;
  }

  /** Assembles VSM text. */
  public static Program assemble(String text) {
    return Assembler.assemble(Source.of("<text>", text));
  }

  /** Reads a file of machine words, or assembles one of VSM. */
  public static Program read(Path file) {
    return program(Source.read(file));
  }

  /** Reads a source of machine words, or assembles one of VSM. */
  public static Program program(Source source) {
    return AsmReader.reads(source) ? AsmReader.read(source) : Assembler.assemble(source);
  }

  /**
   * Checks a program without running it.
   *
   * @throws InputException with all that the assembler rejects
   */
  public static Findings check(Source source) {
    return check(source, null);
  }

  /** Checks a program whose inputs and outputs are a testcase's, if there is one. */
  public static Findings check(Source source, @Nullable Testcase testcase) {
    Program program =
        AsmReader.reads(source)
            ? HazardChecker.check(AsmReader.read(source), new Diagnostics())
            : Assembler.assemble(source);
    return Checker.check(
        testcase == null
            ? Subject.alone(program)
            : testcase.around(
                program, statement -> statement instanceof PeWord || statement instanceof MvWord));
  }

  /** Gives the memories by the long word, and runs of statements without a program. */
  public Emulator emulator() {
    return emulator;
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
    try (Progress _ = Progress.of("loading")) {
      for (Placement.Slot slot : placement.slots(true)) {
        emulator.write(slot.range(), packing.longWord(slot));
      }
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

  /** Each step is a machine word or a debug statement. */
  @Override
  public long run(long steps) {
    List<Program.Entry> entries =
        program.subList(next, next + (int) Math.min(steps, program.size() - next));
    next += entries.size();
    emulator.run(new Program(entries), dump);
    return entries.size();
  }

  /** Returns a copy, which drops the lines of {@code d get} statements. */
  @Override
  public MnCore2 fork() {
    MnCore2 fork = new MnCore2(emulator.fork());
    fork.program = program;
    fork.next = next;
    return fork;
  }

  @Override
  public void discard() {
    emulator.discard();
  }

  @Override
  public long footprint() {
    return emulator.footprint();
  }

  @Override
  public Optional<Write> trace(Cell cell) {
    Optional<Write> write =
        next < program.size() ? emulator.explain(program.get(next), cell) : Optional.empty();
    step();
    return write;
  }

  /** Reads a tensor, from unit 0 of the levels that its layout does not name. */
  public Tensor read(Placement placement) {
    return Packing.unpack(
        placement,
        slot ->
            emulator.read(placement.memory(), slot.range().firstUnit(), slot.range().address()));
  }

  /** Reads a part of the {@link State}. Units are numbered over the whole chip. */
  @Override
  public long read(String space, int unit, int address) {
    return emulator.read(State.valueOf(space), unit, address);
  }

  @Override
  public List<Space> spaces() {
    return Stream.of(State.values()).map(State::space).toList();
  }
}
