package dev.lockstep.cli.imagine;

import dev.lockstep.cli.Command;
import dev.lockstep.cli.Flags;
import dev.lockstep.cli.Target;
import dev.lockstep.cli.Terminal;
import dev.lockstep.cli.UsageException;
import dev.lockstep.cli.Values;
import dev.lockstep.imagine.asm.Spellings;
import dev.lockstep.imagine.isa.Description;
import dev.lockstep.imagine.isa.Opcode;
import dev.lockstep.imagine.isa.Place;
import dev.lockstep.imagine.isa.RegisterFile;
import dev.lockstep.imagine.isa.Unit;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/** {@code lockstep machine}. */
final class MachineCommand implements Command {
  private static final Option WIRING =
      Flags.flag(null, "wiring", "list each unit's files and buses instead");

  private static final Option OPERATIONS =
      Flags.flag(null, "operations", "list the operations, with their latencies, instead");

  @Override
  public Syntax syntax() {
    return new Syntax(
        Target.IMAGINE,
        "machine",
        List.of(),
        "Print the standard description of Imagine, to change and give to --machine.",
        "-o wide.machine",
        List.of(Flags.OUTPUT, WIRING, OPERATIONS, ImagineCommands.MACHINE));
  }

  @Override
  public boolean run(CommandLine line, Terminal terminal) {
    Description machine = ImagineCommands.machine(line);
    String lists =
        (line.hasOption(WIRING) ? wiring(machine) : "")
            + (line.hasOption(OPERATIONS) ? operations(machine) : "");
    if (line.hasOption(ImagineCommands.MACHINE) && lists.isEmpty()) {
      throw new UsageException("--machine goes with --wiring or --operations");
    }
    String text = lists.isEmpty() ? Description.STANDARD_TEXT : lists;
    terminal.write(
        Values.file(line, Flags.OUTPUT), ImagineCommands.inputs(line), out -> out.write(text));
    return true;
  }

  private static String operations(Description machine) {
    return Stream.of(Opcode.values())
        .map(
            opcode ->
                "%-10s  %-16s  %2s  %s\n"
                    .formatted(opcode, opcode.kind(), machine.latency(opcode), opcode.meaning()))
        .collect(Collectors.joining());
  }

  private static String wiring(Description machine) {
    StringBuilder text = new StringBuilder();
    for (Unit unit : machine.units()) {
      text.append(unit).append('\n');
      for (RegisterFile file : unit.inputs()) {
        String input = Spellings.of(new Place.Input(unit, file), false);
        text.append(
            "  %s = B:%s = %s, %s registers\n".formatted(input, file.bus(), file, file.size()));
      }
      for (int port = 0; port < unit.buses().size(); port++) {
        text.append(
            "  B:%s = %s\n"
                .formatted(
                    unit.buses().get(port), Spellings.of(new Place.Output(unit, port), true)));
      }
    }
    return text.toString();
  }
}
