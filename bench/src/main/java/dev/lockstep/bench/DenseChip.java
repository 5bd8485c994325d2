package dev.lockstep.bench;

import dev.lockstep.core.Source;
import dev.lockstep.mncore2.arith.FloatFormat;
import dev.lockstep.mncore2.asm.Assembler;
import dev.lockstep.mncore2.emu.Emulator;
import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.DebugRange;
import dev.lockstep.mncore2.isa.DebugSet;
import dev.lockstep.mncore2.isa.DramLoad;
import dev.lockstep.mncore2.isa.Level;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.mncore2.isa.Precision;
import dev.lockstep.mncore2.isa.Program;
import dev.lockstep.mncore2.isa.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Makes emulators that share no rows, with different normally distributed data in every PE. */
final class DenseChip {
  /** LM0 and GRF0 hold data below this address. */
  static final int DATA_WORDS = 128;

  /** From here GRF0 holds as much again in block floats. */
  static final int BLOCK_FLOATS = 256;

  /** Each DRAM holds data below this address. */
  static final int DRAM_WORDS = 32768;

  private DenseChip() {}

  static Program assemble(CharSequence text) {
    return Assembler.assemble(Source.of("benchmark", text.toString()));
  }

  static Emulator of(Precision precision, int threads) {
    Emulator emulator = new Emulator(new Emulator.Options(threads, false, false));
    Random random = new Random(1);
    FloatFormat format = FloatFormat.of(precision);
    List<Statement> loads = new ArrayList<>();
    for (int pe = 0; pe < Chip.L2BS * Chip.PES_PER_L2B; pe++) {
      int[] selectors = new int[Level.ALL.size()];
      for (int depth = selectors.length - 1, rest = pe; depth >= 0; depth--) {
        selectors[depth] = rest % Level.ALL.get(depth).count();
        rest /= Level.ALL.get(depth).count();
      }
      for (Memory memory : List.of(Memory.LM0, Memory.GRF0)) {
        DebugRange range = new DebugRange(memory, 2, 0, DATA_WORDS / 2, selectors);
        loads.add(new DebugSet("", range, normal(random, format, range.count())));
      }
    }
    for (int group = 0; group < Chip.GROUPS; group++) {
      loads.add(new DramLoad("", group, 0, normal(random, format, DRAM_WORDS)));
    }
    Source source = Source.of("data", "");
    emulator.run(
        new Program(loads.stream().map(load -> new Program.Entry(load, source, 1)).toList()),
        _ -> {});
    emulator.run(assemble(spread(precision)), _ -> {});
    return emulator;
  }

  /** Fills the block floats, the matrix register, L1BM, L2BM and PDM from the data. */
  private static String spread(Precision precision) {
    char letter = precision.floatLetter();
    StringBuilder text = new StringBuilder();
    for (int address = 0; address < DATA_WORDS; address += 8) {
      String conversion = precision == Precision.HALF ? "hbfn/9" : letter + "bfn";
      text.append("%s $lm%dv $lr%dv\n".formatted(conversion, address, BLOCK_FLOATS + address));
      text.append("%smwrite $aluf $ly%d\n".formatted(letter, address / 2 % Chip.MATRIX_ROWS));
      text.append("l1bmd $lm%dv $lb%d\n".formatted(address, address * 32));
    }
    return text + "mvp/n16384 $d0 $lc0@.0\nmvp/n16384 $d16384 $lc0@.1\nmvp/n16384 $lc0@.0 $p0\n";
  }

  static long[] normal(Random random, FloatFormat format, int longWords) {
    long[] words = new long[longWords];
    for (int i = 0; i < words.length; i++) {
      for (int shift = 0; shift < Long.SIZE; shift += format.bits()) {
        long gaussian = Double.doubleToRawLongBits(random.nextGaussian());
        words[i] |= format.roundFrom(FloatFormat.DOUBLE, gaussian) << shift;
      }
    }
    return words;
  }
}
