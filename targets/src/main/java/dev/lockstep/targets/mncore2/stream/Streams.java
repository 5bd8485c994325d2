package dev.lockstep.targets.mncore2.stream;

import static dev.lockstep.mncore2.isa.Memory.LM0;
import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Builder;
import dev.lockstep.compiler.ir.Dependencies;
import dev.lockstep.compiler.ir.Memory;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.compiler.run.Faults;
import dev.lockstep.compiler.run.Grid;
import dev.lockstep.compiler.schedule.Budget;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Span;
import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.targets.HostMemory;
import dev.lockstep.targets.mncore2.effect.Decisions;
import dev.lockstep.targets.mncore2.effect.Effects;
import dev.lockstep.targets.mncore2.pack.Packed;
import dev.lockstep.targets.mncore2.pack.Packer;
import dev.lockstep.targets.mncore2.select.Choices;
import dev.lockstep.targets.mncore2.select.Formula;
import dev.lockstep.targets.mncore2.select.Selection;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a kernel runs on one batch of work-items. The host lays each value that is read at an address
 * it knows into DRAM as a stream, with one lane for each work-item. The program spreads the streams
 * over all PEs, computes, and collects a stream for each value that is stored.
 */
final class Streams implements Plan {
  /** The long words that an L2B takes in one group of four cycles. */
  static final int BLOCK = Chip.PES_PER_L2B * Chip.CYCLES;

  /** Where the tables begin in the DRAM of every group. */
  static final int TABLES = 1 << 26;

  /** The long words of LM0 that tables may take. */
  static final int MOST_ENTRIES = 1536;

  private static final int MOST_GROUPS = 4;

  /** Groups are interleaved to fill idle units, which long code has little need of. */
  private static final int INSTRUCTIONS_WORTH_INTERLEAVING = 400;

  /** The words of local memory that a stream takes for one group. */
  static final int GROUP_WORDS = 2 * Chip.CYCLES;

  /** The first entries of an array that is read at an index from the data. Every PE has a copy. */
  record Table(Access place, int first, int entries) {}

  final Effects effects;
  final List<Effects.Write> writes = new ArrayList<>();
  final List<Node.Check> checks;
  final List<Table> tables = new ArrayList<>();

  /** The values that go in and come out, in the order of their streams. */
  final List<Value> inputs = new ArrayList<>();

  final List<Value> outputs;
  final Map<Value, Effects.Read> reads = new HashMap<>();
  final int lanes;
  final int groups;
  private final Packed program;

  final Span origin;
  private final Map<Value, Table> tableOf = new HashMap<>();
  final List<String> tableOperands = new ArrayList<>();

  /**
   * Plans and packs.
   *
   * @param sizes gives the bytes of a memory
   * @param watchesReads whether the conditions of loads come out too, for telling if one that is
   *     out of bounds was made
   */
  Streams(
      Effects effects,
      long items,
      ToLongFunction<Memory> sizes,
      boolean watchesReads,
      Budget budget) {
    this.effects = effects;
    origin = effects.out().origin();
    effects.reads().forEach(read -> reads.put(read.value(), read));
    checks = new ArrayList<>(effects.checks());
    Decisions decisions = new Decisions(effects);
    Set<Value> wanted = new LinkedHashSet<>();
    for (Effects.Write write : effects.writes()) {
      writes.add(
          new Effects.Write(decisions.shortened(write.value()), write.place(), write.guard()));
      wanted.add(writes.getLast().value());
    }
    effects.reads().stream().filter(this::isIndexed).forEach(read -> addTable(read, sizes));
    Stream.of(
            writes.stream().map(Effects.Write::guard),
            checks.stream().map(Node.Check::holds),
            effects.reads().stream().filter(_ -> watchesReads).map(Effects.Read::guard))
        .flatMap(conditions -> conditions)
        .filter(effects::isData)
        .forEach(wanted::add);
    outputs = List.copyOf(wanted);
    Formula formula = formula();
    lanes = formula.isWide() ? 1 : 2;
    Choices choices = new Choices();
    Selection selection = requireNonNull(Selection.of(formula, choices));
    int room = (LM0.size() - 2 * tableEnd()) / GROUP_WORDS;
    int streams = Math.max(1, Math.max(inputs.size(), outputs.size()));
    if (streams > room) {
      throw tooLarge(
          inputs.size() > room ? inputs.get(room).span() : writes.getLast().place().span(),
          "a work-item reads or writes "
              + streams
              + " values, and local memory has room for "
              + room);
    }
    int most =
        Math.min(room / streams, INSTRUCTIONS_WORTH_INTERLEAVING / Math.max(1, selection.size()));
    groups =
        Math.clamp(
            Math.ceilDiv(items, (long) lanes * BLOCK * Chip.L2BS),
            1,
            Math.clamp(most, 1, MOST_GROUPS));
    program = Packer.pack(new StreamWriter(this).write(selection, choices), false, budget);
  }

