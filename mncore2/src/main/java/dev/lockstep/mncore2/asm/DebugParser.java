package dev.lockstep.mncore2.asm;

import dev.lockstep.core.Cursor;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.DebugGet;
import dev.lockstep.mncore2.isa.DebugRange;
import dev.lockstep.mncore2.isa.DebugSet;
import dev.lockstep.mncore2.isa.DramLoad;
import dev.lockstep.mncore2.isa.Level;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.mncore2.isa.Precision;
import dev.lockstep.mncore2.isa.Statement;
import java.util.Arrays;
import java.util.List;

/**
 * Parses the statements that are for the emulator alone: {@code d get}, {@code d set} and {@code
 * r}.
 */
final class DebugParser {
  private static final int HEX_DIGITS = 16;

  private static final List<Memory> VISIBLE =
      List.of(
          Memory.LM0,
          Memory.LM1,
          Memory.DRAM,
          Memory.GRF0,
          Memory.GRF1,
          Memory.T,
          Memory.MASK_REGISTER,
          Memory.L1BM,
          Memory.L2BM,
          Memory.PDM);

  private DebugParser() {}

  /** Reads a statement after its {@code d}; {@code line} is all of it, with the comment. */
  static Statement debug(Cursor in, String line) {
    in.skipBlanks();
    int start = in.position();
    boolean set = in.accept("set");
    if (!set && !in.accept("get")) {
      in.token();
      throw in.error(start, "mnemonic", "expected `d get` or `d set`");
    }
    Precision shownAs = null;
    for (int i = 0; !set && shownAs == null && i < Precision.PLAIN.size(); i++) {
      shownAs = in.accept(Precision.PLAIN.get(i).floatLetter()) ? Precision.PLAIN.get(i) : null;
    }
    in.expectBreak("a debug statement; the types are d, f and h");
    in.skipBlanks();
    int operand = in.position();
    DebugRange range = range(in);
    // The vendor's assembler spells T with its width, and dumps echo that.
    String asmLine = range.memory() == Memory.T ? line.replace(" $t", " $lt") : line;
    if (!set) {
      if (range.memory() != Memory.MASK_REGISTER
          && (shownAs == null ? Long.SIZE : shownAs.bits()) > range.words() * Integer.SIZE) {
        throw in.error(operand, "operand", "single words are dumped with `d getf` or `d geth`");
      }
      in.expectEnd("`d get`");
      return new DebugGet(asmLine, range, shownAs);
    }
    if (range.memory().level() == Level.GROUP || range.memory() == Memory.MASK_REGISTER) {
      throw new InputException(
          Diagnostic.error(in.span(operand), "operand", "`d set` cannot reach this memory")
              .withFix(range.memory() == Memory.DRAM ? "load DRAM with an `r` line" : null));
    }
    if (range.memory() == Memory.T && range.count() > Chip.CYCLES) {
      throw in.error(operand, "range", "T has one entry for each of the four cycles");
    }
    return new DebugSet(
        asmLine, range, payload(in, range.count() * Math.max(1, range.words() / 2)));
  }

  /** Reads a statement after its {@code r}: the group, then address, count and payload in hex. */
  static DramLoad load(Cursor in, String line) {
    in.skipBlanks();
    int group = in.number(10, "the group", Chip.GROUPS);
    in.skipBlanks();
    int address = in.number(16, "the DRAM address", Memory.DRAM.size());
    in.skipBlanks();
    int count = in.number(16, "the count", Memory.DRAM.size() - address + 1);
    return new DramLoad(line, group, address, payload(in, count));
  }

