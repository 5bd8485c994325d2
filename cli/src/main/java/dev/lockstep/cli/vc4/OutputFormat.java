package dev.lockstep.cli.vc4;

import dev.lockstep.cli.Outputs;
import dev.lockstep.cli.Terminal;
import dev.lockstep.cli.UsageException;
import dev.lockstep.core.OutputFile;
import dev.lockstep.vc4.asm.Assembly;
import dev.lockstep.vc4.asm.CText;
import dev.lockstep.vc4.asm.ElfObject;
import dev.lockstep.vc4.asm.Programs;
import java.util.List;
import java.util.Locale;

/** The files that an assembled program can become. */
enum OutputFormat {
  C_SOURCE,
  ELF,
  HEADER,
  LINKER_HEADER,
  HEX,
  BINARY;

  /**
   * What all outputs of a run have in common.
   *
   * @param name what C and the linker call the words
   * @param named whether an object file has symbols made from that name
   */
  record Job(Assembly assembly, String name, boolean named, boolean comments) {}

  /** Returns the format that a file's extension asks for. */
  static OutputFormat of(String file) {
    return switch (file.substring(Math.max(0, file.lastIndexOf('.'))).toLowerCase(Locale.ROOT)) {
      case ".hex" -> HEX;
      case ".bin" -> BINARY;
      case ".c" -> C_SOURCE;
      case ".h" -> HEADER;
      case ".o" -> ELF;
      default -> throw new UsageException("OUT must end in .hex, .bin, .c, .h or .o: " + file);
    };
  }

  /** Refuses a place that this output cannot go to. */
  void checkPlace(String file, List<String> others) {
    if (!file.equals(Terminal.STANDARD_STREAM)) {
      Outputs.path(file, others);
    } else if (this == BINARY || this == ELF) {
      throw new UsageException("binary output needs a file; /dev/stdout is one");
    }
  }

  void write(Job job, String file, List<String> inputs, Terminal terminal) {
    Assembly assembly = job.assembly();
    if (this == BINARY || this == ELF) {
      byte[] bytes =
          this == BINARY
              ? Programs.toBytes(assembly.program())
              : ElfObject.of(assembly, job.named() ? job.name() : null);
      OutputFile.writeBytes(Outputs.path(file, inputs), stream -> stream.write(bytes));
      return;
    }
    terminal.write(
        file,
        inputs,
        out -> {
          switch (this) {
            case C_SOURCE -> new CText(assembly, job.name()).writeSource(job.comments(), out);
            case HEADER -> new CText(assembly, job.name()).writeHeader(out);
            case LINKER_HEADER ->
                new CText(assembly, job.name()).writeLinkerHeader(job.named(), out);
            default -> CText.writeHex(assembly, job.comments(), out);
          }
        });
  }
}
