package dev.lockstep.targets.mncore2.chip.move;

import dev.lockstep.core.Span;
import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.targets.mncore2.pack.Code;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A program in the making. Its instructions are spelled only at the end, when every {@link Word}
 * has found its place.
 */
public final class Listing {
  private record Deferred(List<?> parts, Consumer<List<String>> writer) {}

  private final Code code = new Code();
  private final List<Deferred> deferred = new ArrayList<>();
  private final UnitNumbers numbers = new UnitNumbers(this);
  private final Map<Memory, Integer> rings = new EnumMap<>(Memory.class);
  private final LocalMemories memories;
  private final BitSet everLent = new BitSet();
  private int @Nullable [] inT;
  private int planes;

  public Listing(LocalMemories memories) {
    this.memories = memories;
  }

  public Code code() {
    return code;
  }

  public UnitNumbers numbers() {
    return numbers;
  }

  /** Returns the address of some words of LM0, for reading through T. */
  public int lend(int words) {
    int address = memories.find(Memory.LM0, words);
    if (address < 0) {
      throw new Unfit("local memory is full");
    }
    everLent.set(address, address + words);
    return address;
  }

  /** Tells whether any words of LM0 have been lent so far. */
  public boolean hasLent() {
    return !everLent.isEmpty();
  }

  /** Does some work, after which nothing reads the words that it was lent. */
  public void scoped(Runnable work) {
    BitSet before = (BitSet) memories.of(Memory.LM0).clone();
    work.run();
    memories.of(Memory.LM0).and(before);
  }

  /** Returns the address of a buffer above the PEs, which is free again after the next few. */
  int buffer(Memory memory, int longWords) {
    int next = Math.ceilDiv(rings.getOrDefault(memory, 0), longWords) * longWords;
    int address = next + longWords > memory.size() ? 0 : next;
    rings.put(memory, address + longWords);
    return address;
  }

  /** Returns the letter of the matrix register's plane that has rested longer. */
  public char plane() {
    return planes++ % 2 == 0 ? 'x' : 'y';
  }

  /** Tells whether the plane that was returned last had never been before. */
  public boolean planeIsUntouched() {
    return planes <= 2;
  }

  /** Says which line of the kernel the instructions that follow are for. */
  public void at(Span span) {
    later(List.of(), _ -> code.at(span));
  }

  /** Adds an instruction, whose parts are texts and operands. */
  public void add(Object... parts) {
    later(List.of(parts), texts -> code.add(String.join(" ", texts)));
  }

  /** Adds an instruction that has two mnemonics, for the packer to choose from. */
  public void either(String first, String second, Object... operands) {
    later(
        List.of(operands),
        texts ->
            code.add(
                first + " " + String.join(" ", texts), second + " " + String.join(" ", texts)));
  }

  /** Adds a copy of the bits. */
  public void copy(Object from, Operand to) {
    if (to.width() == Chip.BUS_WORDS) {
      add("lpassa", from, to);
    } else {
      later(List.of(from, to), texts -> code.copy(texts.get(0), texts.get(1)));
    }
  }

  /**
   * Has code written once its parts can be spelled. They share at most one shift, and the last is
   * the destination.
   */
  public void later(List<?> parts, Consumer<List<String>> writer) {
    for (Object part : parts) {
      if (part instanceof Operand operand
          && operand.shift() != null
          && !Arrays.equals(operand.shift(), inT)) {
        inT = operand.shift();
        numbers.write(inT, "$t");
      }
    }
    deferred.add(new Deferred(parts, writer));
  }

  /** Notes that T has been written with something other than a shift. */
  public void forgetT() {
    inT = null;
  }

  /**
   * Where a result is written to one cell in several cycles, gives each cycle a cell of its own. An
   * instruction that reads it in the same way can then take it from a forwarding path.
   */
  private Map<Operand, Operand> unfolded() {
    List<Operand> results = new ArrayList<>();
    Map<Word.Run, Integer> writes = new HashMap<>();
    for (Deferred each : deferred) {
      if (!each.parts.isEmpty() && each.parts.getLast() instanceof Operand result) {
        results.add(result);
        result.cells().stream()
            .map(Word::run)
            .distinct()
            .forEach(run -> writes.merge(run, 1, Integer::sum));
      }
    }
    Map<Operand, Operand> unfolded = new HashMap<>();
    for (Operand result : results) {
      Set<Word> seen = new HashSet<>();
      if (result.suffix().isEmpty()
          && result.cells().stream()
              .allMatch(cell -> cell.memory() == null && writes.getOrDefault(cell.run(), 0) == 1)) {
        List<Word> cells =
            result.cells().stream()
                .map(cell -> seen.add(cell) ? cell : Word.fresh(result.width()))
                .toList();
        unfolded.put(result, new Operand(cells, result.width(), null, ""));
      }
    }
    return unfolded;
  }

  /** Spells the program for the packer. */
  public Code finish() {
    Map<Operand, Operand> unfolded = unfolded();
    for (Deferred each : deferred) {
      each.writer.accept(
          each.parts.stream()
              .map(
                  part ->
                      part instanceof Operand operand
                          ? unfolded.getOrDefault(operand, operand).text(code)
                          : part.toString())
              .toList());
    }
    memories.of(Memory.LM0).or(everLent);
    memories.giveRest(code);
    code.scratchMatrix();
    for (Memory memory : List.of(Memory.L1BM, Memory.L2BM, Memory.PDM)) {
      code.scratch(memory, 0, memory.size());
    }
    return code;
  }
}
