package dev.lockstep.vc4.asm;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.Span;
import dev.lockstep.vc4.asm.Value.Label;
import dev.lockstep.vc4.isa.Chip;
import dev.lockstep.vc4.isa.Field;
import dev.lockstep.vc4.isa.Instruction;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The words so far, and the place for the next: at their end, or before it after {@code .back}. */
final class Layout {
  /** One word of the program. */
  static final class Slot {
    long word;
    final Span span;
    final @Nullable Expansion expansion;
    final boolean isData;

    /** Its operations, if its line ended in a semicolon so that the next may join it. */
    @Nullable List<Operation> open;

    /** Where it branches to, or the word that it copies. Both wait until all words are placed. */
    @Nullable Label branchTarget;

    @Nullable Label original;

    Slot(Span span, @Nullable Expansion expansion, boolean isData) {
      this.span = span;
      this.expansion = expansion;
      this.isData = isData;
    }
  }

  /** Only repeats of {@code nop} and {@code read} can come to so many in one word. */
  private static final int MAX_JOINED = 16;

  final List<Slot> slots = new ArrayList<>();

  /** Whether {@code .rodata} or {@code .code} says what all words are. */
  @Nullable Boolean allData;

  private final Labels labels;
  private final Ledger ledger;
  private final boolean pairedLoads;
  private final BitSet labelled = new BitSet();

  /** How many words follow the place for the next. */
  private int behind;

  private @Nullable Span back;

  /** The bits that data has left free in the word before the place. */
  private int freeBits;

  Layout(Labels labels, Ledger ledger, boolean pairedLoads) {
    this.labels = labels;
    this.ledger = ledger;
    this.pairedLoads = pairedLoads;
  }

  private int next() {
    return slots.size() - behind;
  }

  /** Returns the place in bits from the start. */
  int position() {
    return next() * Long.SIZE - freeBits;
  }

  /** Returns the byte offset for a label here, across which no lines are joined. */
  int label(Span at) {
    if (freeBits % Byte.SIZE != 0) {
      ledger.warn(at, "alignment", "the data is padded to a whole byte before this label");
      freeBits -= freeBits % Byte.SIZE;
    }
    labelled.set(next());
    return position() / Byte.SIZE;
  }

  private Slot insert(Span at, boolean isData) {
    if (slots.size() == Programs.MAX_WORDS) {
      throw ledger.limit(at, Programs.TOO_LONG);
    }
    if (freeBits > 0) {
      ledger.warn(at, "alignment", "the data before this is padded to a whole word");
      freeBits = 0;
    }
    Slot slot = new Slot(at, ledger.expansion, allData == null ? isData : allData);
    slots.add(next(), slot);
    return slot;
  }

  /** Takes the room of a line that is wrong. */
  void placeholder(Span at) {
    if (!ledger.hasStopped()) {
      insert(at, false);
    }
  }

  void instruction(List<Operation> operations, Statement.Code code, Span at) {
    if (code.joinsPrevious() && join(operations, code.joinsNext())) {
      return;
    }
    Draft draft = Encoder.encode(operations, pairedLoads);
    fill(insert(at, false), draft, operations, code.joinsNext());
  }

  private boolean join(List<Operation> operations, boolean staysOpen) {
    Slot previous = (next() == 0 || labelled.get(next())) ? null : slots.get(next() - 1);
    if (previous == null || previous.open == null) {
      return false;
    }
    Draft draft = Encoder.join(previous.open, operations, pairedLoads);
    if (draft != null) {
      List<Operation> both = new ArrayList<>(previous.open);
      both.addAll(operations);
      fill(previous, draft, both, staysOpen && both.size() < MAX_JOINED);
    }
    return draft != null;
  }

  private void fill(Slot slot, Draft draft, List<Operation> operations, boolean staysOpen) {
    slot.word = draft.word;
    slot.open = staysOpen ? operations : null;
    for (Diagnostic warning : draft.warnings) {
      ledger.warn(warning.span(), warning.rule(), warning.message());
    }
    for (Operation operation : operations) {
      if (operation.x() instanceof Label || operation.y() instanceof Label) {
        slot.branchTarget =
            (Label) (operation.x() instanceof Label ? operation.x() : operation.y());
      }
    }
  }

  /** Adds the low bits of a value, lowest first. */
  void data(long value, int bits, Span at) {
    if (freeBits == 0) {
      insert(at, true);
      freeBits = Long.SIZE;
    }
    int here = Math.min(bits, freeBits);
    slots.get(next() - 1).word |= (value & (-1L >>> -here)) << -freeBits;
    freeBits -= here;
    if (here < bits) {
      data(value >>> here, bits - here, at);
    }
  }

  /** Adds padding, of which whole words are {@code nop}: zeros would be breakpoints. */
  void pad(int bits, Span at) {
    int rest = bits - Math.min(bits, freeBits);
    freeBits -= bits - rest;
    for (; rest >= Long.SIZE; rest -= Long.SIZE) {
      insert(at, false).word = Instruction.NOP.word();
    }
    if (rest > 0) {
      data(0, rest, at);
    }
  }

  void copy(Label original, Span at) {
    insert(at, false).original = original;
  }

  void goBack(int words, Span at) {
    if (back != null) {
      throw Mistake.at(at, "block", "`.back` cannot nest");
    }
    back = at;
    if (words > slots.size()) {
      throw Mistake.at(at, "range", "only " + slots.size() + " words come before this");
    }
    behind = words;
    freeBits = 0;
    if (labelled.nextSetBit(next() + 1) >= 0) {
      ledger.warn(at, "back", "`.back` crosses a label, which stays at its address");
    }
  }

  void goForward(Span at) {
    if (back == null) {
      throw Mistake.at(at, "block", "`.endb` has no block to close");
    }
    back = null;
    behind = 0;
    freeBits = 0;
  }

  /** Fills in the branches, and then the copies. */
  void finish() {
    if (back != null) {
      ledger.error(Diagnostic.error(back, "block", "`.back` lacks its `.endb`"));
    }
    for (int i = 0; i < slots.size(); i++) {
      Slot slot = slots.get(i);
      if (slot.branchTarget != null) {
        boolean relative = Field.BRANCH_RELATIVE.isSet(slot.word);
        int base = relative ? i * Chip.INSTRUCTION_BYTES + Chip.LINK_DISTANCE : 0;
        slot.word = Field.IMMEDIATE.with(slot.word, (int) labels.address(slot.branchTarget) - base);
      }
    }
    for (Slot slot : slots) {
      if (slot.original != null) {
        ledger.expansion = slot.expansion;
        finishCopy(slot);
      }
    }
  }

  private void finishCopy(Slot copy) {
    Slot slot = copy;
    for (int hops = 0; slot.original != null; hops++) {
      long address = labels.address(slot.original);
      long index = address / Chip.INSTRUCTION_BYTES;
      if (address % Chip.INSTRUCTION_BYTES != 0
          || index < 0
          || index >= slots.size()
          || hops == Ledger.MAX_DEPTH) {
        ledger.error(
            Diagnostic.error(
                copy.span, "clone", "there is no instruction to copy at offset " + address));
        return;
      }
      slot = slots.get((int) index);
    }
    copy.word = slot.word;
    if (new Instruction(slot.word).isBranch()) {
      ledger.warn(copy.span, "clone", "this copies a branch, whose offset stays as it is");
    }
  }
}
