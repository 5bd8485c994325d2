package dev.lockstep.studio.debug;

import dev.lockstep.core.Span;
import dev.lockstep.core.Traceable;
import dev.lockstep.core.Traceable.Cell;
import dev.lockstep.core.Traceable.Write;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A place in a program's run, and the ways to move it. It is for one thread at a time. */
public final class Session {
  private final Debuggee debuggee;
  private final History history;
  private volatile boolean stopped;
  private long step;
  private Reading before;
  private Reading now;

  /**
   * Where to halt.
   *
   * @param lines before the steps of some lines, if any
   * @param watches where one of these cells changes
   */
  public record Halts(@Nullable Predicate<Span> lines, List<Watch> watches) {
    boolean isEmpty() {
      return lines == null && watches.isEmpty();
    }
  }

  /** A cell, as wide as it is shown in a format. */
  public record Watch(Cell cell, String format) {}

  /** A cell at some step, as it is shown. */
  public record Value(Cell cell, String name, String unit, String text, String format) {}

  /** An input of the step that wrote a value. */
  public record Input(String role, Value value) {}

  /**
   * Where a value came from.
   *
   * @param step the number of steps before the one that wrote it
   * @param span null if no step did, or if the search was stopped before one was found
   */
  public record Origin(
      Value value, long step, @Nullable Span span, String action, List<Input> inputs) {}

  public Session(Debuggee debuggee) {
    this.debuggee = debuggee;
    history = new History(debuggee.machine(), debuggee.display().stride(), () -> stopped);
    now = read(history.at(0));
    before = read(history.at(0));
  }

  private Reading read(Traceable machine) {
    return new Reading(machine, debuggee.display());
  }

  /** Ends what another thread is doing with the session, as soon as it can. */
  public void stop() {
    stopped = true;
  }

  /** Begins some work that {@link #stop} can end. */
  public void resume() {
    stopped = false;
  }

  public History history() {
    return history;
  }

  public long step() {
    return step;
  }

  public Optional<Span> next() {
    return now.machine().next();
  }

  /** Says who runs the next step, if the machine has a choice. */
  public Optional<Display.Actor> actor() {
    return debuggee.display().actor().apply(now.machine());
  }

  public Views views() {
    return new Views(before, now);
  }

  /** Goes to a step, or as near to it as the run goes in some time. */
  public void seek(long goal, Duration patience) {
    // One step further, to learn whether the goal is the end.
    history.explore(Math.max(goal, goal + 1), patience);
    moveTo(Math.clamp(goal, 0, history.reached()));
  }

  private void moveTo(long goal) {
    if (goal == step) {
      return;
    }
    before.machine().discard();
    if (goal != step + 1) {
      now.machine().discard();
    }
    before = goal == step + 1 ? now : read(history.at(Math.max(0, goal - 1)));
    Traceable machine = before.machine().fork();
    machine.run(Math.min(goal, 1));
    now = read(machine);
    step = goal;
  }

  /** Runs to the next halt, and says what it is. */
  public String forwards(Halts halts) {
    if (halts.isEmpty()) {
      seek(History.UNKNOWN, History.FOR_EVER);
      return stopped ? "Stopped." : "";
    }
    History.Search<String> search =
        history.first(step, machine -> watch(machine, halts).or(() -> breakpoint(machine, halts)));
    seek(search.step() + (search.found().isPresent() ? 1 : 0), History.FOR_EVER);
    return search.found().orElse(stopped ? "Stopped." : "");
  }

  /** Goes back to before the last step that is on a line or changes a watched cell. */
  public String backwards(Halts halts) {
    if (halts.isEmpty()) {
      moveTo(0);
      return "";
    }
    History.Search<String> search =
        history.last(
            step,
            machine -> {
              Optional<String> line = breakpoint(machine, halts);
              return watch(machine, halts)
                  .map(change -> "At the next step, " + change)
                  .or(() -> line);
            });
    moveTo(search.step());
    return search.found().orElse(stopped ? "Stopped." : "");
  }

  private static Optional<String> breakpoint(Traceable machine, Halts halts) {
    Predicate<Span> lines = halts.lines();
    return lines == null
        ? Optional.empty()
        : machine.next().filter(lines).map(span -> "Breakpoint on line " + span.line() + ".");
  }

  /** Runs a step, and tells of a watched cell that it changes. */
  private Optional<String> watch(Traceable machine, Halts halts) {
    Reading reading = new Reading(machine, now.display(), now.spaces());
    List<OptionalLong> old = halts.watches().stream().map(watch -> bits(reading, watch)).toList();
    machine.step();
    for (int i = 0; i < old.size(); i++) {
      Watch watch = halts.watches().get(i);
      if (!old.get(i).equals(bits(reading, watch))) {
        return Optional.of(
            reading.name(watch.cell())
                + " becomes "
                + reading.text(watch.cell(), format(watch.format()))
                + ".");
      }
    }
    return Optional.empty();
  }

  private OptionalLong bits(Reading reading, Watch watch) {
    return reading.bits(watch.cell(), reading.width(watch.cell().space(), format(watch.format())));
  }

  private Format format(String name) {
    return debuggee.display().format(name);
  }

  /** Finds the last of some steps that wrote a cell. The session stays where it is. */
  public Origin origin(Cell cell, long steps, String formatName) {
    Format format = format(formatName);
    Objects.checkIndex(steps, history.reached() + 1);
    Value value =
        steps == step ? value(now, cell, format) : after(steps, then -> value(then, cell, format));
    History.Search<Write> search = history.last(steps, machine -> machine.trace(cell));
    if (search.found().isEmpty()) {
      String why =
          search.step() > 0
              ? "The search was stopped."
              : "No step wrote it: it was there at the start.";
      return new Origin(value, search.step(), null, why, List.of());
    }
    Write write = search.found().get();
    Function<Reading, List<Input>> inputs =
        then ->
            write.operands().stream()
                .map(
                    operand ->
                        new Input(
                            operand.role(),
                            value(
                                then,
                                operand.cell(),
                                then.display().format(operand.type(), format))))
                .toList();
    return new Origin(
        value, search.step(), write.span(), write.action(), after(search.step(), inputs));
  }

  private <T> T after(long steps, Function<Reading, T> look) {
    Traceable machine = history.at(steps);
    T seen = look.apply(read(machine));
    machine.discard();
    return seen;
  }

  private static Value value(Reading reading, Cell cell, Format format) {
    return new Value(
        cell,
        reading.name(cell),
        reading.unitName(cell),
        reading.text(cell, format),
        format.name());
  }
}
