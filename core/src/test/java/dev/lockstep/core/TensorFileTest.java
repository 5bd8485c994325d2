package dev.lockstep.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HexFormat;
import java.util.Random;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TensorFileTest {
  @TempDir Path folder;

  private Tensor csv(String text) throws IOException {
    return TensorFile.read(Files.writeString(folder.resolve("a.csv"), text.replace('|', '\n')));
  }

  private Tensor npy(String dictionary, String data) throws IOException {
    String header = "\u0093NUMPY\1\0" + (char) dictionary.length() + "\0" + dictionary;
    Path file = Files.writeString(folder.resolve("a.npy"), header, StandardCharsets.ISO_8859_1);
    return TensorFile.read(
        Files.write(file, HexFormat.of().parseHex(data), StandardOpenOption.APPEND));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1.5,-2|3e2,4",
        "\uFEFFx,y\r|1.5, -2\r|\r|300,4\r|",
        "測定 2026 の結果||a;b|1,5;-2|300;4",
        "# コメント|1.5\t-2 # 一行目|300\t4\t|",
        "  1.5   -2|300 4",
        "2D flow|2027-01-04|the \"best\" run, 5\" disk|1st,2nd|1.5,-2|300,4",
        "\"1.5\",\"-2\",,|,,,|\"300\",\"4\",,"
      })
  void aTableLoadsHoweverItWasSaved(String text) throws IOException {
    Tensor table = csv(text);
    assertThat(table.shape()).containsExactly(2, 2);
    assertThat(table.toDoubles()).containsExactly(1.5, -2, 300, 4);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1,2|#DIV/0!,4|5,6",
        "#N/A|2|3",
        "1|#VALUE!|3",
        "1,#NAME?|3,4",
        "NA|2|3",
        "x|null,null|3,4",
        "1.5f|2|3",
        "5%|2",
        "0x1f|2",
        "\u22121.5|2",
        "\uFF11|2"
      })
  void aSpoiltNumberIsNotTakenForACommentOrAHeader(String text) {
    assertThatThrownBy(() -> csv(text)).hasMessageContaining("is not a number");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '=',
      textBlock =
          """
          1,2|3       = a.csv:2:1: error: this row has 1 values
          1,2|3,x     = a.csv:2:3: error: `x` is not a number
          1,2,3|4,,6  = a.csv:2:1: error: a cell is empty
          1,234;5|6;7 = may be a decimal point or mark thousands
          x||1|"2|3     = a.csv:4:1: error: a quotation mark is not closed
          only words  = the file has no numbers
          """)
  void aBadOrAmbiguousTableIsLocated(String text, String message) {
    assertThatThrownBy(() -> csv(text)).hasMessageContaining(message);
  }

  @Test
  void aSingleIsWrittenWithItsOwnDigits() throws IOException {
    StringWriter text = new StringWriter();
    long[] singles =
        DoubleStream.of(0.1f, 1e-5f, 3e20f, 1e7f, -0f, Float.NaN, 1 / 0f)
            .mapToLong(Double::doubleToRawLongBits)
            .toArray();
    TensorFile.writeCsv(new Tensor(Scalar.FLOAT32, new int[] {1, singles.length}, singles), text);
    assertThat(text).hasToString("0.1,1e-05,3e+20,10000000.0,-0.0,nan,inf\n");
  }

  @Test
  void aTableOfTooManyNumbersIsRefusedAtTheLineThatPassesTheLimit() {
    assertThatThrownBy(() -> csv(("1,".repeat(Tensor.MAX_ELEMENTS / 2) + "|").repeat(3)))
        .hasMessageContaining("a.csv:3:1: error: a tensor has at most");
  }

  @Test
  void wholeNumbersKeepAllTheirBits() throws IOException {
    assertThat(csv("18446744073709551615,9007199254740993").elements())
        .containsExactly(-1, (1L << 53) + 1);
  }

  @ParameterizedTest
  @CsvSource({
    "<i2, False, 010002000300040005000600",
    ">i2, False, 000100020003000400050006",
    "|u1, True, 010402050306",
    "<f2, False, 003c00400042004400450046"
  })
  void anArrayLoadsInEitherOrderAndByteOrder(String type, String columnMajor, String data)
      throws IOException {
    Tensor array =
        npy(
            "{'descr': '" + type + "', 'fortran_order': " + columnMajor + ", 'shape': (2, 3), }",
            data);
    assertThat(array.shape()).containsExactly(2, 3);
    assertThat(array.toDoubles()).containsExactly(1, 2, 3, 4, 5, 6);
  }

  @ParameterizedTest
  @CsvSource({
    "<c8, 0000803f000000c0",
    ">c8, 3f800000c0000000",
    "<c16, 000000000000f03f00000000000000c0"
  })
  void aComplexArrayLoadsAndSavesButIsNoTensor(String type, String data) {
    assertThatThrownBy(() -> npy("{'descr': '" + type + "', 'shape': (1,), }", data))
        .hasMessageContaining("its numbers are complex");
    TensorFile.writeNpy(folder.resolve("b.npy"), TensorFile.readNpy(folder.resolve("a.npy")));
    RawArray array = TensorFile.readNpy(folder.resolve("b.npy"));
    assertThat(new double[] {array.size(), array.real(0), array.imaginary(0)})
        .containsExactly(1, 1, -2);
  }

  @Test
  void aCutOrForeignArrayIsRefused() {
    assertThatThrownBy(() -> npy("{'descr': '<i2', 'shape': (2,), }", "0100"))
        .hasMessageContaining("needs 4 bytes of data, but it has 2");
    assertThatThrownBy(() -> npy("{'descr': '|O', 'shape': (1,), }", "00"))
        .hasMessageContaining("its type is `O`");
    assertThatThrownBy(() -> npy("{'descr': '<i2', 'shape': (99999999999, 9), }", ""))
        .hasMessageContaining("[limit]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.npy", "a.csv"})
  void aSavedTensorLoadsWithTheSameBits(String name) {
    double[] values =
        new Random(1)
            .longs(600)
            .mapToDouble(Double::longBitsToDouble)
            .filter(value -> !Double.isNaN(value))
            .limit(500)
            .toArray();
    TensorFile.write(folder.resolve(name), Tensor.of(values, 100, 5));
    assertThat(TensorFile.read(folder.resolve(name)))
        .usingRecursiveComparison()
        .isEqualTo(Tensor.of(values, 100, 5));
  }
}
