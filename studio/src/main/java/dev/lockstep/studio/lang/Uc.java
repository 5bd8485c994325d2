package dev.lockstep.studio.lang;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.Source;
import dev.lockstep.core.Span;
import dev.lockstep.imagine.Imagine;
import dev.lockstep.imagine.isa.Description;
import dev.lockstep.imagine.isa.Opcode;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Imagine's listings, for the standard machine. */
final class Uc implements Language {
  private static final Pattern WORD = Pattern.compile("[\\w#]+");
  private static final Pattern WRITE = Pattern.compile("^\\s*RF:\\d+:IN:.*?VAR: *([\\w#]+)");
  private static final String FIELDS =
      """
      instr | Begins an instruction: what all clusters do in one cycle.
      OP | The operation that a unit starts.
      RF | A register file: its number, IN or OUT, the port, and REG with the register.
      B | A bus. In each instruction one thing drives it, and any number take from it.
      MC | The microcontroller.
      STAGE | The stage of the software pipeline in which this takes effect.
      VAR | The name of the value that moves.
      DATATYPE | The type of the value that moves.
      LINE | The line of the kernel that this came from.
      SP_BASE | What is added to an address in the scratchpad.
      UCRF_RD UCRF_WR | The microcontroller register that is read, or written.
      INSTR_LOG | The latency and the name of a result.
      """;

  private static final List<Term> TERMS =
      Stream.concat(Stream.of(Opcode.values()).map(Uc::describe), Words.table(FIELDS).stream())
          .toList();

  private static Term describe(Opcode opcode) {
    return new Term(
        opcode.name(),
        "On the "
            + opcode.kind()
            + " unit: "
            + opcode.meaning()
            + ". Latency: "
            + Description.STANDARD.latency(opcode)
            + ".");
  }

  @Override
  public List<Diagnostic> check(Source source) {
    return Imagine.check(source).diagnostics();
  }

  @Override
  public Pattern words() {
    return WORD;
  }

  @Override
  public List<Term> terms(Source source) {
    return Stream.concat(TERMS.stream(), Words.terms(Words.find(source, WRITE)).stream()).toList();
  }

  /** A variable is defined where it is put in a register. */
  @Override
  public Optional<Span> definition(Source source, Span word) {
    return Words.nearest(Words.find(source, WRITE), word);
  }
}
