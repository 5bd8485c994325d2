package dev.lockstep.targets.mncore2.stream;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Memory;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.compiler.run.Faults;
import dev.lockstep.compiler.run.Grid;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Traceable;
import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.targets.mncore2.effect.Effects;
import dev.lockstep.targets.mncore2.effect.Indices;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;

/** The host's side of a launch. It copies between arrays and DRAM, and computes only addresses. */
final class Batches {

  private final Streams streams;
  private final long items;
  private final Function<Memory, MemorySegment> memories;

  private final Indices indices;
  private final Map<Value, long[]> results = new HashMap<>();

  Batches(Streams streams, Grid grid, Function<Memory, MemorySegment> memories) {
    this.streams = streams;
    this.memories = memories;

    items = grid.items();
    List<Value> wanted = new ArrayList<>(streams.inputs);
    streams
        .reads
        .values()
        .forEach(read -> wanted.addAll(List.of(read.place().offset(), read.guard())));
    streams.writes.forEach(write -> wanted.addAll(List.of(write.place().offset(), write.guard())));
    streams.checks.forEach(check -> wanted.add(check.holds()));
    wanted.removeIf(streams.effects::isData);
    indices = new Indices(grid, wanted);
  }

  private boolean isInside(Access place, long index) {
    return index >= 0
        && index * place.unit() + place.cell().bytes() <= memories.apply(place.memory()).byteSize();
  }

  /** Tells whether only the data can say if a load out of bounds is made. */
  boolean needsToWatchReads() {
    List<Effects.Read> doubtful =
        streams.inputs.stream()
            .map(streams.reads::get)
            .filter(read -> read != null && streams.effects.isData(read.guard()))
            .toList();
    for (long item = 0; !doubtful.isEmpty() && item < items; item++) {
      indices.moveTo(item);
      if (!doubtful.stream()
          .allMatch(read -> isInside(read.place(), indices.of(read.place().offset())))) {
        return true;
      }
    }
    return false;
  }

  /** Runs the program for each batch, and returns how often that was. */
  long run(Dram dram, Consumer<Traceable> listener) {
    loadTables(dram);
    for (long first = 0; first < items; first += streams.batch()) {
      int count = (int) Math.min(streams.batch(), items - first);
      gather(dram, first, count);
      dram.run(streams.program(), listener);
      for (int i = 0; i < streams.outputs.size(); i++) {
        results.put(streams.outputs.get(i), download(dram, streams.inputs.size() + i, count));
      }
      scatter(first, count);
    }
    return Math.ceilDiv(items, streams.batch());
  }

  private long element(Access place, long index) {
    return isInside(place, index)
        ? place.cell().read(memories.apply(place.memory()), index * place.unit())
        : 0;
  }

  private static long filling(Type type, long value) {
    return type.bits() == Long.SIZE ? value : (value << Integer.SIZE) | (value & 0xffff_ffffL);
  }

  private void loadTables(Dram dram) {
    long[] words = new long[streams.tableEnd()];
    for (Streams.Table table : streams.tables) {
      for (int i = 0; i < table.entries(); i++) {
        words[table.first() + i] = filling(table.place().cell().type(), element(table.place(), i));
      }
    }
    for (int group = 0; words.length > 0 && group < Chip.GROUPS; group++) {
      dram.write(group, Streams.TABLES, words);
    }
  }

  private void gather(Dram dram, long first, int count) {
    int lanes = streams.lanes;
    long[][] words = new long[streams.inputs.size()][Math.ceilDiv(count, lanes)];
    for (int item = 0; item < count; item++) {
      indices.moveTo(first + item);
      for (int i = 0; i < words.length; i++) {
        Value input = streams.inputs.get(i);
        Effects.Read read = streams.reads.get(input);
        long value =
            read == null
                ? indices.of(input)
                : element(read.place(), indices.of(read.place().offset()));
        words[i][item / lanes] |=
            lanes == 1 ? filling(input.type(), value) : (value & 0xffff_ffffL) << shift(item);
      }
    }
    for (int i = 0; i < words.length; i++) {
      for (int at = 0; at < words[i].length; at += Streams.BLOCK) {
        int end = Math.min(words[i].length, at + Streams.BLOCK);
        dram.write(
            at / Streams.BLOCK % Chip.GROUPS,
            address(i, at),
            Arrays.copyOfRange(words[i], at, end));
      }
    }
  }

  private static int shift(int item) {
    return item % 2 == 0 ? Integer.SIZE : 0;
  }

  private int address(int stream, int word) {
    int block = word / Streams.BLOCK;
    return streams.address(stream, block / Chip.L2BS, block % Chip.L2BS / Chip.GROUPS)
        + word % Streams.BLOCK;
  }

  private long[] download(Dram dram, int stream, int count) {
    long[] words = new long[Math.ceilDiv(count, streams.lanes)];
    Arrays.setAll(words, at -> dram.read(at / Streams.BLOCK % Chip.GROUPS, address(stream, at)));

    return words;
  }

  /** Returns a value that came from the chip, or else one that depends on no data. */
  private long value(Value value, int item) {
    long[] words = results.get(value);
    if (words == null) {
      return indices.of(value);
    }
    return value.type().wrap(streams.lanes == 1 ? words[item] : words[item / 2] >> shift(item));
  }

  private void scatter(long first, int count) {
    List<Effects.Read> gathered =
        streams.inputs.stream().map(streams.reads::get).filter(Objects::nonNull).toList();
    for (int item = 0; item < count; item++) {
      indices.moveTo(first + item);
      for (Node.Check check : streams.checks) {
        if (value(check.holds(), item) == 0) {
          throw Faults.at(check.span(), check.message(), indices.describe());
        }
      }
      for (Effects.Read read : gathered) {
        if (!isInside(read.place(), indices.of(read.place().offset()))
            && value(read.guard(), item) != 0) {
          throw outOfBounds(read.place());
        }
      }
      for (Effects.Write write : streams.writes) {
        if (value(write.guard(), item) != 0) {
          store(write.place(), value(write.value(), item));
        }
      }
    }
  }

  private void store(Access place, long value) {
    long index = indices.of(place.offset());
    if (!isInside(place, index)) {
      throw outOfBounds(place);
    }
    place.cell().write(memories.apply(place.memory()), index * place.unit(), value);
  }

  private InputException outOfBounds(Access place) {
    return Faults.outOfBounds(
        place,
        place.memory(),
        indices.of(place.offset()) * place.unit(),
        memories.apply(place.memory()).byteSize(),
        indices.describe());
  }
}