  Packed program() {
    return program;
  }

  @Override
  public void run(Grid grid, HostMemory arrays, Host host) {
    new Batches(this, grid, arrays).run(host);
  }

  /** Returns the loads that the host makes for the chip. */
  List<Effects.Read> gathered() {
    return inputs.stream().map(reads::get).filter(Objects::nonNull).toList();
  }

  /** Returns how many work-items one run of the program takes. */
  int batch() {
    return groups * Chip.L2BS * BLOCK * lanes;
  }

  /** Returns where a stream's block for one L2B of each group lies in DRAM. */
  int address(int stream, int group, int l2b) {
    return ((stream * groups + group) * Chip.L2BS_PER_GROUP + l2b) * BLOCK;
  }

  int tableEnd() {
    return tables.isEmpty() ? 0 : tables.getLast().first() + tables.getLast().entries();
  }

  private static InputException tooLarge(Span span, String reason) {
    return new InputException(Diagnostic.error(span, "too-large", reason));
  }

  private boolean isIndexed(Effects.Read read) {
    return effects.isData(read.place().offset());
  }

  private @Nullable Table table(Access place, long entries) {
    return tables.stream()
        .filter(
            table ->
                table.entries() >= entries
                    && table.place().isSameAs(place.at(place.memory(), table.place().offset())))
        .findFirst()
        .orElse(null);
  }

  private void addTable(Effects.Read read, ToLongFunction<Memory> sizes) {
    Access place = read.place();
    long entries =
        Math.clamp(
            place.offset().range().high() + 1, 0, place.places(sizes.applyAsLong(place.memory())));
    Builder out = effects.out();
    Value inside = out.apply(Op.ULT, place.offset(), entries);
    checks.add(
        new Node.Check(
            out.apply(Op.OR, out.apply(Op.NOT, read.guard()), inside),
            Faults.outside(place),
            place.span()));
    Table table = table(place, entries);
    if (table == null) {
      if (tableEnd() + entries > MOST_ENTRIES) {
        throw new InputException(
            Diagnostic.error(
                    place.span(),
                    "too-large",
                    "an array that is read at an index from the data is copied to the local memory"
                        + " of every PE, and the %s elements of '%s' do not fit in the %s that are left"
                            .formatted(entries, place.memory().name(), MOST_ENTRIES - tableEnd()))
                .withFix("bound the index with __builtin_assume, if it can reach only a part"));
      }
      table = new Table(place, tableEnd(), (int) entries);
      tables.add(table);
    }
    tableOf.put(read.value(), table);
  }

  private Formula formula() {
    Formula.Storage storage = Formula.Storage.LONG_WORD;
    List<Formula.Source> indexed = new ArrayList<>();
    Function<Value, List<Value>> operands =
        value ->
            tableOf.containsKey(value)
                ? List.of(requireNonNull(reads.get(value)).place().offset())
                : value.inputs();
    for (Value value : Dependencies.of(outputs, operands)) {
      Table table = tableOf.get(value);
      if (table != null) {
        Value words = effects.out().apply(Op.MUL, operands.apply(value).getFirst(), 2);
        indexed.add(new Formula.Source(value, storage, words));
        tableOperands.add("$lmt" + 2 * table.first());
      } else if (value.inputs().isEmpty() && !value.isConstant()) {
        inputs.add(value);
      }
    }
    return new Formula(
        Stream.concat(
                inputs.stream().map(value -> new Formula.Source(value, storage, null)),
                indexed.stream())
            .toList(),
        outputs.stream()
            .map(value -> new Formula.Result(value, storage, Formula.SAME_BITS))
            .toList(),
        effects.known());
  }
}
