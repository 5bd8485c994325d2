package dev.lockstep.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Random;
import org.junit.jupiter.api.Test;

class BitFieldTest {
  @Test
  void agreesWithAStringOfDigitsAtEveryPosition() {
    Random random = new Random(1);
    long[] word = BitField.newWord(200);
    StringBuilder digits = new StringBuilder("0".repeat(200));
    for (int i = 0; i < 5000; i++) {
      int width = 1 + random.nextInt(30);
      BitField field = new BitField(random.nextInt(201 - width), width);
      int value = random.nextInt(1 << width);
      field.set(word, value);
      digits.replace(
          field.position(),
          field.position() + width,
          Integer.toBinaryString(value | (1 << width)).substring(1));
      assertThat(field.get(word)).isEqualTo(value);
      assertThat(BitField.toBinary(word, 200)).isEqualTo(digits.toString());
    }
  }

  @Test
  void refusesAValueThatDoesNotFit() {
    assertThatThrownBy(() -> new BitField(3, 2).set(new long[1], 4))
        .isInstanceOf(IllegalArgumentException.class);
  }
}
