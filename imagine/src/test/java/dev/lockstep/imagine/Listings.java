package dev.lockstep.imagine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Source;
import dev.lockstep.imagine.isa.Description;
import dev.lockstep.imagine.isa.Opcode;
import dev.lockstep.imagine.isa.RegisterFile;
import dev.lockstep.imagine.isa.Unit;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The listings that tests start from. */
final class Listings {
  private static final Path ROOT = Path.of(System.getProperty("lockstep.root"));
  static final Path SAMPLE = ROOT.resolveSibling("shared/samples/imagine-diff-kernel.uc");

  private Listings() {}

  /** Returns the real listing, and skips the test where it is absent. */
  static String sample() {
    assumeTrue(Files.exists(SAMPLE), "../shared is absent");
    return new String(Source.bytes(SAMPLE), UTF_8);
  }

  static String scale() {
    return new String(Source.bytes(ROOT.resolve("examples/imagine/scale.uc")), UTF_8);
  }

  /** Replaces the first occurrence of a text, which must have one. A bar is a line end. */
  static String broken(String text, String from, String to) {
    assertThat(text).contains(from);
    return text.replaceFirst(Pattern.quote(from), Matcher.quoteReplacement(to.replace("¦", "\n")));
  }

  static Imagine load(String text) {
    return new Imagine(Imagine.assemble(text));
  }

  /** Returns what the assembler rejects, or else what the checker finds. */
  static List<Diagnostic> check(String text) {
    try {
      return Imagine.check(Source.of("test.uc", text)).diagnostics();
    } catch (InputException rejected) {
      return rejected.diagnostics();
    }
  }

  /** Writes one operation on registers 0, whose results go to {@code RF:1} and {@code RF:2}. */
  static String single(Opcode opcode) {
    Unit unit = Description.STANDARD.units(opcode.kind()).getFirst();
    StringBuilder text = new StringBuilder("instr: 0\n" + unit.label() + ": OP: " + opcode + ",\n");
    for (int i = 0; i < opcode.operands(); i++) {
      RegisterFile file = unit.inputs().get(i);
      text.append(
          "B:%d = RF:%d:OUT:0:REG:0 VAR: %c,\n".formatted(file.bus(), file.number(), 'a' + i));
      text.append("%s:IN:%d = B:%d,\n".formatted(unit.label(), file.port(), file.bus()));
    }
    for (int i = 1; i < Description.STANDARD.latency(opcode); i++) {
      text.append("instr: " + i + "\n");
    }
    for (int port = 0; port < opcode.results(); port++) {
      int bus = unit.buses().get(port);
      text.append("B:%d = %s:OUT:%d,\n".formatted(bus, unit.label(), port));
      text.append("RF:%d:IN:0:REG:1 = B:%d VAR: r%d,\n".formatted(port + 1, bus, port));
    }
    return text.toString();
  }
}
