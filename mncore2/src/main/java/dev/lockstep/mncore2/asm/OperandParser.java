package dev.lockstep.mncore2.asm;

import dev.lockstep.core.Cursor;
import dev.lockstep.core.InputException;
import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.Input;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.mncore2.isa.Step;
import java.util.List;

/** Parses the operands of PE expressions. */
public final class OperandParser {
  private static final List<Input> WIRES = Input.ALL.subList(Memory.DATA.size(), Input.ALL.size());

  private final Cursor in;
  private final int start;

  private OperandParser(Cursor in) {
    this.in = in;
    this.start = in.position();
  }

  /** operand = ["-"] "$" place ["e" | "r"] ["/" mask ["t" | "p"]]. */
  public static Operand parse(Cursor in) {
    return new OperandParser(in).operand();
  }

  /** mask = ["ll"] four binary digits | "$" ["ll"] "imr" entry. */
  public static Step.Mask mask(Cursor in) {
    int start = in.position();
    boolean variable = in.accept('$');
    boolean doubleWidth = in.accept("ll");
    if (variable && in.accept("imr")) {
      return new Step.Mask(in.number("the mask entry", Memory.MASK_REGISTER.size()), doubleWidth);
    }
    int entry = 1;
    while (!variable && entry < Step.Mask.FIRST_PATTERN && in.digit(2) >= 0) {
      entry = entry * 2 + in.next() - '0';
    }
    if (entry < Step.Mask.FIRST_PATTERN || in.atDigit()) {
      in.token();
      throw in.error(start, "operand", "a mask is four binary digits or `$imr<entry>`");
    }
    return new Step.Mask(entry, doubleWidth);
  }

  /** Reads the letters that give an access's width, and returns it in 32-bit words. */
  static int width(Cursor in) {
    return in.accept('l') ? in.accept('l') ? 4 : 2 : 1;
  }

  private Operand operand() {
    boolean negated = in.accept('-');
    if (!in.accept('$')) {
      throw unknown();
    }
    Operand.Place place = place();
    char suffix = (in.peek() == 'e' || in.peek() == 'r') ? in.next() : 0;
    Operand.WriteMask mask = null;
    if (in.accept('/')) {
      mask =
          new Operand.WriteMask(mask(in), (in.peek() == 't' || in.peek() == 'p') ? in.next() : 0);
    }
    in.expectBreak("an operand");
    return new Operand(in.span(start), place, negated, suffix, mask);
  }

  private InputException unknown() {
    in.token();
    return in.error(start, "operand", "`" + in.since(start) + "` is not an operand");
  }

  private Operand.Place place() {
    for (int i = 0; i < WIRES.size(); i++) {
      if (in.accept(WIRES.get(i).spelling())) {
        return new Operand.Wire(WIRES.get(i));
      }
    }
    if (in.accept("nowrite")) {
      return new Operand.Nowhere();
    }
    if (in.accept("dar")) {
      return new Operand.DarEntry(in.number("the DAR entry", Chip.DAR_ENTRIES));
    }
    if (in.accept(Memory.MASK_REGISTER.letters())) {
      return maskEntry();
    }
    int words = width(in);
    char letter = in.next();
    return switch (letter) {
      case 'r' -> cells(Memory.GRF0, words, false);
      case 's' -> cells(Memory.GRF1, words, false);
      case 't' -> whole(Memory.T, Chip.BUS_WORDS, 0);
      case 'm' -> local(Memory.LM0, words);
      case 'n' -> local(Memory.LM1, words);
      case 'b' -> l1Words(words);
      case 'c' -> l2Words(words);
      case 'x' -> matrix(Step.Plane.X, words);
      case 'y' -> matrix(Step.Plane.Y, words);
      default -> throw unknown();
    };
  }

  private static Operand.Cells whole(Memory memory, int words, int address) {
    int[] addresses = {address, address, address, address};
    return new Operand.Cells(new Step.Access(memory, words, addresses, false, 0));
  }

  private Operand.Place maskEntry() {
    int entry = in.number("the mask entry", Step.Mask.FIRST_PATTERN);
    if (entry == 0) {
      throw in.error(start, "range", "mask entry 0 is fixed; write one of 1 to 15");
    }
    return whole(Memory.MASK_REGISTER, 1, entry);
  }

  private Operand.Place local(Memory memory, int words) {
    if (!in.accept('b')) {
      return cells(memory, words, memory == Memory.LM0 && in.accept('t'));
    }
    if (words == Chip.BUS_WORDS) {
      throw in.error(start, "operand", "a base register takes a word or a long word");
    }
    return whole(memory.base(), words, 0);
  }

  /** cells = (address ["v" [stride]] | "[" four addresses "]") ["j" pe]. */
  private Operand.Place cells(Memory memory, int words, boolean indirect) {
    int[] addresses = new int[Chip.CYCLES];
    if (in.accept('[')) {
      for (int cycle = 0; cycle < Chip.CYCLES; cycle++) {
        addresses[cycle] = address(memory, words, "address");
        in.expect(cycle < Chip.CYCLES - 1 ? ',' : ']');
      }
    } else if (!indirect || in.atDigit()) {
      int first = address(memory, words, "address");
      int stride = !in.accept('v') ? 0 : in.atDigit() ? address(memory, words, "stride") : words;
      for (int cycle = 0; cycle < Chip.CYCLES; cycle++) {
        addresses[cycle] = (first + cycle * stride) % memory.size();
      }
    }
    int adjustedPes = 0;
    if (memory.isLocal() && !indirect && in.accept('j')) {
      adjustedPes = in.number("the PE after `j`", Chip.PES_PER_MAB) + 1;
    }
    return new Operand.Cells(new Step.Access(memory, words, addresses, indirect, adjustedPes));
  }

  private int address(Memory memory, int words, String role) {
    int from = in.position();
    int value = in.number(role.equals("address") ? "the address" : "the stride", memory.size());
    if (value % words != 0) {
      throw in.error(
          from,
          "alignment",
          "the " + role + " must be a multiple of the width, " + words + " words");
    }
    return value;
  }

  private Operand.Place l1Words(int words) {
    if (words == 1) {
      throw unknown();
    }
    int address =
        in.accept('i')
            ? Operand.L1Words.TURNAROUND
            : in.number("the L1BM address", Memory.L1BM.size());
    return new Operand.L1Words(address, words == Chip.BUS_WORDS);
  }

  private Operand.Place l2Words(int words) {
    if (words != 2) {
      throw unknown();
    }
    int address = in.number("the L2BM address", Memory.L2BM.size());
    return new Operand.L2Words(
        address, in.accept("@.") ? in.number("the L2B", Chip.L2BS_PER_GROUP) : -1);
  }

  private Operand.Place matrix(Step.Plane plane, int words) {
    if (words == 1) {
      throw unknown();
    }
    int index = in.atDigit() ? in.number("the row or column", Chip.MATRIX_ROWS) : -1;
    return new Operand.Matrix(plane, index, words == Chip.BUS_WORDS);
  }
}
