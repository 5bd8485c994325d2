package dev.lockstep.bench;

import dev.lockstep.core.Source;
import dev.lockstep.mncore2.emu.Emulator;
import dev.lockstep.mncore2.judge.Judge;
import dev.lockstep.mncore2.judge.Testcase;

/** Times the Java API on one warm core: a solution's text to its verdict, on a parsed testcase. */
final class JudgeRate {
  private JudgeRate() {}

  static void measure() {
    Judge judge = new Judge(new Emulator.Options(1, true, false), false, false);
    for (Problem problem : Problem.all()) {
      Source source = Source.read(problem.testcase());
      Testcase testcase = Testcase.parse(source);
      String solution = Source.read(problem.solution()).text();
      Runnable judgement =
          () -> {
            if (!judge.judge(testcase, Source.of("solution", solution)).accepted()) {
              throw new IllegalStateException(problem.name() + " is not accepted");
            }
          };
      double[] seconds = Stopwatch.medians(3, judgement, () -> Testcase.parse(source));
      System.out.printf(
          "%s: %,.0f judgements/s; parsing the testcase takes %.2f ms%n",
          problem.name(), 1 / seconds[0], seconds[1] * 1e3);
    }
  }
}
