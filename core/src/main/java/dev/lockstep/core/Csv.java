package dev.lockstep.core;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/**
 * A table of numbers as people save it. Lines at the top with no number in them are titles or
 * headers, and blank lines and comments after {@code #} are skipped. The first line of numbers
 * gives the separator: a semicolon, a tab, a comma or blanks.
 */
final class Csv {
  /**
   * What a spreadsheet writes for a formula that failed, such as {@code #DIV/0!}, is a cell and no
   * comment.
   */
  private static final Pattern COMMENT = Pattern.compile("#(?!N/A\\b|NV\\b|[A-Z/0]+[!?]).*");

  /**
   * What stands for a missing or mistyped number. To take it for a header would shift the array.
   */
  private static final Pattern SPOILT_NUMBER =
      Pattern.compile(
          "N/?A|null|none|true|false|[-?]|[-+\u2212$]?\\.?\\p{Nd}[\\p{Nd}\\p{Punct}]*(\\p{Alpha}|[ex]\\S+)?",
          Pattern.CASE_INSENSITIVE);

  private static final Pattern DATE = Pattern.compile("\\d+([-/.])\\d+\\1\\d+");

  /** So much of a line shows whether it is a heading. */
  private static final int TELLING_LENGTH = 1 << 16;

  private final Source source;

  private Csv(Source source) {
    this.source = source;
  }

  static Tensor read(Source source) {
    Csv file = new Csv(source);
    for (int line = 1; line <= source.lineCount(); line++) {
      String text = file.withoutComment(line);
      char separator = separator(text);
      if (!isHeading(text.substring(0, Math.min(text.length(), TELLING_LENGTH)), separator)) {
        return file.table(line, separator);
      }
    }
    throw CsvNumbers.error(source.at(1), "the file has no numbers");
  }

  private String withoutComment(int line) {
    String text = source.line(line);
    return text.indexOf('#') < 0 ? text : COMMENT.matcher(text).replaceFirst("");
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
  private static boolean isHeading(String text, char separator) {
    try (CSVParser parser = parser(text, separator)) {
      List<String> cells = parser.stream().flatMap(row -> cells(row, separator).stream()).toList();
      boolean hasNumber =
          cells.stream()
              .limit(separator == ' ' ? 1 : Long.MAX_VALUE)
              .anyMatch(
                  cell -> cell.startsWith("#") || CsvNumbers.isNumber(cell.replace(',', '.')));
      return cells.isEmpty() || !(hasNumber || cells.stream().allMatch(Csv::isSpoiltNumber));
    } catch (IOException | UncheckedIOException _) {
      // A title may have any quotation marks, and a row of numbers is refused when it is read.
      return !text.matches("\\W*\\d.*");
    }
  }

  private static boolean isSpoiltNumber(String cell) {
    return SPOILT_NUMBER.matcher(cell).matches() && !DATE.matcher(cell).matches();
  }

  private static CSVParser parser(String text, char separator) throws IOException {
    return CSVParser.parse(
        text,
        CSVFormat.DEFAULT
            .builder()
            .setDelimiter(separator)
            .setIgnoreSurroundingSpaces(separator != ' ' && separator != '\t')
            .setIgnoreEmptyLines(false)
            .get());
  }

  private static List<String> cells(CSVRecord row, char separator) {
    List<String> cells = new ArrayList<>(row.size());
    for (String value : row.values()) {
      if (separator != ' ' || !value.isBlank()) {
        cells.add(value.strip());
      }
    }
    // Spreadsheets pad rows with empty cells.
    while (!cells.isEmpty() && cells.getLast().isEmpty()) {
      cells.removeLast();
    }
    return cells;
  }

  /** Counts those that are not empty, in a fraction of the time and memory that parsing takes. */
  private static int countCells(String text, char separator) {
    int count = 0;
    boolean isQuoted = false;
    boolean isCounted = false;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '"') {
        isQuoted = !isQuoted;
      } else if (c == separator && !isQuoted) {
        isCounted = false;
      } else if (c > ' ' && !isCounted) {
        isCounted = true;
        count++;
      }
    }
    return count;
  }

  private Tensor table(int firstLine, char separator) {
    int count = 0;
    StringBuilder body = new StringBuilder(source.text().length() + 1);
    for (int line = firstLine; line <= source.lineCount(); line++) {
      String text = withoutComment(line);
      count += countCells(text, separator);
      if (count > Tensor.MAX_ELEMENTS) {
        throw Tensor.tooLarge(Tensor.MAX_ELEMENTS, source.at(line));
      }
      body.append(text).append('\n');
    }
    CsvNumbers numbers = new CsvNumbers(source);
    int line = firstLine;
    try (Progress progress = Progress.of("reading an array");
        CSVParser parser = parser(body.toString(), separator)) {
      for (CSVRecord row : parser) {
        List<String> cells = cells(row, separator);
        if (!cells.isEmpty()) {
          numbers.addRow(cells, line);
        }
        line = firstLine + (int) parser.getCurrentLineNumber();
        progress.at(line, source.lineCount());
      }
    } catch (IOException | UncheckedIOException _) {
      throw CsvNumbers.error(source.at(line), "a quotation mark is not closed");
    }
    return numbers.table();
  }

  static void write(Tensor tensor, Writer out) throws IOException {
    int columns = tensor.shape().length < 2 ? 1 : tensor.shape()[tensor.shape().length - 1];
    long[] elements = tensor.elements();
    try (Progress progress = Progress.of("writing an array")) {
      for (int i = 0; i < elements.length; i++) {
        out.append(
                tensor.scalar() == Scalar.FLOAT32
                    ? FloatText.shortestSingle(Double.longBitsToDouble(elements[i]))
                    : tensor.scalar().show(elements[i]))
            .append((i + 1) % columns == 0 ? '\n' : ',');
        progress.at(i, elements.length);
      }
    }
  }
}
