package dev.lockstep.targets.vc4;

import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.AtomicOp;
import dev.lockstep.compiler.ir.Builder;
import dev.lockstep.compiler.ir.Cell;
import dev.lockstep.compiler.ir.Memory;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.core.Span;
import dev.lockstep.vc4.isa.Chip;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Builds the accesses to memory. Loads go through a texture unit, unless the kernel may have
 * written what they read. Stores wait until something needs them done, so that neighbours leave the
 * VPM in one transfer. Where lanes are masked or their addresses follow no stride, each has a
 * transfer of its own.
 *
 * <p>No value is made between a setup and its use, which leaves room for spills.
 */
final class Transfers {
  private static final int VECTOR_BYTES = Chip.LANES * Integer.BYTES;

  /** Long rows that are further apart than this would evict each other from a TMU's cache. */
  private static final int NEAR = 256;

  private final Builder out;
  private final Setting setting;
  private final Storage storage;
  private final Columns columns;
  private final Map<Memory, TreeMap<Long, Waiting>> waiting = new LinkedHashMap<>();
  private @Nullable Value nextUniform;
  private Span span;

  /** An access whose offset is its address, and the bytes from lane to lane if they are known. */
  record Reach(Access place, @Nullable Value stride, Masking.Lanes lanes) {
    Value address() {
      return place.offset();
    }

    int bytes() {
      return place.cell().bytes();
    }

    boolean hasStride(int bytes) {
      return stride != null && stride.is(bytes);
    }

    /** Tells whether its lanes are all at work, on neighbouring cells. */
    boolean isDense() {
      return hasStride(bytes()) && lanes.mask().is(1);
    }
  }

  private record Waiting(Reach reach, Value word) {}

  Transfers(Builder out, Setting setting, Storage storage, Columns columns) {
    this.out = out;
    this.setting = setting;
    this.storage = storage;
    span = out.origin();
    this.columns = columns;
  }

  static Value lane(Builder out) {
    return out.bounded(Op.LOCAL_ID, 0, 0, Chip.LANES - 1);
  }

  private void at(Reach reach) {
    span = reach.place().span();
    out.at(span);
  }

  /**
   * Loads the first of a run of neighbouring cells, or more of them. A float comes as its bits.
   *
   * @param streams whether it is one of several neighbouring words that all lanes want
   */
  List<Value> load(Reach reach, int run, boolean streams) {
    at(reach);
    Value address = reach.address();
    Value stride = reach.stride();
    List<Value> words;
    if (storage.mayBeStale(reach.place().memory())
        || (run >= Columns.LONG_ROW && stride != null && !stride.range().isWithin(-NEAR, NEAR))) {
      flush();
      at(reach);
      words = fetch(reach, columns.fitting(run));
    } else if (streams) {
      if (address != nextUniform) {
        Port.STREAM.write(out, address, span);
      }
      nextUniform = plus(address, Integer.BYTES);
      words = List.of(Port.STREAM.read(out, span));
    } else {
      Value harmless = reach.hasStride(0) ? address : Uniforms.leaf(out, Uniforms.CODE);
      words =
          List.of(Port.LOOKUP.read(out, out.select(reach.lanes().mask(), address, harmless), span));
    }
    Cell cell = reach.place().cell();
    return cell.isNarrow()
        ? List.of(
            out.wrap(
                cell, out.apply(Op.SHR, words.getFirst(), out.apply(Op.MUL, address, Byte.SIZE))))
        : words;
  }

  /** Loads by DMA the words that hold some cells. */
  private List<Value> fetch(Reach reach, int count) {
    boolean isNarrow = reach.place().cell().isNarrow();
    Value address = out.apply(Op.AND, reach.address(), isNarrow ? -Integer.BYTES : -1);
    Columns.Area area = columns.area(out, count);
    Value place = VpmSetup.loadPlace(out, area.first());
    int oneRow = VpmSetup.loadRows(count) + VpmSetup.LOAD_ONE_ROW;
    Value stride = reach.stride() == null ? word(-1) : reach.stride();
    Value mask = reach.lanes().mask();
    Port.DMA_STORE.read(out, span);
    if (stride.is(0) && count == 1) {
      dmaLoad(address, plus(place, oneRow));
      return List.of(Port.FIRST.read(out, readColumns(area, 1).getFirst(), span));
    }
    Value regular =
        and(
            out.apply(Op.ULT, stride, VpmSetup.PITCH_LIMIT),
            out.apply(Op.EQ, out.apply(Op.AND, stride, isNarrow ? Integer.BYTES - 1 : 0), 0));
    Value[] setups =
        (stride.is(Integer.BYTES) && count == 1)
            ? new Value[] {plus(place, VpmSetup.LOAD_COLUMN)}
            : new Value[] {
              plus(stride, VpmSetup.LOAD_PITCH), plus(place, VpmSetup.loadRows(count))
            };
    take(area);
    either(
        and(and(regular, out.apply(Op.EQ, reach.lanes().count(), Chip.LANES)), mask),
        () -> dmaLoad(address, setups),
        () ->
            eachLane(
                address,
                mask,
                (one, row) -> dmaLoad(one, inRow(place, row, VpmSetup.LOAD_NEXT_ROW, oneRow))));
    List<Value> words = readColumns(area, count);
    giveBack(area);
    return words;
  }

