package dev.lockstep.targets.mncore2.stream;

import static dev.lockstep.mncore2.isa.Memory.L2BM;
import static dev.lockstep.mncore2.isa.Memory.LM0;
import static dev.lockstep.mncore2.isa.Memory.LM1;

import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.targets.mncore2.pack.Code;
import dev.lockstep.targets.mncore2.select.Choices;
import dev.lockstep.targets.mncore2.select.Selection;
import dev.lockstep.targets.mncore2.select.Selector;
import java.util.ArrayList;
import java.util.List;

/**
 * Writes the code of some {@link Streams}: the transfers from DRAM to every PE, the work, and the
 * way back.
 */
final class StreamWriter {
  private static final int L1_BLOCK = Streams.BLOCK / Chip.L1BS_PER_L2B;

  /** The long words that one step takes from L2BM, to distribute or to broadcast. */
  private static final int DISTRIBUTED = 256;

  private static final int BROADCAST = 64;
  private final Streams streams;
  private final Code code = new Code();
  private int transfers;

  StreamWriter(Streams streams) {
    this.streams = streams;
  }

  Code write(Selection selection, Choices choices) {
    Selector selector = new Selector(code, choices, false);
    int first = 2 * padded(streams.tableEnd(), Chip.CYCLES);
    code.scratch(
        LM0, first + streams.groups * streams.inputs.size() * Streams.GROUP_WORDS, LM0.size());
    code.scratch(LM1, streams.groups * streams.outputs.size() * Streams.GROUP_WORDS, LM1.size());
    loadTables();
    for (int group = 0; group < streams.groups; group++) {
      List<String> operands = new ArrayList<>();
      for (int i = 0; i < streams.inputs.size(); i++) {
        operands.add(
            "$lm" + (first + (group * streams.inputs.size() + i) * Streams.GROUP_WORDS) + "v");
        code.at(streams.inputs.get(i).span());
        load(i, group, operands.getLast());
      }
      operands.addAll(streams.tableOperands);
      List<String> destinations = new ArrayList<>();
      for (int i = 0; i < streams.outputs.size(); i++) {
        destinations.add("$ln" + (group * streams.outputs.size() + i) * Streams.GROUP_WORDS + "v");
      }
      selector.emit(selection, operands, destinations);
      for (int i = 0; i < streams.outputs.size(); i++) {
        code.at(streams.outputs.get(i).isLeaf() ? streams.origin : streams.outputs.get(i).span());
        store(streams.inputs.size() + i, group, destinations.get(i));
      }
    }
    return code;
  }

  private static int padded(int count, int multiple) {
    return Math.ceilDiv(count, multiple) * multiple;
  }

  private void loadTables() {
    int size = padded(streams.tableEnd(), BROADCAST);
    code.at(streams.tables.isEmpty() ? streams.origin : streams.tables.getFirst().place().span());
    for (int l2b = 0; size > 0 && l2b < Chip.L2BS_PER_GROUP; l2b++) {
      code.add("mvp/n%s $d%s $lc0@.%s".formatted(size, Streams.TABLES, l2b));
    }
    for (int at = 0; at < size; at += BROADCAST) {
      code.add("l2bmb $lc%s $lb%s".formatted(at, at));
    }
    for (int at = 0; at < streams.tableEnd(); at += Chip.CYCLES) {
      code.add("l1bmp $lb%s $lm%sv".formatted(at, 2 * at));
    }
    transfers = Math.ceilDiv(size, L1_BLOCK);
  }

  /** Transfers take turns at the buffers, so that the packer can overlap them. */
  private int nextBuffer() {
    return transfers++ % (L2BM.size() / Streams.BLOCK);
  }

  private void load(int stream, int group, String to) {
    int buffer = nextBuffer();
    for (int l2b = 0; l2b < Chip.L2BS_PER_GROUP; l2b++) {
      code.add(
          "mvp/n%s $d%s $lc%s@.%s"
              .formatted(
                  Streams.BLOCK, streams.address(stream, group, l2b), buffer * Streams.BLOCK, l2b));
    }
    for (int at = buffer * Streams.BLOCK; at < (buffer + 1) * Streams.BLOCK; at += DISTRIBUTED) {
      code.add("l2bmd $lc" + at + " $lb" + at / Chip.L1BS_PER_L2B);
    }
    code.add("l1bmd $lb" + buffer * L1_BLOCK + " " + to);
  }

  private void store(int stream, int group, String from) {
    int buffer = nextBuffer();
    code.add("l1bmd " + from + " $lb" + buffer * L1_BLOCK);
    for (int at = buffer * Streams.BLOCK; at < (buffer + 1) * Streams.BLOCK; at += DISTRIBUTED) {
      code.add("l2bmd $lb" + at / Chip.L1BS_PER_L2B + " $lc" + at);
    }
    for (int l2b = 0; l2b < Chip.L2BS_PER_GROUP; l2b++) {
      code.add(
          "mvp/n%s $lc%s@.%s $d%s"
              .formatted(
                  Streams.BLOCK, buffer * Streams.BLOCK, l2b, streams.address(stream, group, l2b)));
    }
  }
}
