package dev.lockstep.measure.sweep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.Source;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class RecordsTest {
  private static final Path SAMPLE =
      Path.of(System.getProperty("lockstep.root"), "../shared/samples/ldc-2d-k2200-results.txt");
  private static final String OURS =
      "ours = [((64, (32, 1), 'single', True, False), [10, 12, 31]),"
          + " (((8, 6, 4), (4, 2, 2), 'double', False, True), [0.5, 700])]\n";

  private final List<Diagnostic> warnings = new ArrayList<>();

  private Results read(String text) {
    return Records.read(Source.of("r.txt", text), warnings::add);
  }

  private static String written(Results results) throws IOException {
    StringWriter out = new StringWriter();
    Records.write(results, out);
    return out.toString();
  }

  @Test
  void theSampleIsReadAsFarAsItGoesAndWrittenAsItWas() throws IOException {
    assumeTrue(Files.exists(SAMPLE));
    String text = Files.readString(SAMPLE);
    Results results = read(text);
    assertThat(results.trials()).hasSize(85);
    assertThat(warnings)
        .singleElement()
        .extracting(Diagnostic::message)
        .asString()
        .contains("after 85 whole records");
    assertThat(results.best())
        .extracting(trial -> trial.setting().get("precision"))
        .containsExactly("double", "single");
    assertThat(results.best().getFirst().rate()).isEqualTo(326);
    assertThat(
            results.trials().stream().flatMap(trial -> trial.rates().stream()).max(Double::compare))
        .contains(831.0);
    assertThat(text).startsWith(written(results).replaceFirst("]\n$", ", "));
  }

  @Test
  void aFileMayBreakOffAnywhere() {
    int firstEnd = OURS.indexOf("]),") + 2;
    for (int length = firstEnd; length < OURS.length() - 2; length++) {
      warnings.clear();
      assertThat(read(OURS.substring(0, length)).trials()).hasSize(1);
      assertThat(warnings).hasSize(1);
    }
    assertThatThrownBy(() -> read(OURS.substring(0, firstEnd - 1)))
        .hasMessageContaining("no whole record");
  }

  @Test
  void aFileAsPeopleSaveItGivesTheSame() throws IOException {
    String messy =
        "\uFEFFResults [2027]\r\n# 結果 [(\r\n\r\n"
            + OURS.replace("), ((", "),\r\n\t((").replace('\'', '"').replace("]\n", ",\n] # end");
    assertThat(written(read(messy))).isEqualTo(OURS);
    assertThat(warnings).isEmpty();
  }

  @Test
  void aMalformedRecordIsAnErrorAtItsLine() {
    String twoLines = OURS.replace("), (((", "),\n(((");
    assertThatThrownBy(() -> read(twoLines.replace("double", "half")))
        .hasMessageContainingAll("r.txt:2:1", "expected a record");
    assertThatThrownBy(() -> read(twoLines.replace("700", "fast")))
        .hasMessageContainingAll("r.txt:2:", "expected rates");
    assertThatThrownBy(() -> read(OURS + OURS)).hasMessageContaining("end of the list");
    assertThatThrownBy(() -> read("")).hasMessageContaining("expected a list of records");
  }

  @Test
  void csvHasTheTrafficAndKeepsTextAsText() throws IOException {
    Trial first = read(OURS).trials().getFirst();
    Trial failed =
        new Trial(first.setting().with("precision", "=1+1"), first.work(), List.of(), "@no, never");
    StringWriter out = new StringWriter();
    ResultsCsv.write(new Results("", FlowSweep.UNIT, "precision", 0, List.of(first, failed)), out);
    assertThat(out.toString())
        .startsWith(
            "size,group,precision,cse,padding,mlups,gb_per_s,seconds,sample_1,sample_2,sample_3,failure\n64,32x1,single,on,off,12.0,0.86")
        .endsWith("\n64,32x1,'=1+1,on,off,,,,,,,\"'@no, never\"\n");
  }
}
