package dev.lockstep.bench;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Times every command as a whole process, on a small input and on inputs 10 and 100 times as large.
 * The variable {@code ONLY} may hold a pattern for the rows.
 */
final class Growth {
  private static final int RUNS = Integer.parseInt(System.getenv().getOrDefault("RUNS", "3"));
  private static final int[] FACTORS = {1, 10, 100};
  private static final Pattern FILE = Pattern.compile("<([\\w.]+)>");
  private static final Pattern SIZE = Pattern.compile("\\{N/(\\d+)}");

  /**
   * A name, the small size with its unit, and a command line. That has files of {@link
   * GrowingInputs} in angle brackets, and fractions of the size in braces. What comes before {@code
   * &&} makes an input, and is not timed.
   */
  private static final String ROWS =
      """
      judge | 3000 lines | judge examples/mncore2/saxpy/testcase.vsm <solution.vsm>
      judge | 2560 elements | testcase --in SPREAD=<x.npy> --out SPREAD=<x.npy> --atol 1e-5 -o <case.vsm> \
      && judge <case.vsm> <nop.vsm>
      testcase | 2560 elements | testcase --in SPREAD=<x.npy> --out SPREAD=<x.npy> -o <case.vsm>
      asm .vsm | 3000 lines | asm <steps.vsm> -o <steps.asm>
      disasm .asm | 3000 lines | asm <steps.vsm> -o <steps.asm> && disasm <steps.asm>
      check .vsm | 3000 lines | check <steps.vsm>
      opt | 20 lines | opt <steps.vsm>
      run .vsm | 3000 lines | run <steps.vsm>
      run .vsm, .npy | 80000 elements | run <nop.vsm> --load PLAIN=<x.npy> --save PLAIN=<y.npy>
      asm .qasm | 3000 lines | asm <words.qasm> -o <words.hex>
      disasm .hex | 3000 lines | asm <words.qasm> -o <words.hex> && disasm <words.hex>
      check .qasm | 3000 lines | check <words.qasm>
      run .qasm | 80000 elements | run examples/vc4/saxpy.qasm --load 0x1000:float32=<x.npy> --uniforms 0.5,0x1000,0x1000,{N/16}
      run .qasm --timing | 80000 elements | run examples/vc4/saxpy.qasm --timing --load 0x1000:float32=<x.npy> --uniforms 0.5,0x1000,0x1000,{N/16}
      fft | 1024 points | fft examples/vc4/dft256.qasm <rows.npy> -o <y.npy>
      asm .uc | 500 instructions | asm <loop.uc> -o <copy.uc>
      disasm .uc | 500 instructions | disasm <loop.uc>
      check .uc | 20 instructions | check <loop.uc>
      run .uc | 80000 elements | run examples/imagine/scale.uc --arg x=<x.npy> --arg factor=2.5 --save y=<y.npy>
      run .cl, .npy | 80000 elements | BLEND
      run .cl, .csv | 20000 elements | run <blend.cl> --global {N/1} --arg x=<x.csv> --arg n=<n.csv> --arg y=zeros:{N/1} --save y=<y.csv>
      run .cl on opencl | 80000 elements | BLEND --target opencl
      run .cl on mncore2 | 8000 elements | BLEND --target mncore2
      run .cl on vc4 | 8000 elements | BLEND --target vc4
      run .cl on imagine | 8000 elements | BLEND --target imagine
      compile for cpu | 4 statements | compile <long.cl>
      compile for mncore2 | 4 statements | compile <long.cl> --target mncore2 --global 4096
      compile for vc4 | 4 statements | compile <long.cl> --target vc4
      compile for imagine | 4 statements | compile <long.cl> --target imagine --global 4096
      ulp | 100000 samples | ulp atan --samples {N/1}
      ulp in double | 500 samples | ulp atan --precision double --samples {N/1}
      flow, 500 steps | 12800 cells | flow channel --size {N/64},64 --steps 500
      flow, all files | 12800 cells | flow channel --size {N/64},64 --steps 2 --image <y.png> --vtk <y.vti> --checkpoint <state>
      flow --resume | 12800 cells | flow channel --size {N/64},64 --steps 2 --checkpoint <state> && flow channel --resume <state> --steps 4
      sweep of a flow | 12800 cells | sweep channel --size {N/64}x64 --precision single --cse on --padding on
      sweep of records | 100 trials | sweep <records.txt> --csv <y.csv> --plot <y.png>
      """
          .replace("SPREAD", "(({N/128}:1,16_MAB:1,4_PE:1,2_W:1))@LM0/Float")
          .replace("PLAIN", "(({N/2}:1,2_W:1))@DRAM/Float")
          .replace(
              "BLEND",
              "run <blend.cl> --global {N/1} --arg x=<x.npy> --arg n=<n.npy> --arg y=zeros:{N/1}"
                  + " --save y=<y.npy>");

  private static final List<String> WITHOUT_INPUT =
      List.of("--version", "completions bash", "machine", "devices", "showcase");

  private static final int SERVED_LINES = 1000;

  private Growth() {}

  static void measure() {
    Predicate<String> isPicked =
        Pattern.compile(System.getenv().getOrDefault("ONLY", "")).asPredicate();
    System.out.println("| Command | Small input | Seconds | x 10 | x 100 | MB | x 10 | x 100 |");
    System.out.println("|---|---|--:|--:|--:|--:|--:|--:|");
    for (String row : ROWS.lines().filter(isPicked).toList()) {
      String[] cells = row.split(" \\| ", -1);
      report(cells[0], cells[1], size -> run(cells[2], size));
    }
    Map.<String, Function<String, Processes.Cost>>of(
            "studio, to the program's end", StudioSpeed::opening,
            "lsp, to the first diagnostics", LspSpeed::opening)
        .entrySet()
        .stream()
        .filter(server -> isPicked.test(server.getKey()))
        .sorted(Map.Entry.comparingByKey())
        .forEach(
            server ->
                report(
                    server.getKey(),
                    SERVED_LINES + " lines",
                    size -> server.getValue().apply(GrowingInputs.file("steps.vsm", size))));
    for (String line : WITHOUT_INPUT.stream().filter(isPicked).toList()) {
      Processes.Cost cost = run(line, 0);
      System.out.printf("| %s | | %.2f | | | %.0f | | |%n", line, cost.seconds(), cost.megabytes());
    }
  }

  private static void report(String name, String small, IntFunction<Processes.Cost> job) {
    String[] amount = small.split(" ", 2);
    int size = Integer.parseInt(amount[0]);
    List<Processes.Cost> costs =
        IntStream.of(FACTORS).mapToObj(factor -> job.apply(factor * size)).toList();
    System.out.printf("| %s | %,d %s |", name, size, amount[1]);
    costs.forEach(cost -> System.out.printf(" %.2f |", cost.seconds()));
    costs.forEach(cost -> System.out.printf(" %,.0f |", cost.megabytes()));
    System.out.println();
  }

  private static Processes.Cost run(String template, int size) {
    String sized =
        SIZE.matcher(template).replaceAll(part -> "" + size / Integer.parseInt(part.group(1)));
    List<List<String>> commands =
        Stream.of(
                FILE.matcher(sized)
                    .replaceAll(name -> GrowingInputs.file(name.group(1), size))
                    .split(" && "))
            .map(line -> List.of(("./lockstep " + line).split(" ")))
            .toList();
    commands.subList(0, commands.size() - 1).forEach(Processes::seconds);
    return Processes.cost(commands.getLast(), RUNS);
  }
}
