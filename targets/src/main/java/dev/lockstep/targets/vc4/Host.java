package dev.lockstep.targets.vc4;

import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Parameter;
import dev.lockstep.compiler.run.Arguments;
import dev.lockstep.compiler.run.Buffers;
import dev.lockstep.compiler.run.Grid;
import dev.lockstep.compiler.run.LocalBytes;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.vc4.VideoCore4;
import dev.lockstep.vc4.emu.Memory;
import dev.lockstep.vc4.timing.Costs;
import dev.lockstep.vc4.timing.Timing;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The ARM's side of one launch: it lays out memory, gives the uniforms, and takes the results. */
record Host(Kernel.Signature signature, Shader shader, Arguments arguments) {
  void run(Grid grid, Vc4Device device) {
    VideoCore4 machine = new VideoCore4();
    Timing timing = Timing.of(machine.emulator(), Costs.PI_1);
    Map<Integer, Integer> words = load(machine.memory());
    words.put(Uniforms.SCRATCH, machine.memory().allocate(shader.scratchBytes()));
    words.put(Uniforms.CODE, machine.load(shader.program()));
    int[][] uniforms = new int[shader.setting().qpus()][];
    for (int qpu = 0; qpu < uniforms.length; qpu++) {
      words.put(Uniforms.QPU, qpu);
      uniforms[qpu] =
          Uniforms.of(signature).stream()
              .mapToInt(
                  word ->
                      word.op() == Op.ARGUMENT
                          ? words.getOrDefault(word.number(), 0)
                          : grid.query(word.op(), word.number()))
              .toArray();
    }
    try {
      device.run(machine.launch(words.getOrDefault(Uniforms.CODE, 0), uniforms), timing);
    } catch (InputException e) {
      throw new InputException(e.diagnostics().stream().map(this::inSource).toList());
    }
    List<Parameter> parameters = signature.parameters();
    for (int i = 0; i < parameters.size(); i++) {
      if (parameters.get(i).kind() == Parameter.Kind.OUTPUT) {
        MemorySegment array = Buffers.segment(arguments.objects()[i]);
        byte[] bytes = machine.memory().bytes(words.getOrDefault(i, 0), (int) array.byteSize());
        array.copyFrom(MemorySegment.ofArray(bytes));
      }
    }
  }

  /** Puts the arrays in memory, and returns the words of the arguments by their numbers. */
  private Map<Integer, Integer> load(Memory memory) {
    Setting setting = shader.setting();
    Map<Integer, Integer> words = new HashMap<>();
    for (int i = 0; i < arguments.objects().length; i++) {
      Object given = arguments.objects()[i];
      int second = Uniforms.second(signature, i);
      if (given instanceof LocalBytes(int bytes)) {
        words.put(i, memory.allocate(setting.teams() * Storage.padded(bytes)));
        words.put(second, (int) Storage.padded(bytes));
      } else if (given instanceof Number) {
        words.put(i, (int) arguments.numbers()[i]);
        words.put(second, (int) (arguments.numbers()[i] >> Integer.SIZE));
      } else if (setting.twins().get(i) != i) {
        words.put(i, words.get(setting.twins().get(i)));
      } else {
        MemorySegment array = Buffers.segment(given);
        int address = memory.allocate(array.byteSize());
        memory.write(address, ByteBuffer.wrap(array.toArray(ValueLayout.JAVA_BYTE)));
        words.put(i, address);
      }
    }
    return words;
  }

  /** Moves a fault from the line of the listing to that of the kernel. */
  private Diagnostic inSource(Diagnostic fault) {
    int word = shader.program().spans().indexOf(fault.span());
    return word < 0
        ? fault
        : Diagnostic.error(shader.origins().get(word), fault.rule(), fault.message());
  }
}
