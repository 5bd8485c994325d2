package dev.lockstep.cli.vc4;

import dev.lockstep.cli.Flags;
import dev.lockstep.cli.Target;
import dev.lockstep.cli.Terminal;
import dev.lockstep.cli.UsageException;
import dev.lockstep.cli.Values;
import dev.lockstep.cli.machine.StandIn;
import dev.lockstep.core.Source;
import dev.lockstep.vc4.asm.Assembler;
import dev.lockstep.vc4.asm.Assembly;
import dev.lockstep.vc4.asm.CText;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/** {@code vc4asm}. */
final class Vc4asm implements StandIn {
  private static final Map<OutputFormat, Option> OUTPUTS =
      new EnumMap<>(
          Map.of(
              OutputFormat.BINARY, Flags.valued("o", null, "OUT", "write a binary"),
              OutputFormat.HEX, Flags.valued("C", null, "OUT", "write hex to include in an array"),
              OutputFormat.C_SOURCE, Flags.valued("c", null, "OUT", "write a C file"),
              OutputFormat.ELF, Flags.valued("e", null, "OUT", "write an ELF object for ARM"),
              OutputFormat.HEADER, Flags.valued("h", null, "OUT", "write a header for -c or -e"),
              OutputFormat.LINKER_HEADER,
                  Flags.valued("H", null, "OUT", "write a header for -e that has no values")));

  private static final Option FIRST =
      Flags.valued("i", null, "FILE", "assemble FILE first, looking for it through -I");
  private static final Option COMMENTS =
      Flags.flag("v", null, "add offsets, labels and source lines to -C and -c");
  private static final Option UNNAMED =
      Flags.flag("s", null, "leave NAME, NAME_end and NAME_size out of -e and -H");

  @Override
  public Syntax syntax() {
    List<Option> options = new ArrayList<>(OUTPUTS.values());
    options.addAll(
        List.of(
            Vc4Commands.INCLUDE,
            FIRST,
            COMMENTS,
            UNNAMED,
            Vc4Commands.VERIFY,
            Vc4Commands.PAIRED_LOADS));
    options.addAll(
        Flags.refused("Q", "a program with errors is never written; -V alone only checks"));
    options.addAll(Flags.refused("P", "`lockstep disasm FILE.qasm` shows what the macros make"));
    return new Syntax(
        Target.VC4,
        "vc4asm",
        List.of("FILE..."),
        "Lockstep's assembler with vc4asm's flags. The files make one program.",
        "-V -C shader.hex -i vc4.qinc shader.qasm",
        options);
  }

  @Override
  public boolean run(CommandLine line, Terminal terminal) {
    Map<OutputFormat, String> files = files(line);
    Assembler assembler = Vc4Commands.assembler(line);
    List<Source> sources = new ArrayList<>();
    for (String name : Values.all(line, FIRST)) {
      sources.add(assembler.includes().find(name));
    }
    for (String file : line.getArgList()) {
      sources.add(terminal.read(file));
    }
    Assembly assembly = assembler.assemble(sources);
    Vc4Commands.warn(assembly, line, terminal);
    for (Map.Entry<OutputFormat, String> file : files.entrySet()) {
      // A header must use the name that the C file or the object defines, and those come first.
      boolean defines = file.getKey() == OutputFormat.ELF;
      String name = CText.nameFor(defines ? file.getValue() : files.values().iterator().next());
      OutputFormat.Job job =
          new OutputFormat.Job(assembly, name, !line.hasOption(UNNAMED), line.hasOption(COMMENTS));
      file.getKey().write(job, file.getValue(), line.getArgList(), terminal);
    }
    return true;
  }

  private static Map<OutputFormat, String> files(CommandLine line) {
    Map<OutputFormat, String> files = new EnumMap<>(OutputFormat.class);
    List<String> taken = new ArrayList<>(line.getArgList());
    taken.addAll(Values.all(line, FIRST));
    for (Map.Entry<OutputFormat, Option> output : OUTPUTS.entrySet()) {
      if (line.hasOption(output.getValue())) {
        String file = Values.all(line, output.getValue()).getLast();
        output.getKey().checkPlace(file, taken);
        taken.add(file);
        files.put(output.getKey(), file);
      }
    }
    if (files.isEmpty() && !line.hasOption(Vc4Commands.VERIFY)) {
      throw new UsageException("expected an output (-o, -C, -c, -e, -h or -H), or -V");
    }
    return files;
  }
}
