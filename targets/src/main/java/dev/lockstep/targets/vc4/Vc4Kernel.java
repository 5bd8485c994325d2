package dev.lockstep.targets.vc4;

import dev.lockstep.compiler.Program;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Parameter;
import dev.lockstep.compiler.pass.Groups;
import dev.lockstep.compiler.pass.Twins;
import dev.lockstep.compiler.run.Arguments;
import dev.lockstep.compiler.run.Buffers;
import dev.lockstep.compiler.run.Grid;
import dev.lockstep.compiler.run.LocalBytes;
import dev.lockstep.compiler.schedule.Budget;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Progress;
import dev.lockstep.targets.CompiledKernel;
import dev.lockstep.targets.Foreknown;
import dev.lockstep.targets.Refusals;
import dev.lockstep.vc4.VideoCore4;
import dev.lockstep.vc4.emu.Memory;
import dev.lockstep.vc4.isa.Chip;
import dev.lockstep.vc4.timing.Costs;
import dev.lockstep.vc4.timing.Timing;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A kernel for the QPUs, and the host's side of its launches. It has code for each setting. */
final class Vc4Kernel implements CompiledKernel {
  private static final Refusals.Reason NO_PRINTF =
      new Refusals.Reason(
          "a QPU cannot call printf",
          "write the values to an array, or try the kernel on --target cpu");

  private final Vc4Device device;
  private final Kernel kernel;
  private final int qpus;
  private final Budget budget;
  private final boolean showsGroups;
  private final Map<Setting, Shader> shaders = new HashMap<>();

  Vc4Kernel(Vc4Device device, Kernel lowered, int qpus, Budget budget) {
    this.device = device;
    this.kernel =
        Program.deeply(
            () -> {
              Kernel simplified = Shader.OPTIMIZER.simplify(lowered);
              Refusals.check(simplified, Map.of(Refusals.Statement.PRINTF, NO_PRINTF));
              return simplified;
            });
    this.qpus = qpus;
    this.budget = budget;
    showsGroups = Program.deeply(() -> Groups.showIn(kernel));
  }

  @Override
  public Kernel.Signature signature() {
    return kernel.signature();
  }

  @Override
  public String listing() {
    return listing(Foreknown.NOTHING);
  }

  /** Sizes and numbers are uniforms, so only the size of a work-group can change the code. */
  @Override
  public String listing(Foreknown launch) {
    List<Integer> group =
        signature().groupSize().isEmpty() ? List.of(Chip.LANES, 1, 1) : signature().groupSize();
    return shader(Twins.none(signature()), launch.grid() == null ? group : group(launch.grid()))
        .text();
  }

  private List<Integer> group(Grid given) {
    Grid grid = given.requiredBy(signature()).withDefaultLocal(qpus * Chip.LANES);
    return IntStream.of(grid.local()).boxed().toList();
  }

  private Shader shader(List<Integer> twins, List<Integer> group) {
    Setting setting = new Setting(qpus, twins, showsGroups ? group : List.of());
    if (setting.teams() == 0) {
      throw refusal(
          "a work-group has at most %d work-items on %d QPUs, not %d"
              .formatted(qpus * Chip.LANES, qpus, setting.groupItems()));
    }
    return shaders.computeIfAbsent(
        setting,
        _ ->
            Program.deeply(
                () -> Progress.during("compiling", () -> Shader.compile(kernel, setting, budget))));
  }

  private InputException refusal(String message) {
    return new InputException(Diagnostic.error(signature().span(), "launch", message));
  }

  @Override
  public void launch(Grid grid, Object... given) {
    Arguments arguments = bind(given);
    for (int d = 0; d < Grid.DIMENSIONS; d++) {
      if (grid.offset()[d] + grid.global()[d] >= Setting.MAX_EXTENT) {
        throw refusal("on the QPUs, global sizes and ids are below " + Setting.MAX_EXTENT);
      }
    }
    if (grid.items() == 0) {
      return;
    }
    Shader shader = shader(Twins.of(signature(), arguments), group(grid));
    VideoCore4 machine = new VideoCore4();
    Timing timing = Timing.of(machine.emulator(), Costs.PI_1);
    Map<Integer, Integer> words = load(machine.memory(), shader.setting(), arguments);
    words.put(Uniforms.SCRATCH, machine.memory().allocate(shader.scratchBytes()));
    words.put(Uniforms.CODE, machine.load(shader.program()));
    int[][] uniforms = new int[shader.setting().qpus()][];
    for (int qpu = 0; qpu < uniforms.length; qpu++) {
      words.put(Uniforms.QPU, qpu);
      uniforms[qpu] =
          Uniforms.of(signature()).stream()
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
      throw new InputException(
          e.diagnostics().stream().map(fault -> inSource(fault, shader)).toList());
    }
    List<Parameter> parameters = signature().parameters();
    for (int i = 0; i < parameters.size(); i++) {
      if (parameters.get(i).kind() == Parameter.Kind.OUTPUT) {
        MemorySegment array = Buffers.segment(arguments.objects()[i]);
        byte[] bytes = machine.memory().bytes(words.getOrDefault(i, 0), (int) array.byteSize());
        array.copyFrom(MemorySegment.ofArray(bytes));
      }
    }
  }

  /** Puts the arrays in memory, and returns the words of the arguments by their numbers. */
  private Map<Integer, Integer> load(Memory memory, Setting setting, Arguments arguments) {
    Map<Integer, Integer> words = new HashMap<>();
    for (int i = 0; i < arguments.objects().length; i++) {
      Object given = arguments.objects()[i];
      int second = Uniforms.second(signature(), i);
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
  private static Diagnostic inSource(Diagnostic fault, Shader shader) {
    int word = shader.program().spans().indexOf(fault.span());
    return word < 0
        ? fault
        : Diagnostic.error(shader.origins().get(word), fault.rule(), fault.message());
  }
}
