package dev.lockstep.cli.vc4;

import dev.lockstep.cli.Terminal;
import dev.lockstep.cli.UsageException;
import dev.lockstep.core.Source;
import dev.lockstep.vc4.asm.Assembler;
import dev.lockstep.vc4.asm.Assembly;
import dev.lockstep.vc4.asm.CText;
import java.util.List;
import java.util.Locale;

/**
 * Writes what {@code compile --target vc4} made, in the form that the file's extension asks for.
 */
public final class CompiledOutput {
  private static final List<String> ASSEMBLED = List.of(".hex", ".bin", ".c", ".h", ".o");

  private CompiledOutput() {}

  /**
   * Takes the qasm of some kernels, which must be one. A C file begins with its notes for the host.
   */
  public static void write(
      int kernels, String qasm, String file, List<String> inputs, Terminal terminal) {
    if (kernels != 1) {
      throw new UsageException("a file for the QPUs holds one kernel: name it with --kernel");
    }
    if (ASSEMBLED.stream().noneMatch(file.toLowerCase(Locale.ROOT)::endsWith)) {
      terminal.write(file, inputs, out -> out.append(qasm));
      return;
    }
    Assembly assembly = Assembler.DEFAULT.assemble(List.of(Source.of(file, qasm)));
    String name = CText.nameFor(file);
    OutputFormat format = OutputFormat.of(file);
    if (format != OutputFormat.C_SOURCE) {
      format.write(new OutputFormat.Job(assembly, name, true, false), file, inputs, terminal);
      return;
    }
    terminal.write(
        file,
        inputs,
        out -> {
          for (String note : qasm.lines().takeWhile(line -> line.startsWith("#")).toList()) {
            out.append("//").append(note.substring(1)).append('\n');
          }
          new CText(assembly, name).writeSource(true, out);
        });
  }
}
