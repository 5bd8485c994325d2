package dev.lockstep.cli;

import dev.lockstep.cli.studio.ServerTraining;
import dev.lockstep.core.Source;
import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.Level;
import dev.lockstep.mncore2.judge.Judge;
import dev.lockstep.mncore2.judge.Testcase;
import dev.lockstep.targets.cpu.CpuDevice;
import java.io.IOException;
import java.util.stream.Stream;

/** Uses each command once, so that the launcher can record which classes to load ahead of time. */
public final class Training {
  private static final String DENSE_STEPS =
      """
      gbfn $lm0 $nowrite; fvfma $lm0 $lm0 $lm0 $lr0v; l1bmrffadd $lm0 $lb0
      gmmul $lx $aluf $ls0v; iadd $lm0 $mauf $ln0v
      """;

  /** Command lines, to be run in the examples' folder. OUT is a folder for what they write. */
  private static final String MACHINES =
      """
      judge mncore2/saxpy/testcase.vsm mncore2/saxpy/solution.vsm
      judge -v mncore2/saxpy/testcase.vsm mncore2/sum-of-pe-numbers.vsm
      judge mncore2/saxpy/solution.vsm mncore2/saxpy/testcase.vsm
      judge --json mncore2/saxpy/testcase.vsm mncore2/saxpy/solution.vsm mncore2/fizzbuzz-pe.vsm
      run mncore2/fizzbuzz-pe.vsm mncore2/matrix-product.vsm mncore2/sum-of-pe-numbers.vsm
      asm mncore2/matrix-product.vsm
      assemble3 mncore2/sum-of-pe-numbers.vsm -o OUT/sum.asm
      gpfn3_package_main -i OUT/sum.asm
      disasm OUT/sum.asm
      check mncore2/sum-of-pe-numbers.vsm --testcase mncore2/saxpy/testcase.vsm
      asm vc4/dft256.qasm -o OUT/dft.hex
      vc4asm -V -i vc4.qinc -o OUT/dft.bin vc4/dft256.qasm
      disasm OUT/dft.hex
      check vc4/saxpy.qasm
      run vc4/squares.qasm --uniforms 0x1000 --save 0x1000:256=OUT/squares.bin --timing
      run vc4/saxpy.qasm --uniforms 0.5,0x1000,0x1000,30000 --save 0x1000:2000000=OUT/saxpy.bin
      run vc4/saxpy.qasm --load 0x1000:float32=vc4/ramp.csv --uniforms 2,0x1000,0x1000,2 --save 0x1000:1024:float32=OUT/signal.npy
      fft vc4/dft256.qasm OUT/signal.npy -o OUT/spectrum.npy
      run imagine/scale.uc --arg x=1,2,3,4,5,6,7,8 --arg factor=2 --save y=-
      disasm imagine/scale.uc
      check imagine/scale.uc
      run mncore2/saxpy/solution.vsm --load ((256:1))@LM0/Double=OUT/signal.npy --save ((8:1))@LM1/Double=OUT/y.csv
      testcase --in ((256:1))@LM0/Double=OUT/signal.npy --out ((256:1))@LM1/Double=OUT/signal.npy
      """;

  private static final String KERNELS =
      """
      compile mncore2/saxpy/saxpy.cl --target mncore2 --arg a=2.5 --testcase mncore2/saxpy/testcase.vsm --effort 1
      opt mncore2/saxpy/solution.vsm --testcase mncore2/saxpy/testcase.vsm --effort 1
      run kernels/saxpy.cl --global 8 --arg a=2 --arg x=kernels/ramp.csv --arg y=zeros:8 --save y=OUT/y.npy
      run kernels/group_sums.cl --global 8 --local 4 --arg x=OUT/y.npy --arg sums=zeros:2 --arg partial=local:16 --save sums=-
      compile vc4/sgemm.cl --target vc4 --global 96,1 --local 96,1 -o OUT/sgemm.c
      run showcase/exp2.cl --target vc4 --global 8 --arg x=kernels/ramp.csv --arg y=zeros:8
      run kernels/saxpy.cl --target imagine --global 64 --arg a=2 --arg x=zeros:64 --arg y=zeros:64
      flow cavity --size 128 --steps 600 --centrelines OUT/lines.csv --checkpoint OUT/state --json
      flow channel --size 32 --steps 2 --precision double --velocity OUT/u.npy
      run kernels/mandelbrot.cl -DMOST_STEPS=9 --global 4,4 --arg window=0,0,1,1 --arg steps=zeros:16 --json
      run showcase/exp2.cl --target mncore2 --global 8 --arg x=kernels/ramp.csv --arg y=zeros:8 --effort 1
      ulp exp --samples 100
      """;

  private Training() {}

  /** Takes a family of commands, as the launcher names it, and the folder to write in. */
  public static void main(String[] args) throws IOException {
    // The JVM writes no cache if it has loaded the Vector API.
    System.setProperty(CpuDevice.NO_VECTORS, "true");
    switch (args[0]) {
      case "machines" -> {
        run(MACHINES, args[1]);
        Judge.standard()
            .judge(Testcase.parse(denseTestcase()), Source.of("dense", DENSE_STEPS.repeat(16)));
      }
      case "kernels" -> run(KERNELS, args[1]);
      default -> {
        run("lsp --help", args[1]);
        ServerTraining.run();
      }
    }
    // Exiting loads classes too.
    System.exit(0);
  }

  private static void run(String lines, String folder) {
    for (String line : lines.lines().toList()) {
      Main.runAsProcess(
          Stream.of(line.split(" "))
              .map(word -> word.replace("OUT", folder))
              .toArray(String[]::new));
    }
  }

  /** Different data in every PE, so that the emulator's fast paths are loaded too. */
  private static Source denseTestcase() {
    StringBuilder inputs = new StringBuilder();
    StringBuilder outputs = new StringBuilder();
    for (int pe = 0; pe < Chip.L2BS * Chip.PES_PER_L2B; pe++) {
      String cell = "$lm0" + Level.PE.describe(pe) + " 1 ";
      inputs.append("d set " + cell + "l" + Integer.toHexString(Float.floatToIntBits(pe)) + "\n");
      outputs.append(
          "d getd "
              + cell
              + "# expect=[0.0, "
              + pe
              + ".0] / Float @["
              + pe
              + ",0],["
              + pe
              + ",1]\n");
    }
    return Source.of("dense", inputs + Testcase.SOLUTION_MARKER + "\n" + outputs);
  }
}