  /** range = "$" width memory address {level letter, number} count. */
  private static DebugRange range(Cursor in) {
    int start = in.position();
    in.expect('$');
    int words = OperandParser.width(in);
    Memory memory = null;
    for (int i = 0; memory == null && i < VISIBLE.size(); i++) {
      memory = in.accept(VISIBLE.get(i).letters()) ? VISIBLE.get(i) : null;
    }
    if (memory == null || !hasWidth(memory, words)) {
      in.token();
      throw in.error(
          start, "operand", "`" + in.since(start) + "` is not a memory that can be dumped");
    }
    int address = memory == Memory.T ? 0 : address(in, memory);
    int[] selectors = new int[Level.ALL.size()];
    for (int depth = 0; depth < selectors.length; depth++) {
      Level level = Level.ALL.get(depth);
      selectors[depth] =
          in.accept(level.letter()) ? in.number(10, "the unit", level.count()) : DebugRange.EVERY;
    }
    in.expectBreak("an operand, whose selectors come in the order n, c, b, m, p");
    if (selectors[Level.GROUP.ordinal()] == DebugRange.EVERY
        && Math.max(selectors[Level.L2B.ordinal()], selectors[Level.L1B.ordinal()]) >= 0) {
      throw in.error(start, "operand", "`c` and `b` select within a group, so `n` must come first");
    }
    in.skipBlanks();
    int countStart = in.position();
    int count = in.number(10, "the count", memory.size() + 1);
    if (count == 0) {
      throw in.error(countStart, "range", "the count must be at least 1");
    }
    in.expectBreak("the count");
    boolean wholeLongWords = memory == Memory.T || memory.level() == Level.GROUP;
    return new DebugRange(
        memory, wholeLongWords ? Math.max(2, words) : words, address, count, selectors);
  }

  private static int address(Cursor in, Memory memory) {
    // In `$lb0b1` the b begins a selector, not a binary number.
    int radix = in.accept("0x") ? 16 : in.accept("0o") ? 8 : 10;
    return in.number(radix, "the address", memory.size());
  }

  private static boolean hasWidth(Memory memory, int words) {
    return switch (memory) {
      case L1BM -> words >= 2;
      case L2BM -> words == 2;
      case PDM, DRAM, MASK_REGISTER -> words == 1;
      default -> true;
    };
  }

  /** payload = {16 hex digits} | {"l" long | "s" word "_" word | "h" four half-words}. */
  private static long[] payload(Cursor in, int count) {
    in.skipBlanks();
    int start = in.position();
    // The count is the user's claim, so memory is taken only as values turn up.
    long[] values = new long[Math.min(count, 64)];
    int found = 0;
    boolean plain = in.digit(16) >= 0;
    for (; !in.atBreak(); found++) {
      long value = plain ? plainLongWord(in) : longWordInParts(in);
      if (found == values.length) {
        values = Arrays.copyOf(values, 2 * found + 1);
      }
      values[found] = value;
    }
    if (found != count) {
      throw in.error(start, "payload", "expected " + count + " long words, but found " + found);
    }
    in.expectEnd("the payload");
    return found == values.length ? values : Arrays.copyOf(values, found);
  }

  private static long plainLongWord(Cursor in) {
    int start = in.position();
    long value = 0;
    for (int i = 0; i < HEX_DIGITS; i++) {
      int digit = in.digit(16);
      if (digit < 0) {
        throw in.error(start, "payload", "a long word has 16 hex digits, and this has " + i);
      }
      value = (value << 4) | digit;
      in.next();
    }
    return value;
  }

  private static long longWordInParts(Cursor in) {
    int start = in.position();
    int form = "lsh".indexOf(in.next());
    if (form < 0) {
      throw in.error(start, "payload", "expected hex digits, or l, s or h before them");
    }
    int bits = Long.SIZE >> form;
    long value = 0;
    for (int shift = Long.SIZE - bits; shift >= 0; shift -= bits) {
      int from = in.position();
      long part = in.digits(16, "a hex number");
      if (in.position() - from > bits / 4) {
        throw in.error(from, "range", "this part has at most " + bits / 4 + " hex digits");
      }
      value |= part << shift;
      if (shift > 0) {
        in.expect('_');
      }
    }
    return value;
  }
}
