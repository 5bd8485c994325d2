package dev.lockstep.imagine;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Scalar;
import dev.lockstep.core.Source;
import dev.lockstep.core.Span;
import dev.lockstep.core.Tensor;
import dev.lockstep.core.Traceable;
import dev.lockstep.imagine.asm.Assembler;
import dev.lockstep.imagine.asm.Listing;
import dev.lockstep.imagine.check.Checker;
import dev.lockstep.imagine.check.Findings;
import dev.lockstep.imagine.emu.Emulator;
import dev.lockstep.imagine.emu.Location;
import dev.lockstep.imagine.emu.Location.Kind;
import dev.lockstep.imagine.emu.State;
import dev.lockstep.imagine.emu.Symbols;
import dev.lockstep.imagine.isa.Description;
import dev.lockstep.imagine.isa.Instruction;
import dev.lockstep.imagine.isa.Program;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An Imagine with a listing in it, to give data, step, and look into. It is for one thread at a
 * time. Mistakes in what it is given are thrown as {@link InputException}.
 */
public final class Imagine implements Traceable {
  private final Emulator emulator;
  private final Symbols symbols;
  private final Span file;

  private final List<Location> bound = new ArrayList<>();

  /** Loads a program, which must keep the hardware's rules. All state starts at zero. */
  public Imagine(Program program) {
    this(program, Emulator.Options.DEFAULT);
  }

  public Imagine(Program program, Emulator.Options options) {
    this(new Emulator(program, options));
  }

  private Imagine(Emulator emulator) {
    this(emulator, new Symbols(emulator.program()));
  }

  private Imagine(Emulator emulator, Symbols symbols) {
    this.emulator = emulator;
    this.symbols = symbols;

    file = Span.ofFile(emulator.program().instructions().getFirst().span().file());
  }

  /** Assembles a listing's text for the standard machine. */
  public static Program assemble(String text) {
    return Assembler.assemble(Listing.of("<text>", text), Description.STANDARD);
  }

  /** Reads a listing for the standard machine. */
  public static Program read(Path file) {
    return Assembler.assemble(Listing.read(file), Description.STANDARD);
  }

  /**
   * Checks a listing for the standard machine without running it.
   *
   * @throws InputException with all that the assembler rejects
   */
  public static Findings check(Source source) {
    return check(Listing.of(source.name(), source.text()), Description.STANDARD);
  }

  /** Checks a listing for any machine. A line of an unknown kind is a warning. */
  public static Findings check(Listing listing, Description machine) {
    return Checker.check(Assembler.assemble(listing, machine)).with(listing.unknownLines());
  }

  /** Gives the microcode, the cycles, each unit's occupancy and the active stages. */
  public Emulator emulator() {
    return emulator;
  }

  public Symbols symbols() {
    return symbols;
  }

  /**
   * Gives a stream its words, or sets initial state. A register takes one word, or one for each
   * cluster. An array takes each cluster's words, one cluster after another.
   *
   * @param name a stream, array or variable of the listing; or {@code RF:file:register}, {@code
   *     SP:address} or {@code UCRF:register}, with {@code :count} for several
   */
  public Imagine bind(String name, int... words) {
    for (Location location : places(name)) {
      bound.add(location);
      if (location.kind() != Kind.STREAM) {
        fill(name, location, words);
      } else if (symbols.isInput(location.index())) {
        emulator.stream(location.index(), words.clone());
      } else {
        throw mistake("`" + name + "` is a stream that the listing does not read", null);
      }
    }
    return this;
  }

  /**
   * Binds numbers: as floats where the listing's {@code DATATYPE} says so, and else as integers.
   */
  public Imagine bind(String name, Tensor numbers) {
    Scalar from = numbers.scalar();
    boolean asFloat = places(name).getFirst().isFloat() || from == Scalar.FLOAT32;
    int[] words = new int[numbers.elements().length];
    for (int i = 0; i < words.length; i++) {
      long number = numbers.elements()[i];
      OptionalLong word =
          (asFloat ? Scalar.FLOAT32 : from.toDouble(number) < 0 ? Scalar.INT32 : Scalar.UINT32)
              .convert(from, number);
      if (word.isEmpty()) {
        throw mistake(
            "`%s` takes 32-bit %s, and cannot hold %s at index %s"
                .formatted(name, asFloat ? "floats" : "integers", from.show(number), i),
            null);
      }
      words[i] =
          asFloat
              ? Float.floatToRawIntBits((float) Double.longBitsToDouble(word.getAsLong()))
              : (int) word.getAsLong();
    }
    return bind(name, words);
  }

