package dev.lockstep.mncore2.asm;

import static java.util.Objects.requireNonNull;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Progress;
import dev.lockstep.core.Source;
import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.mncore2.isa.Move;
import dev.lockstep.mncore2.isa.MvFields;
import dev.lockstep.mncore2.isa.MvMode;
import dev.lockstep.mncore2.isa.MvWord;
import dev.lockstep.mncore2.isa.Opcode;
import dev.lockstep.mncore2.isa.PeFields;
import dev.lockstep.mncore2.isa.PeWord;
import dev.lockstep.mncore2.isa.Program;
import dev.lockstep.mncore2.isa.Reduction;
import dev.lockstep.mncore2.isa.Statement;
import dev.lockstep.mncore2.isa.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Spells machine words as VSM, and assembles that again to see whether it gives them back. */
public final class Disassembler {
  private static final String NO_MASK = "mask 0";

  private final List<Program.Entry> entries;

  /** The transfer that last filled the turnaround register. */
  private Step.@Nullable L1Transfer turnaround;

  private Disassembler(Program program) {
    entries = program.entries();
  }

  public static Disassembly disassemble(Program program) {
    String text = Progress.during("disassembling", new Disassembler(program)::text);
    return new Disassembly(text, verify(program, text));
  }

  /**
   * Spells each statement so that it needs no mask statement, and so that a transfer or a matrix
   * read is written out wherever its result is used.
   */
  public static List<String> inFull(Program program) {
    Disassembler disassembler = new Disassembler(program);
    List<String> lines = new ArrayList<>();
    for (Program.Entry entry : program.entries()) {
      lines.add(
          entry.statement() instanceof PeWord word
              ? disassembler.spell(word, lines.size()).standingAlone()
              : spell(entry.statement()));
    }
    return lines;
  }

  private String text() {
    StringBuilder text = new StringBuilder();
    String standingMask = NO_MASK;
    for (int i = 0; i < entries.size(); i++) {
      int nops = nopsFrom(i);
      if (nops > 1) {
        text.append("nop/").append(nops);
        i += nops - 1;
      } else if (entries.get(i).statement() instanceof PeWord word) {
        StepText line = spell(word, i);
        String mask = word.isNop() ? standingMask : line.maskStatement().orElse(NO_MASK);
        text.append(mask.equals(standingMask) ? "" : mask + "\n").append(line.text());
        standingMask = mask;
      } else {
        text.append(spell(entries.get(i).statement()));
      }
      text.append('\n');
    }
    return text.toString();
  }

  /** Takes the PE words in their order. */
  private StepText spell(PeWord word, int index) {
    Step step = word.decode();
    StepText line = new StepText(word, step, turnaround, readers(index, step));
    turnaround = (step.flow() == Step.Flow.NORMAL && line.sends()) ? step.l1() : turnaround;
    return line;
  }

  private static String spell(Statement statement) {
    return statement instanceof MvWord word ? moveText(word.decode()) : statement.asmLine();
  }

  private int nopsFrom(int first) {
    int end = first;
    while (end < entries.size()
        && entries.get(end).statement() instanceof PeWord word
        && word.isNop()
        && word.get(PeFields.WAIT_TAG) == 0) {
      end++;
    }
    return end - first;
  }

  /** Returns the steps that can read what a step forwards. */
  private List<PeWord> readers(int index, Step step) {
    List<PeWord> readers = new ArrayList<>(1);
    boolean visible = step.flow() == Step.Flow.NORMAL;
    for (int i = index + 1; visible && i < entries.size(); i++) {
      if (entries.get(i).statement() instanceof PeWord word && !word.isNop()) {
        readers.add(word);
        visible = word.get(PeFields.FLOW) != Step.Flow.NORMAL.code();
      }
    }
    return readers;
  }

  private static String moveText(@Nullable Move move) {
    if (move == null) {
      return Opcode.Plain.MV_NOP.mnemonic();
    }
    MvMode mode = move.mode();
    Reduction reduction = move.reduction();
    Move.Indirection indirection =
        move.source().indirection() == null
            ? move.destination().indirection()
            : move.source().indirection();
    String form = requireNonNull(mode.form(move.source().memory(), move.destination().memory()));
    // In a reduction the source's field holds the operation, and a pair is in the PDM's group.
    int sourceUnit =
        reduction == null ? move.source().unit() : move.destination().unit() * Chip.L2BS_PER_GROUP;
    return (reduction == null ? mode.copyMnemonic() : mode.reduceMnemonic() + reduction.mnemonic())
        + ("/n" + move.chunks() * MvFields.CHUNK)
        + (move.tag() == 0 ? "" : MvFields.tagName(move.tag()))
        + ((indirection == null || indirection.run() == 0) ? "" : "nd" + indirection.run())
        + (move.priority() == 0 ? "" : "p" + move.priority())
        + endText(move.source(), sourceUnit, mode, form.contains("@>"))
        + endText(move.destination(), move.destination().unit(), mode, form.endsWith("@"));
  }

  private static String endText(Move.End end, int unit, MvMode mode, boolean namesGroup) {
    if (end.memory() != Memory.L2BM) {
      Move.Indirection indirection = end.indirection();
      String place =
          indirection == null
              ? end.memory().letters() + end.address()
              : "di" + indirection.firstEntry();
      return " $" + place + (namesGroup ? "@" + unit : "");
    }
    String group = namesGroup ? Integer.toString(unit / Chip.L2BS_PER_GROUP) : "";
    String l2b =
        (mode == MvMode.SINGLE || mode == MvMode.PARALLEL) ? "." + unit % Chip.L2BS_PER_GROUP : "";
    return " $lc" + end.address() + ((group + l2b).isEmpty() ? "" : "@" + group + l2b);
  }

  private static List<Diagnostic> verify(Program program, String text) {
    List<Program.Entry> again;
    try {
      again = Assembler.assembleLines(Source.of("<disassembly>", text)).entries();
    } catch (InputException refused) {
      return refused.diagnostics().stream().map(Diagnostic::asWarning).toList();
    }
    return IntStream.range(0, again.size())
        .filter(i -> !isSame(again.get(i).statement(), program.entries().get(i).statement()))
        .mapToObj(
            i ->
                Diagnostic.warning(
                        program.entries().get(i).span(),
                        "inexact",
                        "no VSM line gives exactly these bits")
                    .withNote(again.get(i).span(), "this is the nearest"))
        .toList();
  }

  private static boolean isSame(Statement one, Statement other) {
    return (one instanceof PeWord word && other instanceof PeWord second)
        ? word.hasBitsOf(second)
        : one.asmLine().equals(other.asmLine());
  }
}
