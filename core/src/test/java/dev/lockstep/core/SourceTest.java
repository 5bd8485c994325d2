package dev.lockstep.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SourceTest {
  @ParameterizedTest
  @ValueSource(strings = {"a\nb\n", "a\r\nb\r\n", "a\rb", "\uFEFFa\nb"})
  void readsAnyLineEndAndByteOrderMark(String text) {
    Source source = Source.of("f", text);
    assertThat(source.lineCount()).isEqualTo(2);
    assertThat(source.line(1) + source.line(2)).isEqualTo("ab");
  }

  @Test
  void refusesBinaryDataAtItsLine() {
    assertThatThrownBy(() -> Source.of("f", "a\nb\0c"))
        .hasMessageStartingWith("f:2:1: error: this is not a text file");
  }

  @Test
  void namesAMissingFile(@TempDir Path folder) {
    assertThatThrownBy(() -> Source.read(folder.resolve("absent")))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("absent: error: cannot read it: no such file");
  }
}