  /** Warns of the input streams and the variables that are read but have not been bound. */
  public List<Diagnostic> unbound() {
    List<String> names =
        symbols.needed().stream()
            .filter(
                name ->
                    !places(name).stream()
                        .allMatch(place -> bound.stream().anyMatch(given -> given.covers(place))))
            .toList();
    return names.isEmpty()
        ? List.of()
        : List.of(
            Diagnostic.warning(file, "argument", "nothing is bound to " + String.join(", ", names))
                .withFix("variables start at zero and streams empty; --arg NAME=FILE binds one"));
  }

  private List<Location> places(String name) {
    List<Location> places = symbols.atStart(name);
    if (places.isEmpty()) {
      throw unknown(name);
    }
    return places;
  }

  private void fill(String name, Location location, int[] words) {
    int units = emulator.units(location);
    int each = words.length == 1 ? 1 : words.length / units;
    if (each == 0 || each > location.size() || (words.length > 1 && words.length % units != 0)) {
      throw mistake(
          "`%s` takes one word, or up to %s for each of %s, not %s"
              .formatted(name, location.size(), units, words.length),
          null);
    }
    for (int i = 0; i < units * each; i++) {
      emulator.write(location, i / each, i % each, words[i % words.length]);
    }
  }

  /** Returns the words of a stream or of other state, laid out as {@link #bind} takes them. */
  public int[] words(String name) {
    Location location = symbols.atEnd(name).orElseThrow(() -> unknown(name));
    int size = location.size();
    return location.kind() == Kind.STREAM
        ? emulator.stream(location.index())
        : IntStream.range(0, emulator.units(location) * size)
            .map(i -> emulator.read(location, i / size, i % size))
            .toArray();
  }

  /** Returns the same as numbers, with a row for each cluster of an array. */
  public Tensor numbers(String name) {
    int[] words = words(name);
    Location location = symbols.atEnd(name).orElseThrow();
    int[] shape =
        location.size() > 1
            ? new int[] {emulator.units(location), location.size()}
            : new int[] {words.length};
    Tensor.size(shape, file);
    long[] elements =
        IntStream.of(words)
            .mapToLong(
                word ->
                    location.isFloat()
                        ? Double.doubleToRawLongBits(Float.intBitsToFloat(word))
                        : word)
            .toArray();
    return new Tensor(location.isFloat() ? Scalar.FLOAT32 : Scalar.INT32, shape, elements);
  }

  private InputException unknown(String name) {
    return mistake(
        "the listing has no stream, array or variable `" + name + "`",
        "it has " + String.join(", ", symbols.names()));
  }

  private InputException mistake(String message, @Nullable String fix) {
    return new InputException(Diagnostic.error(file, "argument", message).withFix(fix));
  }

  /** Returns the {@code instr:} line of the next instruction. */
  @Override
  public Optional<Span> next() {
    return emulator.next().map(Instruction::span);
  }

  @Override
  public long run(long steps) {
    return emulator.run(steps);
  }

  @Override
  public Imagine fork() {
    return new Imagine(emulator.fork(), symbols);
  }

  @Override
  public long footprint() {
    return emulator.footprint();
  }

  @Override
  public Optional<Write> trace(Cell cell) {
    return emulator.trace(cell);
  }

  /** Lists the {@link State}. Units are clusters. */
  @Override
  public List<Space> spaces() {
    List<Space> all = new ArrayList<>();
    emulator
        .state()
        .all()
        .forEach(
            (name, location) ->
                all.add(
                    new Space(
                        name, emulator.units(location), emulator.size(location), Integer.SIZE)));
    return all;
  }

  @Override
  public long read(String space, int unit, int address) {
    Location location = emulator.state().all().get(space);
    if (location == null) {
      throw new IllegalArgumentException("there is no space " + space);
    }
    return Integer.toUnsignedLong(
        emulator.read(
            location,
            Objects.checkIndex(unit, emulator.units(location)),
            Objects.checkIndex(address, emulator.size(location))));
  }
}
