package dev.lockstep.cli.kernel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.lockstep.cli.Run;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PerceptronExampleTest {
  @Test
  void theLossOnTheChipFallsAndFollowsThatOnTheCpu() throws Exception {
    Path folder = Launched.EXAMPLES.resolve("../mncore2/perceptron");
    Run run =
        Launched.java(Map.of(), folder.resolve("Perceptron.java"), folder.resolve("perceptron.cl"));
    List<double[]> rows =
        run.out()
            .lines()
            .skip(2)
            .map(
                line ->
                    Stream.of(line.strip().split(" +")).mapToDouble(Double::parseDouble).toArray())
            .toList();
    assertThat(rows).as(run.err()).hasSize(4);
    assertThat(rows).allSatisfy(row -> assertThat(row[1]).isCloseTo(row[2], within(1e-3)));
    assertThat(rows.getLast()[1]).isLessThan(rows.getFirst()[1] / 4);
  }
}
