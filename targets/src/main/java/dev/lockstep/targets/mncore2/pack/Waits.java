package dev.lockstep.targets.mncore2.pack;

import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.mncore2.isa.MvFields;
import dev.lockstep.mncore2.isa.Opcode;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives each MV a tag, and waits for it as late as the hardware allows. */
final class Waits {
  /** The tags that the vendor's manual allows. */
  private static final int LAST_TAG = 0x3f;

  private record Running(int line, int tag, Form form) {}

  private final List<Line> lines = new ArrayList<>();
  private final List<Running> running = new ArrayList<>();
  private int lastTag;

  private Waits() {}

  static List<Line> addedTo(List<Line> program) {
    Waits waits = new Waits();
    program.forEach(waits::add);
    List.copyOf(waits.running).reversed().forEach(move -> waits.await(move, null));
    return waits.lines;
  }

  private void add(Line line) {
    int tag = lastTag % LAST_TAG + 1;
    for (Running move : List.copyOf(running).reversed()) {
      if ((line.isMove && move.tag() == tag) || meet(move.form(), line.forms)) {
        await(move, line.isMove ? null : line);
      }
    }
    if (line.isMove && !line.forms.isEmpty()) {
      String text = line.expressions.removeFirst();
      int end = text.indexOf(' ');
      line.expressions.add(text.substring(0, end) + MvFields.tagName(tag) + text.substring(end));
      running.add(new Running(lines.size(), tag, line.forms.getFirst()));
      lastTag = tag;
    }
    lines.add(line);
  }

  private static boolean meet(Form move, List<Form> others) {
    for (Reach own : move.reaches) {
      for (Form form : own.space() instanceof Memory ? others : List.<Form>of()) {
        for (Reach other : form.reaches) {
          if ((own.writes() || other.writes()) && own.meets(other)) {
            return true;
          }
        }
      }
    }
    return false;
  }

  /** Puts a wait in the next step, or the latest one after the MV that has room, or a new one. */
  private void await(Running move, @Nullable Line next) {
    running.remove(move);
    Line step = (next != null && next.wait == null) ? next : null;
    for (int i = lines.size() - 1; step == null && i > move.line(); i--) {
      step = (lines.get(i).isMove || lines.get(i).wait != null) ? null : lines.get(i);
    }
    if (step == null) {
      step = new Line(false);
      lines.add(step);
    }
    step.wait = Opcode.Plain.WAIT.mnemonic() + " " + MvFields.tagName(move.tag());
  }
}
