package dev.lockstep.targets.mncore2.stream;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.compiler.run.Faults;
import dev.lockstep.compiler.run.Grid;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Progress;
import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.targets.HostMemory;
import dev.lockstep.targets.Particulars;
import dev.lockstep.targets.mncore2.effect.Effects;
import dev.lockstep.targets.mncore2.effect.Indices;
import dev.lockstep.targets.mncore2.select.MnCore2Arithmetic;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The host's side of a launch. It copies between arrays and DRAM, and computes only addresses. */
final class Batches {

  private final Streams streams;
  private final long items;
  private final HostMemory arrays;

  private final Indices indices;
  private final Map<Value, long[]> results = new HashMap<>();

  Batches(Streams streams, Grid grid, HostMemory arrays) {
    this.streams = streams;
    this.arrays = arrays;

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

  /** Tells whether only the data can say if a load out of bounds is made. */
  static boolean needsToWatchReads(Streams streams, Particulars launch) {
    List<Access> doubtful =
        streams.gathered().stream()
            .filter(read -> streams.effects.isData(read.guard()))
            .map(Effects.Read::place)
            .toList();
    Indices indices = new Indices(launch.grid(), doubtful.stream().map(Access::offset).toList());
    for (long item = 0; !doubtful.isEmpty() && item < launch.grid().items(); item++) {
      indices.moveTo(item);
      for (Access place : doubtful) {
        if (!place.isInside(indices.of(place.offset()), launch.bytes(place.memory()))) {
          return true;
        }
      }
    }
    return false;
  }

  /** Runs the program for each batch. */
  void run(Host host) {
    loadTables(host);
    try (Progress progress = Progress.of("running")) {
      for (long first = 0; first < items; first += streams.batch()) {
        progress.at((double) first, (double) items);
        int count = (int) Math.min(streams.batch(), items - first);
        gather(host, first, count);
        host.run(streams.program());
        for (int i = 0; i < streams.outputs.size(); i++) {
          results.put(streams.outputs.get(i), download(host, streams.inputs.size() + i, count));
        }
        scatter(first, count);
      }
    }
  }

  private void loadTables(Host host) {
    long[] words = new long[streams.tableEnd()];
    for (Streams.Table table : streams.tables) {
      for (int i = 0; i < table.entries(); i++) {
        words[table.first() + i] =
            MnCore2Arithmetic.inAllLanes(
                table.place().cell().type(), arrays.read(table.place(), i));
      }
    }
    for (int group = 0; words.length > 0 && group < Chip.GROUPS; group++) {
      host.write(group, Streams.TABLES, words);
    }
  }

  private void gather(Host host, long first, int count) {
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
                : arrays.read(read.place(), indices.of(read.place().offset()));
        words[i][item / lanes] |=
            lanes == 1
                ? MnCore2Arithmetic.inAllLanes(input.type(), value)
                : (value & 0xffff_ffffL) << shift(item);
      }
    }
    for (int i = 0; i < words.length; i++) {
      for (int at = 0; at < words[i].length; at += Streams.BLOCK) {
        int end = Math.min(words[i].length, at + Streams.BLOCK);
        host.write(group(at), address(i, at), Arrays.copyOfRange(words[i], at, end));
      }
    }
  }

  private static int shift(int item) {
    return item % 2 == 0 ? Integer.SIZE : 0;
  }

  private static int group(int word) {
    return word / Streams.BLOCK % Chip.GROUPS;
  }

  private int address(int stream, int word) {
    int block = word / Streams.BLOCK;
    return streams.address(stream, block / Chip.L2BS, block % Chip.L2BS / Chip.GROUPS)
        + word % Streams.BLOCK;
  }

  private long[] download(Host host, int stream, int count) {
    long[] words = new long[Math.ceilDiv(count, streams.lanes)];
    for (int at = 0; at < words.length; at += Streams.BLOCK) {
      long[] block =
          host.read(group(at), address(stream, at), Math.min(Streams.BLOCK, words.length - at));
      System.arraycopy(block, 0, words, at, block.length);
    }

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
    List<Effects.Read> gathered = streams.gathered();
    for (int item = 0; item < count; item++) {
      indices.moveTo(first + item);
      for (Node.Check check : streams.checks) {
        if (value(check.holds(), item) == 0) {
          throw Faults.at(check.span(), check.message(), indices.describe());
        }
      }
      for (Effects.Read read : gathered) {
        if (!arrays.isInside(read.place(), indices.of(read.place().offset()))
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
    if (!arrays.isInside(place, index)) {
      throw outOfBounds(place);
    }
    arrays.write(place, index, value);
  }

  private InputException outOfBounds(Access place) {
    return arrays.outOfBounds(place, indices.of(place.offset()), indices.describe());
  }
}
