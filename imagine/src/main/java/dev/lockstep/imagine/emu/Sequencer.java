package dev.lockstep.imagine.emu;

import static java.util.Objects.requireNonNull;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.imagine.isa.Loop;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** The microcontroller's place in the microcode, its loops, and the stages that are active. */
final class Sequencer {
  private final Step[] steps;
  private final ToLongFunction<Loop> counts;
  private final Deque<Frame> outer = new ArrayDeque<>();
  private @Nullable Frame frame;

  /** The next instruction. */
  int place;

  /** The active stages. Outside loops, all are. */
  int lowStage;

  int highStage = Integer.MAX_VALUE;

  /** Whether the latest test held in any cluster. */
  boolean tested;

  /** How many of the loops that begin at the next instruction have been entered. */
  private int entered;

  /** How many instructions have run, as against those that empty loops skip. */
  private long executed;

  private static final class Frame {
    final Loop loop;
    final long iterations;
    final int entered;
    long pass;

    long executedBeforePass;

    Frame(Loop loop, long iterations, int entered) {
      this.loop = loop;
      this.iterations = iterations;
      this.entered = entered;
    }

    Frame copy() {
      Frame copy = new Frame(loop, iterations, entered);
      copy.pass = pass;
      copy.executedBeforePass = executedBeforePass;
      return copy;
    }
  }

  /** Makes one that asks for a loop's number of iterations as it enters it. */
  Sequencer(Step[] steps, ToLongFunction<Loop> counts) {
    this.steps = steps;
    this.counts = counts;
  }

  /** Takes on the state of another. */
  void copy(Sequencer other) {
    other.outer.forEach(each -> outer.add(each.copy()));
    frame = other.frame == null ? null : other.frame.copy();
    place = other.place;
    entered = other.entered;
    tested = other.tested;
    executed = other.executed;
    activate();
  }

  /** Enters the loops that begin here, and tells whether an instruction is left. */
  boolean prepare() {
    while (place < steps.length && entered < steps[place].opens().length) {
      Loop loop = steps[place].opens()[entered++];
      long iterations = counts.applyAsLong(loop);
      if (iterations == 0) {
        place = loop.last();
        moveOn();
      } else {
        if (frame != null) {
          outer.push(frame);
        }
        frame = new Frame(loop, iterations, entered);
        frame.executedBeforePass = executed;
        activate();
      }
    }
    return place < steps.length;
  }

  /** Moves on from an instruction that has run. */
  void advance() {
    executed++;
    moveOn();
  }

  /** A pass that has run no instruction has changed nothing, so all later ones would be like it. */
  private boolean repeats(Frame top) {
    boolean wasEmpty = top.executedBeforePass == executed;
    if (top.loop.control() != Loop.Control.WHILE) {
      return !wasEmpty && top.pass < top.iterations + top.loop.stages() - 1;
    }
    if (tested && wasEmpty) {
      throw new InputException(
          Diagnostic.error(
              top.loop.span(),
              "loop",
              "this loop cannot end, since its TEST is in a loop of 0 iterations"));
    }
    return tested;
  }

  private void moveOn() {
    for (Frame top = frame; top != null && top.loop.last() == place; top = frame) {
      top.pass++;
      if (repeats(top)) {
        top.executedBeforePass = executed;
        place = top.loop.first();
        entered = top.entered;
        activate();
        return;
      }
      frame = outer.poll();
      activate();
    }
    place++;
    entered = 0;
  }

  private void activate() {
    Frame top = frame;
    boolean hasStages = top != null && top.loop.stages() > 1;
    lowStage = hasStages ? (int) Math.max(0, requireNonNull(top).pass - top.iterations + 1) : 0;
    highStage =
        hasStages ? (int) Math.min(requireNonNull(top).pass, Integer.MAX_VALUE) : Integer.MAX_VALUE;
  }
}
