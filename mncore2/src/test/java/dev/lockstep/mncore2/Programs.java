package dev.lockstep.mncore2;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.core.Source;
import dev.lockstep.mncore2.asm.Assembler;
import dev.lockstep.mncore2.emu.DumpLine;
import dev.lockstep.mncore2.emu.Emulator;
import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.InstructionMode;
import dev.lockstep.mncore2.isa.Program;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.function.LongUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Runs small programs for tests. In their text a {@code |} ends a line too. */
public final class Programs {
  private Programs() {}

  public static Source source(String text) {
    return Source.of("test", text.replace('|', '\n'));
  }

  public static Program assemble(String text) {
    return Assembler.assemble(source(text));
  }

  /** Returns the text of a program's {@code .asm} file. */
  public static String words(Program program, InstructionMode mode) {
    mode.check(program);
    return program.entries().stream()
        .map(entry -> mode.asmLine(entry.statement()) + "\n")
        .collect(Collectors.joining());
  }

  public static List<DumpLine> dump(String text, Emulator.Options options) {
    return dump(assemble(text), options);
  }

  public static List<DumpLine> dump(Program program, Emulator.Options options) {
    List<DumpLine> lines = new ArrayList<>();
    new Emulator(options).run(program, lines::add);
    return lines;
  }

  /** Returns the long words that a program dumps, which must not depend on the sharing of rows. */
  public static long[] run(String text) {
    long[] shared = longWords(dump(text, new Emulator.Options(1, true, false)));
    assertThat(longWords(dump(text, new Emulator.Options(1, false, false)))).isEqualTo(shared);
    return shared;
  }

  /** Returns the dumped long words in hex, with blanks between them. */
  public static String hex(String text) {
    return Arrays.stream(run(text)).mapToObj(Long::toHexString).collect(Collectors.joining(" "));
  }

  public static long[] longWords(List<DumpLine> lines) {
    return lines.stream()
        .flatMapToLong(
            line ->
                line.request().range().words() == Chip.BUS_WORDS
                    ? Arrays.stream(new long[] {line.upper(), line.lower()})
                    : Arrays.stream(new long[] {line.upper()}))
        .toArray();
  }

  /** Spells long words as a payload of {@code d set} or {@code r}. */
  public static String payload(int count, LongUnaryOperator value) {
    return IntStream.range(0, count)
        .mapToObj(i -> HexFormat.of().toHexDigits(value.applyAsLong(i)))
        .collect(Collectors.joining());
  }
}
