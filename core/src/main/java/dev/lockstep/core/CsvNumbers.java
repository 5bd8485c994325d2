package dev.lockstep.core;

import java.math.BigInteger;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Collects the cells of a {@link Csv} file. They are integers while all are whole and fit 64 bits,
 * and floats otherwise.
 */
final class CsvNumbers {
  private static final Pattern NUMBER =
      Pattern.compile(
          "[-+]?((\\d+\\.?\\d*|\\.\\d+)(e[-+]?\\d+)?|inf(inity)?|nan)", Pattern.CASE_INSENSITIVE);
  private static final Pattern INTEGER = Pattern.compile("[-+]?\\d{1,20}");

  /** With a decimal comma this is a number near 1, and with a thousands separator one near 1000. */
  private static final Pattern AMBIGUOUS = Pattern.compile("[-+]?[1-9]\\d{0,2},\\d{3}");

  private static final Pattern DECIMAL_COMMA =
      Pattern.compile("[-+]?\\d*,\\d+(e[-+]?\\d+)?", Pattern.CASE_INSENSITIVE);

  private final Source source;
  private final Matcher number = NUMBER.matcher("");
  private final Matcher integer = INTEGER.matcher("");
  private final LongStream.Builder integers = LongStream.builder();
  private final LongStream.Builder floats = LongStream.builder();
  private int rows;
  private int columns;
  private boolean fitsSigned = true;
  private boolean fitsUnsigned = true;
  private boolean hasPlainDecimalComma;
  private @Nullable Diagnostic ambiguity;

  CsvNumbers(Source source) {
    this.source = source;
  }

  static boolean isNumber(String cell) {
    return NUMBER.matcher(cell).matches();
  }

  static InputException error(Span span, String message) {
    return new InputException(Diagnostic.error(span, "csv", message));
  }

  void addRow(List<String> cells, int line) {
    if (rows > 0 && cells.size() != columns) {
      throw error(
          source.at(line),
          "this row has " + cells.size() + " values, and those above have " + columns);
    }
    columns = cells.size();
    rows++;
    for (String cell : cells) {
      add(cell, line);
    }
  }

  private void add(String cell, int line) {
    String text = cell.indexOf(',') < 0 ? cell : withPoint(cell, line);
    if (!number.reset(text).matches()) {
      throw error(
          place(cell, line), cell.isEmpty() ? "a cell is empty" : "`" + cell + "` is not a number");
    }
    floats.add(Double.doubleToRawLongBits(FloatText.parse(text)));
    if (fitsSigned || fitsUnsigned) {
      BigInteger whole = integer.reset(text).matches() ? new BigInteger(text) : null;
      fitsSigned &= whole != null && Scalar.INT64.holds(whole);
      fitsUnsigned &= whole != null && Scalar.UINT64.holds(whole);
      integers.add(whole == null ? 0 : whole.longValue());
    }
  }

  private String withPoint(String cell, int line) {
    if (!DECIMAL_COMMA.matcher(cell).matches()) {
      return cell;
    }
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
    return cell.replace(',', '.');
  }

  private Span place(String cell, int line) {
    int start = source.line(line).indexOf(cell);
    return (cell.isEmpty() || start < 0)
        ? source.at(line)
        : source.at(line, start, start + cell.length());
  }

  Tensor table() {
    if (ambiguity != null && !hasPlainDecimalComma) {
      throw new InputException(ambiguity);
    }
    Scalar scalar = fitsSigned ? Scalar.INT64 : fitsUnsigned ? Scalar.UINT64 : Scalar.FLOAT64;
    return new Tensor(
        scalar,
        new int[] {rows, columns},
        (scalar.isFloat() ? floats : integers).build().toArray());
  }
}
