package dev.lockstep.core;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;

/**
 * A table of numbers as people save it. Lines at the top with no number in them are titles or
 * headers, and blank lines and comments after {@code #} are skipped. The first line of numbers
 * gives the separator: a semicolon, a tab, a comma or blanks.
 */
final class Csv {
  private static final Pattern NUMBER =
      Pattern.compile(
          "[-+]?((\\d+\\.?\\d*|\\.\\d+)(e[-+]?\\d+)?|inf(inity)?|nan)", Pattern.CASE_INSENSITIVE);
  private static final Pattern INTEGER = Pattern.compile("[-+]?\\d{1,20}");

  /** With a decimal comma this is a number near 1, and with a thousands separator one near 1000. */
  private static final Pattern AMBIGUOUS = Pattern.compile("[-+]?[1-9]\\d{0,2},\\d{3}");

  private static final Pattern DECIMAL_COMMA =
      Pattern.compile("[-+]?\\d*,\\d+(e[-+]?\\d+)?", Pattern.CASE_INSENSITIVE);

  /**
   * What a spreadsheet writes for a formula that failed, such as {@code #DIV/0!}, is a cell and no
   * comment.
   */
  private static final Pattern COMMENT = Pattern.compile("#(?!N/A\\b|NV\\b|[A-Z/0]+[!?]).*");

  private final Source source;
  private final LongStream.Builder integers = LongStream.builder();
  private final LongStream.Builder floats = LongStream.builder();
  private boolean fitsSigned = true;
  private boolean fitsUnsigned = true;
  private boolean hasPlainDecimalComma;
  private @Nullable Diagnostic ambiguity;

  private Csv(Source source) {
    this.source = source;
  }

  static Tensor read(Source source) {
    return new Csv(source).table();
  }

  private Tensor table() {
    int rows = 0;
    int columns = 0;
    char separator = ',';
    for (int line = 1; line <= source.lineCount(); line++) {
      String text = COMMENT.matcher(source.line(line)).replaceFirst("");
      separator = rows == 0 ? separator(text) : separator;
      List<String> cells = cells(text, separator, line);
      if (cells.isEmpty() || (rows == 0 && isHeading(cells, separator))) {
        continue;
      }
      if (rows > 0 && cells.size() != columns) {
        throw error(
            source.at(line),
            "this row has " + cells.size() + " values, and those above have " + columns);
      }
      columns = cells.size();
      Tensor.size(new int[] {++rows, columns}, source.at(line));
      for (String cell : cells) {
        add(cell, line);
      }
    }
    if (rows == 0) {
      throw error(source.at(1), "the file has no numbers");
    }
    if (ambiguity != null && !hasPlainDecimalComma) {
      throw new InputException(ambiguity);
    }
    Scalar scalar = fitsSigned ? Scalar.INT64 : fitsUnsigned ? Scalar.UINT64 : Scalar.FLOAT64;
    return new Tensor(
        scalar,
        new int[] {rows, columns},
        (scalar.isFloat() ? floats : integers).build().toArray());
  }

  private static char separator(String line) {
    for (char candidate : new char[] {';', '\t', ','}) {
      if (line.strip().indexOf(candidate) >= 0) {
        return candidate;
      }
    }
    return ' ';
  }

  /** Words with blanks between them are a title even if one is a number, such as a year. */
  private static boolean isHeading(List<String> cells, char separator) {
    Stream<String> telling = separator == ' ' ? cells.stream().limit(1) : cells.stream();
    return telling.noneMatch(
        cell -> cell.startsWith("#") || NUMBER.matcher(cell.replace(',', '.')).matches());
  }

  private List<String> cells(String text, char separator, int line) {
    CSVFormat format =
        CSVFormat.DEFAULT
            .builder()
            .setDelimiter(separator)
            .setIgnoreSurroundingSpaces(separator != ' ' && separator != '\t')
            .setTrim(true)
            .get();
    List<String> cells = new ArrayList<>();
    try (CSVParser parser = CSVParser.parse(text, format)) {
      for (CSVRecord row : parser) {
        row.stream()
            .map(String::strip)
            .filter(cell -> separator != ' ' || !cell.isEmpty())
            .forEach(cells::add);
      }
    } catch (IOException | UncheckedIOException _) {
      throw error(source.at(line), "a quotation mark is not closed");
    }
    // Spreadsheets pad rows with empty cells.
    while (!cells.isEmpty() && cells.getLast().isEmpty()) {
      cells.removeLast();
    }
    return cells;
  }

  private void add(String cell, int line) {
    String number = cell;
    if (DECIMAL_COMMA.matcher(cell).matches()) {
      number = cell.replace(',', '.');
      boolean ambiguous = AMBIGUOUS.matcher(cell).matches();
      hasPlainDecimalComma |= !ambiguous;
      if (ambiguous && ambiguity == null) {
        ambiguity =
            Diagnostic.error(
                    place(cell, line),
                    "csv",
                    "the comma in `" + cell + "` may be a decimal point or mark thousands")
                .withFix("save the numbers with a decimal point and no grouping");
      }
    }
    if (!NUMBER.matcher(number).matches()) {
      throw error(
          place(cell, line), cell.isEmpty() ? "a cell is empty" : "`" + cell + "` is not a number");
    }
    floats.add(Double.doubleToRawLongBits(FloatText.parse(number)));
    BigInteger whole = INTEGER.matcher(number).matches() ? new BigInteger(number) : null;
    fitsSigned &= whole != null && Scalar.INT64.holds(whole);
    fitsUnsigned &= whole != null && Scalar.UINT64.holds(whole);
    integers.add(whole == null ? 0 : whole.longValue());
  }

  private Span place(String cell, int line) {
    int start = source.line(line).indexOf(cell);
    return (cell.isEmpty() || start < 0)
        ? source.at(line)
        : source.at(line, start, start + cell.length());
  }

  private static InputException error(Span span, String message) {
    return new InputException(Diagnostic.error(span, "csv", message));
  }

  static void write(Tensor tensor, Writer out) throws IOException {
    int columns = tensor.shape().length < 2 ? 1 : tensor.shape()[tensor.shape().length - 1];
    for (int i = 0; i < tensor.elements().length; i++) {
      out.append(tensor.scalar().show(tensor.elements()[i]))
          .append((i + 1) % columns == 0 ? '\n' : ',');
    }
  }
}
