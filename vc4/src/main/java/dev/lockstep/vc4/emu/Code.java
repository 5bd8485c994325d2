package dev.lockstep.vc4.emu;

import static dev.lockstep.vc4.isa.Chip.INSTRUCTION_BYTES;

import dev.lockstep.core.Span;
import dev.lockstep.vc4.isa.Program;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The programs in memory, and the blocks decoded from it. Like an instruction cache, a block does
 * not notice stores until the next launch.
 */
final class Code {
  private final Memory memory;
  private final TreeMap<Integer, Program> programs = new TreeMap<>();
  private final Map<Long, Block> blocks = new HashMap<>();

  /** In front of the map, which is too slow to ask after every branch. */
  private final @Nullable Block[] recent = new Block[4096];

  Code(Memory memory) {
    this.memory = memory;
  }

  /** Takes over another's programs and blocks, which hold no state of the machine. */
  void copyFrom(Code other) {
    programs.putAll(other.programs);
    blocks.putAll(other.blocks);
  }

  void place(Program program, int address) {
    int[] halves = new int[2 * program.words().length];
    Arrays.setAll(halves, i -> (int) (program.words()[i / 2] >>> (i * Integer.SIZE)));
    memory.map(address, program.bytes());
    memory.write(address, halves);
    programs.put(Memory.physical(address), program);
  }

  /** Returns the line that the word at an address came from. */
  Span span(int address) {
    Map.Entry<Integer, Program> below = programs.floorEntry(Memory.physical(address));
    if (below != null && Memory.physical(address) - below.getKey() < below.getValue().bytes()) {
      int index = (Memory.physical(address) - below.getKey()) / INSTRUCTION_BYTES;
      return below.getValue().spans().get(index);
    }
    return Span.ofFile("memory at " + Memory.show(address));
  }

  void forgetChanged() {
    if (blocks.values().removeIf(block -> !block.matches(memory))) {
      Arrays.fill(recent, null);
    }
  }

  /** Returns the block at an address, with some delay slots due. */
  Block block(int address, int due) {
    int hash = (address / INSTRUCTION_BYTES) & (recent.length - 1);
    Block block = recent[hash];
    if (block == null || block.address != address || block.dueAtEntry != due) {
      block =
          blocks.computeIfAbsent(((long) due << Integer.SIZE) + address, _ -> decode(address, due));
      recent[hash] = block;
    }
    return block;
  }

  private Block decode(int address, int due) {
    String deed = "goes on to " + Memory.show(address);
    if (address % INSTRUCTION_BYTES != 0) {
      throw new Fault("fetch", deed + ", which is not a multiple of 8", "correct the branch");
    }
    if (!Block.canFetch(memory, address)) {
      throw new Fault(
          "fetch",
          deed + ", outside loaded memory",
          "correct the branch, or end the program with thrend and two more instructions");
    }
    return new Block(memory, address, due);
  }
}
