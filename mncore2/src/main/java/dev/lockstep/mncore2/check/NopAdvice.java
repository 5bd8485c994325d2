package dev.lockstep.mncore2.check;

import dev.lockstep.core.Span;
import dev.lockstep.mncore2.isa.MvFields;
import dev.lockstep.mncore2.isa.PeFields;
import dev.lockstep.mncore2.isa.PeWord;
import dev.lockstep.mncore2.isa.Program;
import dev.lockstep.mncore2.isa.Step;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the nops of one line are for.
 *
 * @param spare how many can go, together with the spare ones of all other lines
 * @param reason why the others stay, or null if none does
 */
public record NopAdvice(Span span, int count, int spare, @Nullable String reason) {
  /** Drops each nop in turn if the rules allow it, with the spare ones before it gone. */
  static List<NopAdvice> of(Subject subject) {
    List<NopAdvice> advice = new ArrayList<>();
    List<Program.Entry> entries = subject.entries();
    Deque<Program.Entry> recent = new ArrayDeque<>();
    for (int index = subject.first(); index < subject.end(); index++) {
      Program.Entry entry = entries.get(index);
      if (!(entry.statement() instanceof PeWord word)) {
        continue;
      }
      if (word.isNop()) {
        String reason = reason(word, recent, entries.subList(index + 1, entries.size()));
        boolean sameLine = !advice.isEmpty() && advice.getLast().span().line() == entry.line();
        NopAdvice old = sameLine ? advice.removeLast() : new NopAdvice(entry.span(), 0, 0, null);
        advice.add(
            new NopAdvice(
                old.span,
                old.count + 1,
                old.spare + (reason == null ? 1 : 0),
                reason == null ? old.reason : reason));
        if (reason == null) {
          continue;
        }
      }
      recent.addFirst(entry);
      if (recent.size() > HazardRule.REACH) {
        recent.removeLast();
      }
    }
    return advice;
  }

  /** Takes the steps before a nop, nearest first, and all that follows it. */
  private static @Nullable String reason(
      PeWord nop, Deque<Program.Entry> before, List<Program.Entry> after) {
    int tag = nop.get(PeFields.WAIT_TAG);
    if (tag != 0) {
      return "it carries `wait " + MvFields.tagName(tag) + "`";
    }
    int gap = 0;
    for (Program.Entry writer : before) {
      Step step = ((PeWord) writer.statement()).decode();
      gap++;
      if (step.darSend() != null || step.darWrite()) {
        return "it follows the DAR transfer on line "
            + writer.line()
            + ", whose timing is not published";
      }
      String reason =
          step.flow() == Step.Flow.NOP ? null : hazard(writer, Touch.of(step), gap, after);
      if (reason != null) {
        return reason;
      }
    }
    return null;
  }

  private static @Nullable String hazard(
      Program.Entry writer, List<Touch> writes, int gap, List<Program.Entry> after) {
    int steps = gap;
    for (int i = 0; i < after.size() && steps <= HazardRule.REACH; i++) {
      Program.Entry reader = after.get(i);
      for (Touch read : Touch.of(reader.statement())) {
        for (Touch write : writes) {
          Hazard hazard = Hazard.between(write, read, steps);
          if (hazard != null) {
            return hazard.resource()
                + " is written on line "
                + writer.line()
                + " and read on line "
                + reader.line()
                + ", which must be "
                + hazard.rule().cycles()
                + " cycles later";
          }
        }
      }
      steps += reader.statement() instanceof PeWord ? 1 : 0;
    }
    return null;
  }
}
