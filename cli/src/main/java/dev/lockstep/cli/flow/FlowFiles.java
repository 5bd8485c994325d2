package dev.lockstep.cli.flow;

import dev.lockstep.cli.Flags;
import dev.lockstep.cli.Terminal;
import dev.lockstep.cli.Values;
import dev.lockstep.core.OutputFile;
import dev.lockstep.flow.Flow;
import dev.lockstep.flow.output.CentreLines;
import dev.lockstep.flow.output.Picture;
import dev.lockstep.flow.output.Quantity;
import dev.lockstep.flow.output.Vtk;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/** The files that a flow writes. */
final class FlowFiles {
  static final Option CENTRELINES =
      Flags.valued(
          null, "centrelines", "FILE.csv", "write u and v along the lines through the middle");
  static final Option FORCES =
      Flags.valued(null, "forces", "FILE.csv", "write the obstacles' drag and lift over time");
  static final Option CHECKPOINT =
      Flags.valued(null, "checkpoint", "FILE", "save the state every minute, and at the end");
  static final Option SOURCE =
      Flags.valued(null, "source", "FILE.cl", "write the generated kernel");

  /** Those that can go to standard output. */
  static final List<Option> TEXTS = List.of(CENTRELINES, FORCES, SOURCE);

  private static final Map<Option, BiConsumer<Path, Flow>> FIELDS = new LinkedHashMap<>();

  static {
    FIELDS.put(
        Flags.valued(null, "image", "FILE.png", "draw the speed, with streamlines"),
        Picture::write);
    FIELDS.put(
        Flags.valued(null, "vtk", "FILE", "write the fields for ParaView, as .vtk or .vti"),
        Vtk::write);
    for (Quantity quantity : List.of(Quantity.VELOCITY, Quantity.PRESSURE)) {
      FIELDS.put(
          Flags.valued(null, quantity.toString(), "FILE.npy", "write that field for NumPy"),
          quantity::writeNpy);
    }
  }

  static final List<Option> ALL =
      Stream.of(List.of(CENTRELINES), FIELDS.keySet(), List.of(FORCES, SOURCE, CHECKPOINT))
          .flatMap(Collection::stream)
          .toList();

  private FlowFiles() {}

  static void text(CommandLine line, Option option, Terminal terminal, OutputFile.Content content) {
    String file = Values.last(line, option);
    if (file != null) {
      terminal.write(file, List.of(), content);
    }
  }

  static void writeFields(CommandLine line, Flow flow, Terminal terminal) {
    text(line, CENTRELINES, terminal, out -> CentreLines.write(flow, out));
    FIELDS.forEach(
        (option, writer) -> {
          String file = Values.last(line, option);
          if (file != null) {
            writer.accept(Path.of(file), flow);
          }
        });
  }
}
