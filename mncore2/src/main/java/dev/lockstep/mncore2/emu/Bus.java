package dev.lockstep.mncore2.emu;

import dev.lockstep.mncore2.isa.Chip;
import java.util.Arrays;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What a unit reads or delivers in one step: four words in each of the four cycles. */
final class Bus {
  static final int SIZE = Chip.CYCLES * Chip.BUS_WORDS;

  /** Indexed by {@link #index}. Word 0 is the most significant. */
  final Row[] words;

  /** Set where the value is not defined. That is an error only if the value is used. */
  final @Nullable Undefined fault;

  /**
   * Why parts of a bus are undefined.
   *
   * @param lanes for each word, a row that is nonzero in the PEs concerned
   */
  record Undefined(String cause, Row[] lanes) {}

  Bus(Row[] words) {
    this(words, null);
  }

  Bus(Row[] words, @Nullable Undefined fault) {
    this.words = words;
    this.fault = fault;
  }

  static int index(int cycle, int word) {
    return cycle * Chip.BUS_WORDS + word;
  }

  static Row[] filled(Row row) {
    Row[] words = new Row[SIZE];
    Arrays.fill(words, row);
    return words;
  }

  Row get(int cycle, int word) {
    return words[index(cycle, word)];
  }

  /** Returns the levels over which any word varies. */
  int shape() {
    int shape = Shape.UNIFORM;
    for (Row word : words) {
      shape |= word.shape;
    }
    return shape;
  }

  /** Returns this value as undefined wherever an input that it was made from is. */
  Bus inheriting(@Nullable Bus input) {
    return (input == null || input.fault == null) ? this : new Bus(words, input.fault);
  }

  /** Fails unless the whole value is defined. */
  Bus defined() {
    if (fault != null) {
      throw new Fault("undefined-value", fault.cause());
    }
    return this;
  }

  void hold(Rows rows) {
    for (Row word : words) {
      rows.hold(word);
    }
  }

  void release(Rows rows) {
    for (Row word : words) {
      rows.release(word);
    }
  }

  /** Copies the value for another block. Only the fact of a fault outlives its step. */
  Bus copy(Rows rows, UnaryOperator<Row> take) {
    Row[] copies = new Row[SIZE];
    for (int i = 0; i < SIZE; i++) {
      copies[i] = take.apply(words[i]);
    }
    return new Bus(
        copies, fault == null ? null : new Undefined(fault.cause(), filled(rows.ones())));
  }
}
