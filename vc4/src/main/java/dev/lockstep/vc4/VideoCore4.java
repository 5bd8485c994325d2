package dev.lockstep.vc4;

import dev.lockstep.core.InputException;
import dev.lockstep.core.Source;
import dev.lockstep.core.Span;
import dev.lockstep.core.Traceable;
import dev.lockstep.vc4.asm.Assembler;
import dev.lockstep.vc4.asm.Programs;
import dev.lockstep.vc4.check.Findings;
import dev.lockstep.vc4.emu.Emulator;
import dev.lockstep.vc4.emu.Memory;
import dev.lockstep.vc4.emu.State;
import dev.lockstep.vc4.isa.Program;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;

/**
 * The QPUs of a VideoCore IV, to load with data and programs, step, and look into. It is for one
 * thread at a time. Mistakes in what it is given are thrown as {@link InputException}.
 */
public final class VideoCore4 implements Traceable {
  /** About what the registers and tables of an emulator take. */
  private static final int BYTES_BESIDE_MEMORY = 256 << 10;

  private final Emulator emulator;

  /** Makes a machine whose registers are zero, and which has no memory yet. */
  public VideoCore4() {
    this(Emulator.Options.DEFAULT);
  }

  public VideoCore4(Emulator.Options options) {
    this(new Emulator(options));
  }

  public VideoCore4(Emulator emulator) {
    this.emulator = emulator;
  }

  /** Assembles text in vc4asm's dialect, after the standard include. */
  public static Program assemble(String text) {
    return Assembler.assemble(Source.of("<text>", text));
  }

  /** Reads {@code .hex} and {@code .bin} files as words, and assembles any other. */
  public static Program read(Path file) {
    return Programs.read(file, Assembler.DEFAULT).program();
  }

  /**
   * Checks assembly text without running it.
   *
   * @throws InputException with all that the assembler rejects
   */
  public static Findings check(Source source) {
    return Assembler.DEFAULT.withStandard(source).check();
  }

  public Memory memory() {
    return emulator.memory();
  }

  /** Gives the counts, each QPU's place, and launches with uniforms that are in memory already. */
  public Emulator emulator() {
    return emulator;
  }

  /** Places a program clear of the memory that is mapped so far, and returns its address. */
  public int load(Program program) {
    return emulator.place(program);
  }

  /** Readies a QPU at an address for each list of uniforms. */
  public VideoCore4 launch(int entry, int[]... uniforms) {
    emulator.launch(entry, List.of(uniforms));
    return this;
  }

  @Override
  public Optional<Span> next() {
    OptionalInt qpu = emulator.nextQpu();
    return qpu.isEmpty()
        ? Optional.empty()
        : Optional.of(emulator.span(emulator.address(qpu.getAsInt()).orElseThrow()));
  }

  /** Each step is an instruction of one QPU: the one that {@link Emulator#nextQpu} names. */
  @Override
  public long run(long steps) {
    return emulator.run(steps);
  }

  @Override
  public VideoCore4 fork() {
    return new VideoCore4(emulator.fork());
  }

  @Override
  public long footprint() {
    return memory().mappedBytes() + BYTES_BESIDE_MEMORY;
  }

  @Override
  public Optional<Write> trace(Cell cell) {
    return emulator.trace(cell);
  }

  @Override
  public List<Space> spaces() {
    return Stream.of(State.values()).map(State::space).toList();
  }

  /** Reads a part of the {@link State}. Units are QPUs. */
  @Override
  public long read(String space, int unit, int address) {
    return Integer.toUnsignedLong(emulator.read(State.valueOf(space), unit, address));
  }
}
