package dev.lockstep.vc4.asm;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.Span;
import dev.lockstep.vc4.asm.Layout.Slot;
import dev.lockstep.vc4.isa.Program;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A program, with what its source says beyond the words. */
public final class Assembly {
  /** A symbol for the linker: a byte offset in the program, or a plain number. */
  public record Export(String name, int value, boolean isOffset) {}

  private final Program program;
  private final List<Slot> slots;
  private final List<Export> exports;
  private final List<Diagnostic> warnings;

  Assembly(
      List<Slot> slots,
      Map<String, Integer> labels,
      List<Export> exports,
      List<Diagnostic> warnings) {
    long[] words = new long[slots.size()];
    List<Span> spans = new ArrayList<>(words.length);
    for (int i = 0; i < words.length; i++) {
      words[i] = slots.get(i).word;
      spans.add(slots.get(i).span);
    }
    this.program = new Program(words, spans, labels);
    this.slots = slots;
    this.exports = List.copyOf(exports);
    this.warnings = List.copyOf(warnings);
  }

  public Program program() {
    return program;
  }

  public List<Export> exports() {
    return exports;
  }

  public List<Diagnostic> warnings() {
    return warnings;
  }

  public boolean isData(int index) {
    return slots.get(index).isData;
  }
}
