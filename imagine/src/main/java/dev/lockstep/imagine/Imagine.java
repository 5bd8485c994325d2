package dev.lockstep.imagine;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Scalar;
import dev.lockstep.core.Source;
import dev.lockstep.core.Span;
import dev.lockstep.core.Tensor;
import dev.lockstep.core.Traceable;
import dev.lockstep.imagine.asm.Decoder;
import dev.lockstep.imagine.asm.Line;
import dev.lockstep.imagine.asm.Listing;
import dev.lockstep.imagine.check.Checker;
import dev.lockstep.imagine.emu.Location;
import dev.lockstep.imagine.emu.Location.Kind;
import dev.lockstep.imagine.emu.Simulator;
import dev.lockstep.imagine.emu.Spaces;
import dev.lockstep.imagine.emu.Symbols;
import dev.lockstep.imagine.isa.Description;
import dev.lockstep.imagine.isa.Instruction;
import java.util.ArrayList;
import java.util.Comparator;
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
  private final Simulator simulator;
  private final Symbols symbols;
  private final Description machine;
  private final Span file;

  private final List<Location> bound = new ArrayList<>();

  /** Loads a listing's text into the standard machine. */
  public Imagine(String text) {
    this(Listing.of("<text>", text), Description.STANDARD);
  }

  /** Loads a listing, which must keep the hardware's rules. All state starts at zero. */
  public Imagine(Listing listing, Description machine) {
    this(new Simulator(Decoder.decode(listing, machine)));
  }

  private Imagine(Simulator simulator) {
    this(simulator, new Symbols(simulator.code()));
  }

  private Imagine(Simulator simulator, Symbols symbols) {
    this.simulator = simulator;
    this.symbols = symbols;
    machine = simulator.code().machine();
    file = Span.ofFile(simulator.code().instructions().getFirst().span().file());
  }

  /**
   * Returns all that is wrong with a listing, in the order of its lines. A line of an unknown kind
   * is a warning.
   */
  public static List<Diagnostic> check(Listing listing, Description machine) {
    List<Diagnostic> findings = new ArrayList<>(unknownLines(listing));
    try {
      findings.addAll(Checker.check(Decoder.decode(listing, machine)));
    } catch (InputException e) {
      findings.addAll(e.diagnostics());
    }
    findings.sort(Comparator.comparingInt(finding -> finding.span().line()));
    return findings;
  }

  /** Warns of the lines that are kept, but have no effect because they are not understood. */
  public static List<Diagnostic> unknownLines(Listing listing) {
    return IntStream.range(0, listing.entries().size())
        .filter(
            i ->
                listing.entries().get(i).line() instanceof Line.Other(String text)
                    && !text.isEmpty())
        .limit(Checker.MAX_FINDINGS)
        .mapToObj(
            i ->
                Diagnostic.warning(
                    listing.source().at(i + 1),
                    "unknown-line",
                    "this line is not understood, and has no effect"))
        .toList();
  }

  public static List<Diagnostic> check(Source source) {
    return check(Listing.of(source), Description.STANDARD);
  }

  /** Gives the microcode, the cycles, each unit's occupancy and the active stages. */
  public Simulator simulator() {
    return simulator;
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
        simulator.stream(location.index(), words.clone());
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
            "`%s` takes 32-bit %s, and cannot hold %s at index %d"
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
    int units = units(location);
    int each = words.length == 1 ? 1 : words.length / units;
    if (each == 0 || each > location.size() || (words.length > 1 && words.length % units != 0)) {
      throw mistake(
          "`%s` takes one word, or up to %d for each of %d, not %d"
              .formatted(name, location.size(), units, words.length),
          null);
    }
    for (int i = 0; i < units * each; i++) {
      simulator.write(location, i / each, i % each, words[i % words.length]);
    }
  }

  private int units(Location location) {
    return location.kind() == Kind.CONTROLLER ? 1 : machine.clusters();
  }

  /** Returns the words of a stream or of other state, laid out as {@link #bind} takes them. */
  public int[] words(String name) {
    Location location = symbols.atEnd(name).orElseThrow(() -> unknown(name));
    int size = location.size();
    return location.kind() == Kind.STREAM
        ? simulator.stream(location.index())
        : IntStream.range(0, units(location) * size)
            .map(i -> simulator.read(location, i / size, i % size))
            .toArray();
  }

  /** Returns the same as numbers, with a row for each cluster of an array. */
  public Tensor numbers(String name) {
    int[] words = words(name);
    Location location = symbols.atEnd(name).orElseThrow();
    int[] shape =
        location.size() > 1
            ? new int[] {units(location), location.size()}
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
    return simulator.next().map(Instruction::span);
  }

  @Override
  public boolean step() {
    return simulator.step();
  }

  @Override
  public void run() {
    run(Long.MAX_VALUE);
  }

  @Override
  public long run(long steps) {
    return simulator.run(steps);
  }

  @Override
  public Imagine fork() {
    return new Imagine(simulator.fork(), symbols);
  }

  @Override
  public long footprint() {
    return simulator.footprint();
  }

  @Override
  public Optional<Write> trace(Cell cell) {
    Optional<Write> origin = simulator.origin(cell);
    step();
    return origin;
  }

  /** Lists the {@link Spaces}. Units are clusters, and a stream grows as it is written. */
  @Override
  public List<Space> spaces() {
    List<Space> all = new ArrayList<>();
    simulator
        .spaces()
        .all()
        .forEach(
            (name, location) ->
                all.add(new Space(name, units(location), size(location), Integer.SIZE)));
    return all;
  }

  private int size(Location location) {
    return location.kind() == Kind.STREAM
        ? simulator.streamLength(location.index()) / machine.clusters()
        : location.size();
  }

  @Override
  public long read(String space, int unit, int address) {
    Location location = simulator.spaces().all().get(space);
    if (location == null) {
      throw new IllegalArgumentException("there is no space " + space);
    }
    return Integer.toUnsignedLong(
        simulator.read(
            location,
            Objects.checkIndex(unit, units(location)),
            Objects.checkIndex(address, size(location))));
  }
}
