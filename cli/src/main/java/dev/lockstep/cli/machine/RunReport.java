package dev.lockstep.cli.machine;

import dev.lockstep.cli.Flags;
import dev.lockstep.cli.Json;
import dev.lockstep.cli.Outputs;
import dev.lockstep.cli.Terminal;
import dev.lockstep.cli.UsageException;
import dev.lockstep.cli.Values;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.Tensor;
import dev.lockstep.core.TensorFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/**
 * The outputs of a machine's {@code run}. Saved numbers go to files or to standard output, and the
 * summary gives way to them there. With {@code --json} the warnings are a part of the object.
 */
public final class RunReport {
  private final Terminal terminal;
  private final boolean json;
  private final List<String> taken;
  private final List<Diagnostic> warnings = new ArrayList<>();
  private boolean printsData;

  /** Takes the files that no output may replace. */
  public RunReport(CommandLine line, Terminal terminal, List<String> inputs) {
    this.terminal = terminal;
    json = line.hasOption(Flags.JSON);
    taken = new ArrayList<>(inputs);
    // An emulator of one core is within every cap, but a bad value is still a mistake.
    Values.threads(line);
  }

  /** Returns a command's own options, and those of every {@code run}. */
  public static List<Option> optionsWith(Option... own) {
    return Stream.concat(Stream.of(own), Stream.of(Flags.JSON, Flags.THREADS)).toList();
  }

  /** Refuses, before a long run, an output that would replace an input or another output. */
  public void reserve(String file) {
    if (!file.equals(Terminal.STANDARD_STREAM)) {
      taken.add(Outputs.path(file, taken).toString());
    } else if (json) {
      throw new UsageException("--json and saved numbers cannot both have standard output");
    } else {
      printsData = true;
    }
  }

  /** Reserves an output for an array, whose name must tell its format. */
  public void reserveArray(String file) {
    reserve(file);
    isText(file);
  }

  /** Tells whether an array is written as CSV, as it is to standard output. */
  public static boolean isText(String file) {
    return file.equals(Terminal.STANDARD_STREAM) || TensorFile.isText(Path.of(file));
  }

  public void save(String file, Tensor array) {
    if (isText(file)) {
      terminal.write(file, List.of(), out -> TensorFile.writeCsv(array, out));
    } else {
      TensorFile.write(Path.of(file), array);
    }
  }

  public void warn(List<Diagnostic> found) {
    warnings.addAll(found);
    terminal.report(json ? List.of() : found);
  }

  /**
   * Prints the summary or the JSON object.
   *
   * @param members adds the machine's own members to that
   */
  public void print(long instructions, Supplier<String> summary, UnaryOperator<Json> members) {
    if (json) {
      members
          .apply(new Json().with("instructions", instructions))
          .with(warnings)
          .print(terminal.out());
    } else {
      (printsData ? terminal.err() : terminal.out()).append(summary.get());
    }
  }
}
