package dev.lockstep.bench;

import dev.lockstep.bench.flow.FlowRates;
import dev.lockstep.bench.scoreboard.LargeProduct;
import dev.lockstep.bench.scoreboard.Scoreboard;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Runs the benchmark sections named on the command line, or all, from the project's root. */
public final class Benchmarks {
  private Benchmarks() {}

  public static void main(String[] args) {
    Locale.setDefault(Locale.ROOT);
    Map<String, Runnable> sections = new LinkedHashMap<>();
    sections.put("training", TrainingStep::measure);
    sections.put("steps", StepClasses::measure);
    sections.put("judge", JudgeRate::measure);
    sections.put("tools", ToolRates::measure);
    sections.put("process", WholeProcess::measure);
    sections.put("growth", Growth::measure);
    sections.put("kernels", KernelRates::measure);
    sections.put("vc4asm", QpuAssembly::measure);
    sections.put("vc4run", QpuEmulation::measure);
    sections.put("imagine", ImagineRates::measure);
    sections.put("flow", FlowRates::measure);
    sections.put("math", MathSpeed::measure);
    sections.put("scoreboard", Scoreboard::measure);
    sections.put("studio", StudioSpeed::measure);
    sections.put("lsp", LspSpeed::measure);
    sections.put("product", LargeProduct::measure);
    for (String name : args.length == 0 ? sections.keySet() : List.of(args)) {
      Runnable section = sections.get(name);
      if (section == null) {
        System.err.println("the sections are " + sections.keySet());
        System.exit(2);
        return;
      }
      System.out.println("\n## " + name + "\n");
      section.run();
    }
  }
}