  private void take(Columns.Area area) {
    if (area.isShared()) {
      Port.MUTEX.read(out, span);
    }
  }

  private void giveBack(Columns.Area area) {
    if (area.isShared()) {
      Port.DMA_STORE.read(out, span);
      Port.MUTEX.write(out, word(0), span);
    }
  }

  private Value inRow(Value place, Value row, int nextRow, int setup) {
    return plus(out.apply(Op.ADD, place, out.apply(Op.MUL, row, nextRow)), setup);
  }

  private void dmaLoad(Value address, Value... setups) {
    for (Value setup : setups) {
      Port.READ_SETUP.write(out, setup, span);
    }
    Port.DMA_LOAD.write(out, address, span);
    Port.DMA_LOAD.read(out, span);
  }

  private void dmaStore(Value address, Value... setups) {
    for (Value setup : setups) {
      Port.WRITE_SETUP.write(out, setup, span);
    }
    Port.DMA_STORE.write(out, address, span);
  }

  private List<Value> readColumns(Columns.Area area, int count) {
    Port.READ_SETUP.write(out, plus(area.first(), VpmSetup.read(count)), span);
    return Stream.generate(() -> Port.VPM.read(out, span)).limit(count).toList();
  }

  private void writeColumns(Value setup, List<Value> words) {
    Port.DMA_STORE.read(out, span);
    Port.WRITE_SETUP.write(out, setup, span);
    words.forEach(word -> Port.VPM.write(out, word, span));
  }

  void store(Reach reach, Value word) {
    Memory memory = reach.place().memory();
    TreeMap<Long, Waiting> others = waiting.get(memory);
    if (others != null) {
      Reach other = others.firstEntry().getValue().reach();
      if (other.address().withoutAddend() != reach.address().withoutAddend()
          || other.bytes() != reach.bytes()
          || others.size() == Chip.LANES) {
        send(others);
      }
    }
    waiting
        .computeIfAbsent(memory, _ -> new TreeMap<>())
        .put(reach.address().addend(), new Waiting(reach, word));
    if (reach.place().isVolatile()) {
      flush();
    }
  }

  /** Ends a straight piece of code. */
  void flush() {
    waiting.values().forEach(this::send);
    waiting.clear();
    nextUniform = null;
  }

  /** Sends stores whose addresses differ by constants, in runs of as many as the VPM holds. */
  private void send(NavigableMap<Long, Waiting> stores) {
    while (!stores.isEmpty()) {
      long start = stores.firstKey();
      Reach reach = stores.firstEntry().getValue().reach();
      int step = reach.isDense() ? VECTOR_BYTES : Integer.BYTES;
      int length = 1;
      while (reach.bytes() == Integer.BYTES && stores.containsKey(start + (long) length * step)) {
        length++;
      }
      length = reach.isDense() ? Math.min(length, columns.own()) : columns.fitting(length);
      List<Value> words = new ArrayList<>();
      for (long i = 0; i < length; i++) {
        words.add(requireNonNull(stores.remove(start + i * step)).word());
      }
      at(reach);
      if (reach.isDense()) {
        sendVectors(reach, words);
      } else {
        sendRows(reach, words);
      }
    }
  }

  /** Each column is a row of memory. */
  private void sendVectors(Reach reach, List<Value> words) {
    Value count = reach.lanes().count();
    Value column = columns.area(out, words.size()).first();
    Value setup = columnSetup(reach, column, words.size());
    Value gap =
        out.apply(
            Op.SUB,
            word(VpmSetup.STORE_GAP + VECTOR_BYTES),
            out.apply(Op.MUL, count, Integer.BYTES));
    writeColumns(VpmSetup.packedWrite(out, column, reach.bytes()), words);
    dmaStore(reach.address(), words.size() == 1 ? new Value[] {setup} : new Value[] {gap, setup});
  }

  private Value columnSetup(Reach reach, Value column, int count) {
    int shape = VpmSetup.STORE + count * VpmSetup.STORE_COUNT + VpmSetup.width(reach.bytes());
    return inRow(
        VpmSetup.storePlace(out, column), reach.lanes().count(), VpmSetup.STORE_LENGTH, shape);
  }

