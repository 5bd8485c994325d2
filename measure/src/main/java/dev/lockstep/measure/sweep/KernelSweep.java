package dev.lockstep.measure.sweep;

import dev.lockstep.compiler.Program;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.run.Buffers;
import dev.lockstep.compiler.run.Grid;
import dev.lockstep.core.Source;
import dev.lockstep.targets.CompiledKernel;
import dev.lockstep.targets.Device;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A kernel over its macros, and its global and local sizes. Its rate counts the bytes of each array
 * once, so that it compares with the memory's bandwidth.
 *
 * @param options a define may have several values, with commas between them
 * @param globals sizes with commas between the dimensions, each a product or quotient of numbers
 *     and macros
 * @param locals the same, or none to leave that to the device
 * @param arguments makes fresh ones for a build
 * @param guard runs a build's first launch, which may never end
 */
public record KernelSweep(
    Source source,
    @Nullable String kernel,
    Program.Options options,
    List<String> globals,
    List<String> locals,
    BiFunction<Program, Kernel.Signature, Object[]> arguments,
    BiConsumer<Kernel.Signature, Runnable> guard)
    implements Subject {
  /** These are words of OpenCL C, so no macro has their names. */
  private static final String GLOBAL = "global";

  private static final String LOCAL = "local";
  private static final String NUMBER = "0|[1-9][0-9]{0,8}";

  /** A comma outside brackets. */
  private static final Pattern BETWEEN_VALUES = Pattern.compile(",(?![^(\\[{]*[)\\]}])");

  @Override
  public String unit() {
    return "GB/s";
  }

  @Override
  public String kind() {
    return GLOBAL;
  }

  @Override
  public List<Setting> settings() {
    SequencedMap<String, List<?>> factors = new LinkedHashMap<>();
    factors.put(GLOBAL, globals);
    if (!locals.isEmpty()) {
      factors.put(LOCAL, locals);
    }
    for (String define : options.defines()) {
      String[] parts = (define.contains("=") ? define : define + "=1").split("=", 2);
      Stream<Object> values =
          BETWEEN_VALUES
              .splitAsStream(parts[1])
              .map(text -> text.matches(NUMBER) ? Long.valueOf(text) : text);
      factors.put(
          parts[0],
          Stream.concat(factors.getOrDefault(parts[0], List.of()).stream(), values)
              .distinct()
              .toList());
    }
    return Setting.combinations(factors);
  }

  @Override
  public Prepared prepare(Setting setting, Device device) {
    Grid all = Grid.of(sizes(setting, GLOBAL));
    Grid grid = locals.isEmpty() ? all : all.withLocal(sizes(setting, LOCAL));
    List<String> defines =
        setting.values().keySet().stream()
            .filter(name -> !name.equals(GLOBAL) && !name.equals(LOCAL))
            .map(name -> name + "=" + setting.get(name))
            .toList();
    Program program = Program.compile(source, new Program.Options(options.includePath(), defines));
    CompiledKernel built = device.build(program, kernel);
    Object[] values = arguments.apply(program, built.signature());
    long bytes = 0;
    for (int i = 0; i < values.length; i++) {
      if (built.signature().parameters().get(i).isBuffer()) {
        bytes += Buffers.segment(values[i]).byteSize();
        values[i] = device.buffer(values[i]);
      }
    }
    Prepared prepared = launches(device, built, grid, values, 1e-9 * Math.max(1, bytes));
    guard.accept(built.signature(), () -> prepared.runTimes().accept(1));
    return prepared;
  }

  static Prepared launches(
      Device device, CompiledKernel kernel, Grid grid, Object[] arguments, double gigabytes) {
    return new Prepared(
        new Trial.Work(gigabytes, gigabytes),
        times -> {
          for (long i = 0; i < times; i++) {
            kernel.launch(grid, arguments);
          }
          device.finish();
        },
        1);
  }

  private static int[] sizes(Setting setting, String factor) {
    return Stream.of(setting.get(factor).toString().split(",|(?<=[0-9])x(?=[0-9])", -1))
        .mapToInt(formula -> size(formula, setting))
        .toArray();
  }

  /** Quotients round up, so that the work-items cover all of the data. */
  private static int size(String formula, Setting setting) {
    long size = 1;
    for (String step : ("*" + formula).split("(?=[*/])", -1)) {
      String name = step.substring(1).strip();
      String text = setting.values().getOrDefault(name, name).toString();
      if (!text.matches(NUMBER) || text.equals("0")) {
        throw Sweep.error(
            "launch",
            "`"
                + name
                + "` in the size `"
                + formula
                + "` is neither a number from 1 nor a macro that is one");
      }
      long number = Long.parseLong(text);
      size =
          Math.min(
              step.startsWith("*") ? size * number : Math.ceilDiv(size, number), Integer.MAX_VALUE);
    }
    return (int) size;
  }
}
