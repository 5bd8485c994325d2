package dev.lockstep.vc4.asm;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockstep.vc4.VideoCore4;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IncludesTest {
  @Test
  void tooManyFilesAreRefusedAtTheLineThatPassesTheLimit(@TempDir Path folder) throws IOException {
    StringBuilder program = new StringBuilder();
    for (int i = 0; i < 4100; i++) {
      Files.writeString(folder.resolve(i + ".qinc"), "nop\n");
      program.append(".include \"" + i + ".qinc\"\n");
    }
    Path file = Files.writeString(folder.resolve("all.qasm"), program);
    assertThatThrownBy(() -> VideoCore4.read(file))
        .hasMessageContaining("all.qasm:4097:")
        .hasMessageContaining("includes more than 4096 files");
  }
}
