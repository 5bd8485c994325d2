import dev.lockstep.core.Source;
import dev.lockstep.core.Tensor;
import dev.lockstep.mncore2.MnCore2;
import dev.lockstep.mncore2.judge.Judge;
import dev.lockstep.mncore2.judge.Testcase;
import dev.lockstep.mncore2.judge.TestcaseWriter;
import dev.lockstep.mncore2.judge.Tolerance;
import dev.lockstep.mncore2.tensor.Placement;

// A tour of the Java API: computes x * x + 1 for eight numbers. See docs/mncore2-api.md.

static final String PROGRAM =
    """
    imm f"1" $nowrite
    fvfma $lm0 $lm0 $aluf $ln0
    """;

void main() {
  Placement input = Placement.parse("((4_PE:1, 2_W:1))@LM0 / Float");
  Placement output = Placement.parse("((4_PE:1, 2_W:1))@LM1 / Float");
  Tensor x = Tensor.of(new double[] {0, 1, 2, 3, 4, 5, 6, 7.5});

  MnCore2 chip = new MnCore2().load(input, x).load(MnCore2.assemble(PROGRAM));
  while (chip.next().isPresent()) {
    String line = chip.next().get().text();
    chip.step();
    IO.println("%-28s LM1[0] of PE 1 is %08x".formatted(line, chip.read("LM1", 1, 0)));
  }
  IO.println(Arrays.toString(chip.read(output).toDoubles()));

  Tensor expected = Tensor.of(Arrays.stream(x.toDoubles()).map(v -> v * v + 1).toArray());
  TestcaseWriter writer =
      new TestcaseWriter().input(input, x).output(output, expected, new Tolerance(1e-6, 0));
  Testcase testcase = Testcase.parse(Source.of("testcase", writer.text()));
  Source solution = Source.of("solution", PROGRAM);
  IO.println(Judge.standard().judge(testcase, solution).summary());
  IO.println("warnings: " + MnCore2.check(solution, testcase).diagnostics().size());
}
