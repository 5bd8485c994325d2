package dev.lockstep.targets.mncore2.stream;

import static dev.lockstep.mncore2.isa.Memory.L2BM;
import static dev.lockstep.mncore2.isa.Memory.LM0;
import static dev.lockstep.mncore2.isa.Memory.LM1;
import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Builder;
import dev.lockstep.compiler.ir.Dependencies;
import dev.lockstep.compiler.ir.Memory;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.compiler.run.Grid;
import dev.lockstep.compiler.schedule.Budget;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Span;
import dev.lockstep.core.Traceable;
import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.targets.mncore2.effect.Decisions;
import dev.lockstep.targets.mncore2.effect.Effects;
import dev.lockstep.targets.mncore2.pack.Code;
import dev.lockstep.targets.mncore2.pack.Packed;
import dev.lockstep.targets.mncore2.pack.Packer;
import dev.lockstep.targets.mncore2.select.Choices;
import dev.lockstep.targets.mncore2.select.Formula;
import dev.lockstep.targets.mncore2.select.Selection;
import dev.lockstep.targets.mncore2.select.Selector;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The program that runs a kernel on one batch of work-items. The host lays each value that is read
 * at an address it knows into DRAM as a stream, with one lane for each work-item. The program
 * spreads the streams over all PEs, computes, and collects a stream for each value that is stored.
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

  private static final int GROUP_WORDS = 2 * Chip.CYCLES;
  private static final int L1_BLOCK = BLOCK / Chip.L1BS_PER_L2B;

  /** The long words that one step takes from L2BM, to distribute or to broadcast. */
  private static final int DISTRIBUTED = 256;

  private static final int BROADCAST = 64;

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

  private final Span origin;
  private final Map<Value, Table> tableOf = new HashMap<>();
  private final List<String> tableOperands = new ArrayList<>();
  private final Code code = new Code();
  private int transfers;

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
    write(selection, new Selector(code, effects.known(), choices, false));
    program = Packer.pack(code, false, budget);
  }

  @Override
  public Packed program() {
    return program;
  }

  @Override
  public long run(
      Grid grid, Function<Memory, MemorySegment> arrays, Dram dram, Consumer<Traceable> listener) {
    return new Batches(this, grid, arrays).run(dram, listener) * program.lines();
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
    long held =
        Math.floorDiv(sizes.applyAsLong(place.memory()) - place.cell().bytes(), place.unit()) + 1;
    long entries = Math.clamp(place.offset().range().high() + 1, 0, Math.max(0, held));
    Builder out = effects.out();
    Value inside = out.apply(Op.ULT, place.offset(), entries);
    checks.add(
        new Node.Check(
            out.apply(Op.OR, out.apply(Op.NOT, read.guard()), inside),
            "accesses '" + place.memory().name() + "' outside its bounds",
            place.span()));
    Table table = table(place, entries);
    if (table == null) {
      if (tableEnd() + entries > MOST_ENTRIES) {
        throw new InputException(
            Diagnostic.error(
                    place.span(),
                    "too-large",
                    "an array that is read at an index from the data is copied to the local memory"
                        + " of every PE, and the %d elements of '%s' do not fit in the %d that are left"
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

  private void write(Selection selection, Selector selector) {
    int first = 2 * padded(tableEnd(), Chip.CYCLES);
    code.scratch(LM0, first + groups * inputs.size() * GROUP_WORDS, LM0.size());
    code.scratch(LM1, groups * outputs.size() * GROUP_WORDS, LM1.size());
    loadTables();
    for (int group = 0; group < groups; group++) {
      List<String> operands = new ArrayList<>();
      for (int i = 0; i < inputs.size(); i++) {
        operands.add("$lm" + (first + (group * inputs.size() + i) * GROUP_WORDS) + "v");
        code.at(inputs.get(i).span());
        load(i, group, operands.getLast());
      }
      operands.addAll(tableOperands);
      List<String> destinations = new ArrayList<>();
      for (int i = 0; i < outputs.size(); i++) {
        destinations.add("$ln" + (group * outputs.size() + i) * GROUP_WORDS + "v");
      }
      selector.emit(selection, operands, destinations);
      for (int i = 0; i < outputs.size(); i++) {
        code.at(outputs.get(i).isLeaf() ? origin : outputs.get(i).span());
        store(inputs.size() + i, group, destinations.get(i));
      }
    }
  }

  private static int padded(int count, int multiple) {
    return Math.ceilDiv(count, multiple) * multiple;
  }

  private void loadTables() {
    int size = padded(tableEnd(), BROADCAST);
    code.at(tables.isEmpty() ? origin : tables.getFirst().place().span());
    for (int l2b = 0; size > 0 && l2b < Chip.L2BS_PER_GROUP; l2b++) {
      code.add("mvp/n%d $d%d $lc0@.%d".formatted(size, TABLES, l2b));
    }
    for (int at = 0; at < size; at += BROADCAST) {
      code.add("l2bmb $lc%d $lb%d".formatted(at, at));
    }
    for (int at = 0; at < tableEnd(); at += Chip.CYCLES) {
      code.add("l1bmp $lb%d $lm%dv".formatted(at, 2 * at));
    }
    transfers = Math.ceilDiv(size, L1_BLOCK);
  }

  /** Transfers take turns at the buffers, so that the packer can overlap them. */
  private int nextBuffer() {
    return transfers++ % (L2BM.size() / BLOCK);
  }

  private void load(int stream, int group, String to) {
    int buffer = nextBuffer();
    for (int l2b = 0; l2b < Chip.L2BS_PER_GROUP; l2b++) {
      code.add(
          "mvp/n%d $d%d $lc%d@.%d"
              .formatted(BLOCK, address(stream, group, l2b), buffer * BLOCK, l2b));
    }
    for (int at = buffer * BLOCK; at < (buffer + 1) * BLOCK; at += DISTRIBUTED) {
      code.add("l2bmd $lc" + at + " $lb" + at / Chip.L1BS_PER_L2B);
    }
    code.add("l1bmd $lb" + buffer * L1_BLOCK + " " + to);
  }

  private void store(int stream, int group, String from) {
    int buffer = nextBuffer();
    code.add("l1bmd " + from + " $lb" + buffer * L1_BLOCK);
    for (int at = buffer * BLOCK; at < (buffer + 1) * BLOCK; at += DISTRIBUTED) {
      code.add("l2bmd $lb" + at / Chip.L1BS_PER_L2B + " $lc" + at);
    }
    for (int l2b = 0; l2b < Chip.L2BS_PER_GROUP; l2b++) {
      code.add(
          "mvp/n%d $lc%d@.%d $d%d"
              .formatted(BLOCK, buffer * BLOCK, l2b, address(stream, group, l2b)));
    }
  }
}