  /** Each lane's words are a row of memory. */
  private void sendRows(Reach reach, List<Value> words) {
    Columns.Area area = columns.area(out, words.size());
    Value place = VpmSetup.storePlace(out, area.first());
    Value count = reach.lanes().count();
    int shape =
        VpmSetup.STORE_ROWS + words.size() * VpmSetup.STORE_LENGTH + VpmSetup.width(reach.bytes());
    Value stride = reach.stride() == null ? word(0) : reach.stride();
    Value gap = plus(stride, -words.size() * reach.bytes());
    Value mask = reach.lanes().mask();
    take(area);
    writeColumns(plus(area.first(), VpmSetup.WRITE), words);
    either(
        and(out.apply(Op.ULT, gap, VpmSetup.GAP_LIMIT), mask),
        () -> {
          if (gap.is(0) && stride.is(Integer.BYTES)) {
            dmaStore(reach.address(), columnSetup(reach, area.first(), 1));
          } else {
            Value setup = inRow(place, count, VpmSetup.STORE_COUNT, shape);
            dmaStore(reach.address(), plus(gap, VpmSetup.STORE_GAP), setup);
          }
        },
        () ->
            eachLane(
                reach.address(),
                and(mask, out.apply(Op.LT, lane(out), count)),
                (one, row) -> {
                  Value setup =
                      inRow(place, row, VpmSetup.STORE_NEXT_ROW, shape + VpmSetup.STORE_COUNT);
                  Port.DMA_STORE.read(out, span);
                  dmaStore(one, setup);
                }));
    giveBack(area);
  }

  /** Takes the fast way if a condition holds in all lanes. */
  private void either(Value condition, Runnable fast, Runnable slow) {
    if (condition.is(0)) {
      storage.scattered().add(span);
    }
    out.branch(
        Port.SELDOM.test(out, out.apply(Op.NOT, condition), span),
        () -> yieldNothing(slow),
        () -> yieldNothing(fast));
  }

  private static List<Value> yieldNothing(Runnable body) {
    body.run();
    return List.of();
  }

  /** Builds a loop that hands each address under a mask, and its lane's number, to a body. */
  private void eachLane(Value addresses, Value mask, BiConsumer<Value, Value> body) {
    out.loop(
        List.of(out.select(mask, addresses, word(0)), word(0)),
        0,
        span,
        carried -> {
          Value left = carried.getFirst();
          Value row = carried.getLast();
          Value one = Port.FIRST.read(out, left, span);
          out.when(out.apply(Op.NE, one, 0), () -> body.accept(one, row));
          Value others = out.select(out.apply(Op.EQ, lane(out), 0), word(0), left);
          Value more = Port.ANY.test(out, out.apply(Op.NE, others, 0), span);
          List<Value> next = List.of(Port.NEXT.read(out, others, span), plus(row, 1));
          return new Builder.Turn(more, next, List.of());
        });
  }

  /** Under the mutex, each lane loads its word into one column, and stores it from the next. */
  Value atomic(Reach reach, AtomicOp op, Value operand, Value expected) {
    flush();
    at(reach);
    Columns.Area area = columns.area(out, 2);
    Value column = area.first();
    int oneWord = VpmSetup.loadRows(1) + VpmSetup.LOAD_ONE_ROW;
    Value from = VpmSetup.loadPlace(out, column);
    Value to = plus(VpmSetup.storePlace(out, column), VpmSetup.STORE_NEXT_COLUMN);
    int shape = VpmSetup.STORE_ROWS + VpmSetup.STORE_COUNT + VpmSetup.STORE_LENGTH;
    Port.DMA_STORE.read(out, span);
    Port.MUTEX.read(out, span);
    eachLane(
        reach.address(),
        reach.lanes().mask(),
        (one, row) -> {
          dmaLoad(one, inRow(from, row, VpmSetup.LOAD_NEXT_ROW, oneWord));
          Value changed = changed(op, readColumns(area, 1).getFirst(), operand, expected);
          writeColumns(plus(column, VpmSetup.WRITE + 1), List.of(changed));
          dmaStore(one, inRow(to, row, VpmSetup.STORE_NEXT_ROW, shape));
          Port.DMA_STORE.read(out, span);
        });
    Port.MUTEX.write(out, word(0), span);
    return readColumns(area, 1).getFirst();
  }

  private Value changed(AtomicOp op, Value old, Value operand, Value expected) {
    return switch (op) {
      case UMIN -> out.select(out.apply(Op.ULT, old, operand), old, operand);
      case UMAX -> out.select(out.apply(Op.ULT, old, operand), operand, old);
      case EXCHANGE -> operand;
      case COMPARE_EXCHANGE -> out.select(out.apply(Op.EQ, old, expected), operand, old);
      default -> out.apply(Op.valueOf(op.name()), old, operand);
    };
  }

  /** The lanes of one QPU are in step already, and its loads wait for its stores. */
  void barrier(Span at) {
    flush();
    if (setting.teamSize() > 1) {
      Value qpu = Uniforms.leaf(out, Uniforms.QPU);
      Value table = plus(Uniforms.leaf(out, Uniforms.CODE), storage.barriersAt());
      Value offset = out.apply(Op.MUL, qpu, Listing.barrierBytes(setting));
      Port.DMA_STORE.read(out, at);
      Port.CALL.write(out, out.apply(Op.ADD, table, offset), at);
    }
  }

  private Value and(Value x, Value y) {
    return out.apply(Op.AND, x, y);
  }

  private Value plus(Value x, int constant) {
    return out.apply(Op.ADD, x, constant);
  }

  private Value word(int bits) {
    return out.constant(Type.I32, bits);
  }
}
