package dev.lockstep.measure.sweep;

import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;

/** Writes a sweep with a row for each setting. */
public final class ResultsCsv {
  /** What a spreadsheet would take for a formula. */
  private static final Pattern FORMULA = Pattern.compile("(?s)(?![-+][0-9.]+$)[-+=@\t\r].*");

  private ResultsCsv() {}

  public static void write(Results results, Writer out) throws IOException {
    CSVPrinter csv =
        new CSVPrinter(out, CSVFormat.DEFAULT.builder().setRecordSeparator('\n').get());
    int samples = results.trials().stream().mapToInt(trial -> trial.rates().size()).max().orElse(0);
    boolean isFlow = results.unit().equals(FlowSweep.UNIT);
    List<String> header = new ArrayList<>(results.trials().getFirst().setting().values().keySet());
    header.addAll(
        isFlow ? List.of("mlups", "gb_per_s", "seconds") : List.of("gb_per_s", "seconds"));
    IntStream.rangeClosed(1, samples).forEach(number -> header.add("sample_" + number));
    header.add("failure");
    csv.printRecord(header.stream().map(ResultsCsv::asText));
    for (Trial trial : results.trials()) {
      List<Object> row = new ArrayList<>();
      trial.setting().values().values().forEach(value -> row.add(asText(Setting.text(value))));
      if (trial.failure() == null) {
        row.addAll(
            isFlow
                ? List.of(trial.rate(), trial.traffic(), trial.seconds())
                : List.of(trial.rate(), trial.seconds()));
        row.addAll(trial.rates());
      }
      row.addAll(Collections.nCopies(header.size() - 1 - row.size(), ""));
      row.add(asText(Objects.requireNonNullElse(trial.failure(), "")));
      csv.printRecord(row);
    }
  }

  private static String asText(String text) {
    return FORMULA.matcher(text).matches() ? "'" + text : text;
  }
}
