package dev.lockstep.targets.mncore2.chip.move;

import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.targets.mncore2.pack.Code;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The cells that an instruction reads or writes in its four cycles.
 *
 * @param width the words in each
 * @param shift what each unit adds to the addresses, for each {@link Slot} whose bit it has set
 * @param suffix what follows the addresses: a conversion or a mask
 */
public record Operand(List<Word> cells, int width, int @Nullable [] shift, String suffix) {
  public Operand {
    Word first = cells.getFirst();
    for (Word cell : cells) {
      if (cell.memory() != first.memory()) {
        throw new IllegalArgumentException("an operand is in one memory");
      }
      if (cell.memory() == null) {
        Word.gather(first, cell.root().run());
      }
    }
  }

  /** Names up to four cells. In a cycle without one, it names that of another cycle. */
  public static Operand of(@Nullable Word[] cells, int width, int @Nullable [] shift) {
    Word last = Stream.of(cells).filter(Objects::nonNull).findFirst().orElseThrow();
    List<Word> four = new ArrayList<>();
    for (int cycle = 0; cycle < Chip.CYCLES; cycle++) {
      Word cell = cells[cycle % cells.length];
      last = cell == null ? last : cell;
      four.add(last);
    }
    return new Operand(four, width, shift, "");
  }

  /** Names four cells to write, and masks the cycles without one. */
  public static Operand masked(@Nullable Word[] cells, int width) {
    StringBuilder mask = new StringBuilder();
    Stream.of(cells).forEach(cell -> mask.append(cell == null ? '0' : '1'));
    String wide = width == Chip.BUS_WORDS ? "/ll" : "/";
    return of(cells, width, null).with(mask.indexOf("0") < 0 ? "" : wide + mask);
  }

  /** Returns four new cells. */
  public static Operand fresh(int width) {
    return new Operand(
        Stream.generate(() -> Word.fresh(width)).limit(Chip.CYCLES).toList(), width, null, "");
  }

  public Operand with(String text) {
    return new Operand(cells, width, shift, suffix + text);
  }

  /** Spells it for the packer. Its cells can no longer be moved. */
  String text(Code code) {
    Word.Run run = cells.getFirst().root().run();
    if (run.memory == null && run.name == null) {
      String name = code.fresh("v");
      int next = 0;
      for (Word.Run member : run.block) {
        if (member.within == null) {
          member.name = name;
          member.address = Math.ceilDiv(next, member.words) * member.words;
          next = member.address + member.words;
        }
      }
    }
    StringJoiner addresses = new StringJoiner(",", "[", "]");
    cells.forEach(
        cell -> addresses.add(Integer.toString(Math.floorMod(cell.address(), Memory.LM0.size()))));
    String letters = "l".repeat(width / 2);
    return run.memory == null
        ? run.name + ":" + letters + addresses + suffix
        : "$" + letters + run.memory.letters() + (shift == null ? "" : "t") + addresses + suffix;
  }
}
