package dev.lockstep.targets.mncore2.chip.move;

import dev.lockstep.mncore2.isa.Memory;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A word of PE memory. It gets its address as late as possible, so that whoever reads a value can
 * still decide that it lies beside another, or straight in an output.
 */
public record Word(Word.Run run, int offset) {
  /** One, two or four aligned words. */
  public static final class Run {
    final int words;

    /** Where it lies in a longer run, if it does. */
    @Nullable Word within;

    /** Its memory once it has an address there; until then the packer is to find it a place. */
    @Nullable Memory memory;

    int address;

    /** The runs that an operand names together with it, and which must be in one memory. */
    List<Run> block = new ArrayList<>(List.of(this));

    @Nullable String name;

    Run(int words) {
      this.words = words;
    }
  }

  /** Returns the first of some new words. */
  public static Word fresh(int words) {
    return new Word(new Run(words), 0);
  }

  /** Returns a word that has its address. */
  public static Word at(Memory memory, int address) {
    Word word = fresh(1);
    word.run.memory = memory;
    word.run.address = address;
    return word;
  }

  public Word plus(int words) {
    return new Word(run, offset + words);
  }

  /** Returns the same word, counted from the start of the longest run that it is in. */
  Word root() {
    return run.within == null ? this : run.within.root().plus(offset);
  }

  public @Nullable Memory memory() {
    return root().run.memory;
  }

  public int address() {
    Word root = root();
    return root.run.address + root.offset;
  }

  /** Puts two cells side by side in an aligned run, and tells whether that was possible. */
  public static boolean join(Word first, Word second, int width) {
    Word a = first.root();
    Word b = second.root();
    if (a.run == b.run || (a.run.memory != null && a.run.memory == b.run.memory)) {
      return b.address() == a.address() + width && a.address() % (2 * width) == 0;
    }
    if (!a.isWhole(width) || !b.isWhole(width)) {
      return false;
    }
    Word both = fresh(2 * width);
    a.run.within = both;
    b.run.within = both.plus(width);
    gather(both, a.run);
    gather(both, b.run);
    return true;
  }

  private boolean isWhole(int width) {
    return run.memory == null && run.words == width && offset == 0;
  }

  /** Notes that a run must be in the same memory as a word. */
  static void gather(Word word, Run other) {
    List<Run> mine = word.root().run.block;
    List<Run> theirs = other.block;
    if (mine.getFirst() != theirs.getFirst()) {
      List<Run> longer = mine.size() >= theirs.size() ? mine : theirs;
      for (Run run : mine.size() >= theirs.size() ? theirs : mine) {
        longer.add(run);
        run.block = longer;
      }
    }
  }
}
