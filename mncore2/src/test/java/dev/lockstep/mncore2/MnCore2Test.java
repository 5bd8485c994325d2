package dev.lockstep.mncore2;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockstep.core.Machine;
import dev.lockstep.mncore2.emu.DumpLine;
import dev.lockstep.mncore2.emu.Emulator;
import dev.lockstep.mncore2.isa.Program;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class MnCore2Test {
  @Test
  void stepsOneWordAtATime() {
    MnCore2 chip = new MnCore2().load(Programs.assemble("ipassa $peid $lr0|nop/2|iinc $lr0 $lr0"));
    List<String> trace = new ArrayList<>();
    while (chip.next().isPresent()) {
      int line = chip.next().orElseThrow().line();
      assertThat(chip.step()).isTrue();
      trace.add(line + ":" + chip.read("GRF0", 64 + 5, 1));
    }
    assertThat(trace).containsExactly("1:5", "2:5", "2:5", "3:6");
    assertThat(chip.step()).isFalse();
  }

  @Test
  void steppingGivesWhatRunningDoes() {
    Program program = Programs.assemble(RandomPrograms.withData(new Random(7)));
    List<DumpLine> stepped = new ArrayList<>();
    MnCore2 chip = new MnCore2().onDump(stepped::add).load(program);
    program.entries().forEach(_ -> chip.step());
    assertThat(Programs.longWords(stepped))
        .isEqualTo(Programs.longWords(Programs.dump(program, Emulator.Options.DEFAULT)));
  }

  @Test
  void everySpaceCanBeReadToItsEnd() {
    MnCore2 chip = new MnCore2();
    for (Machine.Space space : chip.spaces()) {
      // The last mask entry is the pattern with every cycle on.
      assertThat(chip.read(space.name(), space.units() - 1, space.size() - 1))
          .isEqualTo(space.name().equals("MASK") ? 0xf : 0);
      assertThatThrownBy(() -> chip.read(space.name(), 0, space.size()))
          .isInstanceOf(IndexOutOfBoundsException.class);
    }
  }
}
