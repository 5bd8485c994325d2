package dev.lockstep.targets.mncore2.pack;

import dev.lockstep.core.Span;
import dev.lockstep.mncore2.isa.Opcode;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A line of the output: a step of the PEs, or an MV. */
final class Line {
  final List<String> expressions = new ArrayList<>(2);

  /** The forms that reach above the PEs. */
  final List<Form> forms = new ArrayList<>(0);

  final boolean isMove;
  @Nullable String wait;
  boolean keepsForwarded;

  private final Set<String> notes = new LinkedHashSet<>();
  private final Set<String> origins = new LinkedHashSet<>();

  Line(boolean isMove) {
    this.isMove = isMove;
  }

  boolean isNop() {
    return expressions.isEmpty() && wait == null;
  }

  /** Adds an instruction's comment and source line to the line's comment. */
  void credit(Instruction instruction) {
    if (!instruction.note().isBlank()) {
      notes.add(instruction.note().strip());
    }
    Span span = instruction.span();
    if (span != null && span.line() > 0) {
      String file = span.file();
      origins.add(file.substring(file.lastIndexOf('/') + 1) + ":" + span.line());
    }
  }

  String code() {
    List<String> parts = new ArrayList<>(expressions);
    if (expressions.isEmpty() || keepsForwarded) {
      parts.addFirst(
          (expressions.isEmpty() ? Opcode.Plain.NOP : Opcode.Plain.NO_FORWARD).mnemonic());
    }
    if (wait != null) {
      parts.add(wait);
    }
    return String.join("; ", parts);
  }

  /** Returns the comment without its sign. A note or a file's name cannot end the line. */
  String comment() {
    char[] text = (String.join("; ", notes) + " " + String.join(" ", origins)).toCharArray();
    for (int i = 0; i < text.length; i++) {
      text[i] = Character.isISOControl(text[i]) ? ' ' : text[i];
    }
    return new String(text).strip();
  }
}
