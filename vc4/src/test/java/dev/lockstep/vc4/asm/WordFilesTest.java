package dev.lockstep.vc4.asm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.core.Source;
import dev.lockstep.vc4.VideoCore4;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WordFilesTest {
  private static final String PROGRAM = "mov r0, 1 | ::last | nop | .global answer, 42";
  private static final long[] WORDS = {0xe0020827_00000001L, 0x100009e7_009e7000L};

  @ParameterizedTest
  @ValueSource(
      strings = {
        "0x00000001, 0xe0020827, | 0x009e7000, 0x100009e7",
        "\uFEFF転置 v3, at 0x4000\r\n\r\n0x00000001,\t0xE0020827, // 一\r\n0x009e7000, 0x100009e7,\r\n",
        "/* [0x00000000] */ 0x1, 0xe0020827, /* a | comment */ 0x9e7000, 0x100009e7,",
        "static uint32_t code[] = { 0x00000001, 0xe0020827, | 0x009e7000, 0x100009e7 };",
        "0xe002082700000001 | 0x100009e7009e7000"
      })
  void listingsComeInManyForms(String text) {
    assertThat(HexListing.read(Qasm.source(text)).words()).isEqualTo(WORDS);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          0x00000001, 0xe0020827, | 0x009e7000,         => 2 cut
          0x00000001, 0xe0020827, | 0x009e7000, 0x1000  => 2 cut
          0x00000001, 0xe0020827, | 0x009e7000, 0       => 2 syntax
          0x00000001, 0xe0020827, | /* [0x0000          => 2 cut
          x00000001, 0xe0020827, | 0x009e7000, 0x1,     => 1 syntax
          0x00000001, 0xe00208270,                      => 1 range
          a title                                       => 0 empty
          """)
  void aDamagedListingIsRefusedAtItsLine(String text, String expected) {
    assertThat(Qasm.summary(Qasm.refusal(() -> HexListing.read(Qasm.source(text))).diagnostics()))
        .isEqualTo(expected);
  }

  @Test
  void aMissingNumberIsTracedToItsLine() {
    Source listing = Qasm.source("0x1, 0x2, | 0x3, | 0x5, 0x6, | 0x7, 0x8,");
    assertThat(Qasm.refusal(() -> HexListing.read(listing)).getMessage())
        .contains("t.qasm:2:1: note: or a number is missing here");
  }

  @Test
  void aBinaryHasTheLowByteFirstAndWholeWords(@TempDir Path folder) throws IOException {
    byte[] bytes = Programs.toBytes(Qasm.assemble(PROGRAM).program());
    assertThat(bytes).startsWith(1, 0, 0, 0, 0x27, 0x08);
    assertThat(VideoCore4.read(Files.write(folder.resolve("a.bin"), bytes)).words())
        .isEqualTo(WORDS);
    Path cut = Files.write(folder.resolve("cut.bin"), new byte[11]);
    assertThat(Qasm.refusal(() -> VideoCore4.read(cut)).getMessage())
        .contains("word 2 has 3 of its 8");
  }

  @Test
  void aCommentCannotSwallowTheNextLineOfC() throws IOException {
    StringBuilder text = new StringBuilder();
    new CText(Qasm.assemble("mov r0, 1 # C:\\ | nop # what??/ "), "code").writeSource(true, text);
    assertThat(text).contains("uint32_t code[4]").doesNotContain("\\\n", "??/\n");
    assertThat(HexListing.read(Source.of("c", text.toString())).words()).isEqualTo(WORDS);
    assertThat(CText.nameFor("out/2 \"fft\".v1.c")).isEqualTo("_2__fft__v1");
  }

  @Test
  void headersHoldTheExports() throws IOException {
    StringBuilder text = new StringBuilder();
    CText code = new CText(Qasm.assemble(PROGRAM), "code");
    code.writeHeader(text);
    code.writeLinkerHeader(true, text);
    assertThat(text)
        .contains("#define last (code + 2)", "#define answer (42)", "extern uint64_t last[];");
    assertThat(Qasm.refusal(() -> new CText(code.assembly(), "last")).getMessage())
        .contains("`last`");
  }

  /** Finds its way through the file by the offsets of the System V ABI. */
  @Test
  void anObjectFileHasTheWordsAndTheSymbols() {
    byte[] bytes = ElfObject.of(Qasm.assemble(PROGRAM), "code");
    String text = new String(bytes, StandardCharsets.ISO_8859_1);
    ByteBuffer file = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    assertThat(text).startsWith("\u007fELF");
    int sections = file.getInt(32);
    assertThat(file.getLong(file.getInt(sections + 40 + 16) + 8)).isEqualTo(WORDS[1]);
    int table = sections + 2 * 40;
    int names = file.getInt(sections + 40 * file.getInt(table + 24) + 16);
    List<String> symbols = new ArrayList<>();
    for (int offset = 16; offset < file.getInt(table + 20); offset += 16) {
      int symbol = file.getInt(table + 16) + offset;
      int name = names + file.getInt(symbol);
      symbols.add(
          text.substring(name, text.indexOf(0, name))
              + (file.getShort(symbol + 14) == 1 ? " at " : " is ")
              + file.getInt(symbol + 4));
    }
    assertThat(symbols)
        .containsExactly(
            "code at 0", "code_end at 16", "code_size is 16", "last at 8", "answer is 42");
  }
}
