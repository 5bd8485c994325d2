package dev.lockstep.cli.studio;

import dev.lockstep.cli.Command;
import dev.lockstep.cli.Flags;
import dev.lockstep.cli.Target;
import dev.lockstep.cli.Terminal;
import dev.lockstep.core.Progress;
import dev.lockstep.studio.lsp.Server;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.util.List;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/** {@code lockstep lsp}. */
final class LspCommand implements Command {
  private static final Option STDIO =
      Flags.flag(null, "stdio", "is accepted because some editors add it");

  @Override
  public Syntax syntax() {
    return new Syntax(
        Target.ANY,
        "lsp",
        List.of(),
        "Serve an editor with diagnostics, hover, completion and definitions.",
        "--stdio",
        List.of(STDIO));
  }

  @Override
  public boolean run(CommandLine line, Terminal terminal) {
    // The protocol counts bytes, which the terminal's writer hides.
    try (Progress _ = Progress.idle()) {
      return Server.serve(terminal.in(), new FileOutputStream(FileDescriptor.out));
    }
  }
}
